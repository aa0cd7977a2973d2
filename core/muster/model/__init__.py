"""Asking the model that the person configured."""
