"""`muster mine`."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import click

from muster.base.home import Home
from muster.base.text import count
from muster.cli.collector import seldom_collecting
from muster.cli.output import json_option, note, say, say_json
from muster.cli.typed_path import TypedPath
from muster.history.exclusions import doubts
from muster.history.log_places import places
from muster.history.roll import counts_in, lacking, read_roll
from muster.history.settings import history_settings
from muster.mine.mining import Mined, mine
from muster.mine.upgrading import was_upgraded

_BAR_WIDTH = 30


@click.command("mine")
@click.argument(
    "paths",
    nargs=-1,
    metavar="[PATH]...",
    type=TypedPath(exists=True, readable=False, path_type=Path),
)
@json_option
def mine_command(paths: tuple[Path, ...], as_json: bool) -> None:
    """Read your agents' new logs, and look for false claims.

    Reads what is new in each agent's usual place, or only in the files and folders given. Damage
    is named and passed over; the exit code is 1 only when none of the given paths could be read.

    \b
    Examples:
      muster mine
      muster mine /mnt/laptop/.claude ~/src/shop/.specstory
      muster mine --json
    """
    home = Home.find()
    upgraded = was_upgraded(home)
    with seldom_collecting(), progress_bar() as progress:
        mined = mine(home, paths, progress)
    _warn(mined)
    if lost := lacking(read_roll(home).sessions, counts_in(home.history_db) or {}):
        note(f"History has lost {count(len(lost), 'session')}. Run `muster restore`.")
    for doubt in doubts(home, "[history] exclude", history_settings(home).exclude):
        note(f"{doubt}.")
    if upgraded:
        from muster.night.backup.backing_up import redact_snapshots

        for line in redact_snapshots(home):
            note(line)
    if as_json:
        say_json(mined)
    else:
        say(_summary(mined))
    if paths and mined.unreadable_files >= len(paths) and not any(map(Path.is_dir, paths)):
        raise click.exceptions.Exit(1)
    if not mined.sessions and not as_json:
        note("No conversations were found in:")
        for path in paths or [place.path for place in places(home)]:
            note(f"  {home.short(path)}")
        note("Give a folder of logs with `muster mine PATH`, or try `muster demo`.")


def _summary(mined: Mined) -> str:
    read = f"Read {count(mined.files, 'log')}" if mined.files else "Nothing new"
    stored = (
        count(mined.sessions, "session"),
        count(mined.human_messages, "message"),
        count(mined.tool_calls, "tool call"),
    )
    return f"{read}. Stored in all: {', '.join(stored)}."


def _warn(mined: Mined) -> None:
    for problem in mined.problems:
        note(str(problem))
    if mined.problems:
        faults = {
            "damaged record": mined.skipped_records,
            "unreadable file": mined.unreadable_files,
        }
        passed = " and ".join(count(number, what) for what, number in faults.items() if number)
        note(f"Passed over {passed}; the rest was imported.")
    for agent in mined.silent:
        note(f"New {agent} logs held no message that Muster could read. Is there a newer Muster?")


@contextmanager
def progress_bar() -> Iterator[Callable[[int, int], None] | None]:
    shown = ""

    def show(done: int, total: int) -> None:
        nonlocal shown
        share = done / total
        bar = "━" * round(share * _BAR_WIDTH)
        line = f"Reading logs {bar:·<{_BAR_WIDTH}} {share:4.0%}"
        if line != shown:
            click.echo(f"\r{(shown := line)}", err=True, nl=False)

    try:
        yield show if sys.stderr.isatty() else None
    finally:
        if shown:
            click.echo(f"\r{' ' * len(shown)}\r", err=True, nl=False)
