"""What a lesson or a task is about, and how close two lessons are."""
