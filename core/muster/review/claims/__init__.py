"""What the Claims pane lists, and the dialogs behind its keys."""
