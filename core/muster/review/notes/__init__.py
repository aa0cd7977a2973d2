"""What the Notes pane lists, and the dialogs behind its keys."""
