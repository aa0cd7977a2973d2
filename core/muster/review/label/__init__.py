"""What the Label pane lists, and the dialogs behind its keys."""
