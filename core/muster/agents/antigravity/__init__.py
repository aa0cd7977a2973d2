"""Google Antigravity: the editor, and its command line."""
