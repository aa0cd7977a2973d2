"""What the Eval pane lists, and the dialogs behind its keys."""
