"""The confirm stop at a terminal: the exact change, then a word that no held key can type."""

from collections.abc import Iterable

import click

from muster.agents import person
from muster.base.change import Change
from muster.base.errors import MusterError
from muster.base.home import Home
from muster.base.text import printable
from muster.cli.output import show_changes


def require_person(home: Home) -> None:
    if reason := person.absence(home.env):
        raise MusterError(
            f"Nothing was changed: this needs a person's confirmation, and {reason}",
            hint="Leave it to the user, who can run the same command in their own terminal, "
            "or open `muster`.",
        )


def confirm_stop(
    home: Home, question: str, changes: Iterable[Change] = (), *, lifted: bool = False
) -> None:
    """Returns only if a person saw the changes and agreed, or their settings lift the stop."""
    if not lifted:
        require_person(home)
    show_changes(changes)
    if lifted:
        return
    prompt = printable(f"{question} Type yes to confirm")
    if click.prompt(prompt, default="", show_default=False, err=True).strip().lower() != "yes":
        raise MusterError("Nothing was changed")
