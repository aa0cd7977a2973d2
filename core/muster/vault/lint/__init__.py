"""What is wrong in a vault, each finding with its file, line and fix."""
