"""Muster's headless core. Package files import nothing, so that hooks start fast."""
