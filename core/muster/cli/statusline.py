"""`muster statusline`. It runs many times a minute, so it opens no database and imports little."""

import sys

import click

from muster.base.home import Home
from muster.base.lean_json import loads
from muster.context.already_sent import CONTRADICTED, AlreadySent
from muster.setup.heartbeat import night_health, unseen_urgent

_MAX_BYTES = 1_000_000


@click.command()
@click.option("--stdin", "piped", is_flag=True, help="Add the session named by JSON on stdin.")
def statusline(piped: bool) -> None:
    """Print one short line for your own status line, or nothing when all is well.

    It has the urgent items that the last night found, and a night that is late or failed. Given an
    agent's status JSON, it starts with that session's contradicted claims.

    \b
    Examples:
      muster statusline
      muster statusline --stdin < status.json
    """
    home, parts = Home.find(), []
    if piped and (session := _session()):
        said = AlreadySent(str(home.cache), session).so_far()
        if claims := sum(key.startswith(CONTRADICTED) for key in said):
            parts.append(f"{claims} claim{'s' * (claims > 1)} contradicted")
    if urgent := unseen_urgent(home):
        parts.append(f"{urgent} urgent")
    if (night := night_health(home)).failing:
        parts.append("night late" if night.state == "late" else "night failed")
    if parts:
        click.echo(f"Muster: {', '.join(parts)}")
    elif sys.stdout.isatty():
        click.echo("All is well, so a status line would show nothing.", err=True)


def _session() -> str:
    """A status line has no room for an error, so other input names no session."""
    try:
        return str(loads(sys.stdin.read(_MAX_BYTES).removeprefix("\ufeff"))["session_id"])
    except (ValueError, LookupError, TypeError, RecursionError):
        return ""
