"""`python -m muster`: the command line without the app, as schedulers call it."""

from muster.cli.main import main

main()
