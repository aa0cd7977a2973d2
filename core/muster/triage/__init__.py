"""What is put to the person, and their answers: the same on the command line and in the app."""
