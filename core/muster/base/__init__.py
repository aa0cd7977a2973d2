"""What every other package stands on: folders, settings, files, databases and words."""
