"""`make bench`: every measure in one run. `make bench ARGS="app hooks"` picks some."""

import sys
from importlib import import_module

from measure import report

AREAS = ("importing", "app", "year", "ledger", "hooks", "vault")

if __name__ == "__main__":
    if unknown := set(sys.argv[1:]) - set(AREAS):
        sys.exit(f"No benchmark called {', '.join(unknown)}. Choose from: {', '.join(AREAS)}.")
    report(*(import_module(area).run for area in sys.argv[1:] or AREAS))
