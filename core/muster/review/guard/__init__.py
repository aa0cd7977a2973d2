"""What the Guard pane lists, and the dialogs behind its keys."""
