- id: muster-instructions
  name: instruction files match the repository
  description: Finds paths, scripts, packages and versions in agents' instruction files that are out of date.
  entry: muster lint --project .
  language: python
  # A line goes stale when some other file moves, so every commit is checked.
  always_run: true
  pass_filenames: false
