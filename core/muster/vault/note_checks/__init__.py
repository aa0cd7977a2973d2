"""The lint rules that read one note at a time, so the catalog keeps what they find."""
