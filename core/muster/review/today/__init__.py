"""What belongs to no pane but Today."""
