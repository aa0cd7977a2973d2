"""What the Clauses pane lists, and the dialogs behind its keys."""
