"""`muster guard suggest`: check rules from a project's own history."""

import shlex

import click

from muster.base.home import Home
from muster.base.project import project_name
from muster.cli.output import json_option, note, say, say_json
from muster.lessons.routines import COMMAND, find_routines


@click.command()
@json_option
def suggest(as_json: bool) -> None:
    """List the checks that mostly pass before a commit, and have no rule yet.

    \b
    Examples:
      muster mine && muster guard suggest
    """
    found = find_routines(Home.find())
    if as_json:
        say_json({"suggestions": found})
    elif not found:
        note("No check without a rule passed before ten commits, and before half of them.")
    for one in [] if as_json else found:
        words = [COMMAND, "--requires", one.check, "--project", project_name(one.project)]
        say(f"{one} ({one.met:,} of {one.of:,}).\n  muster guard add {shlex.join(words)}")
