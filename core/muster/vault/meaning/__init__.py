"""What a line says, and whether two lines can both be true. Text in, and no files."""
