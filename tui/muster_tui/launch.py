"""The `muster` program: the core's command line, plus the two commands that open the app."""

from muster.cli.main import COMMANDS, main

__all__ = ["main"]

COMMANDS["Every day"] = {
    "review": ("muster_tui.commands", "Go through what needs you today (the default)."),
    **COMMANDS["Every day"],
}
COMMANDS["Setting up"] = {
    "demo": ("muster_tui.commands", "Try Muster on invented history; touches nothing."),
    **COMMANDS["Setting up"],
}
