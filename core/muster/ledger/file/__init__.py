"""Reading and writing Atlas.md."""
