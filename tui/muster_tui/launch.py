"""The `muster` program: the core's command line, plus the two commands that open the app."""

from muster.cli.main import COMMANDS, main

__all__ = ["main"]

COMMANDS["Every day"] = {
    "review": ("muster_tui.commands", "Open the morning review (the default)."),
    "demo": ("muster_tui.commands", "Open it on invented history; touches nothing."),
    **COMMANDS["Every day"],
}
