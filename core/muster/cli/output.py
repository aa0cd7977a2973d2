"""What commands share: results to stdout, the rest to stderr, and text kept harmless."""

import json
import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import fields, is_dataclass
from datetime import date
from pathlib import Path, PurePath
from typing import Any

import click

from muster.base.change import Change
from muster.base.document import diff_of, sniff_encoding
from muster.base.errors import MusterError
from muster.base.text import one_line, printable
from muster.cli.typed_path import TypedPath

json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
yes_option = click.option("--yes", "-y", is_flag=True, help="Make the change without asking.")
vault_option = click.option(
    "--vault",
    "vault_folder",
    type=TypedPath(file_okay=False, path_type=Path),
    metavar="DIR",
    help="The notes folder. Default: the one in your settings.",
)

MAX_INPUT_LINE = 10_000_000
_LEAST_COLUMN = 24
_MARK_COLOURS = {"✓": "green", "✗": "red", "!": "yellow"}


def say(text: str = "") -> None:
    """A result."""
    click.echo(printable(text))


def say_wrapped(text: str) -> None:
    """A result for reading. A terminal gets it wrapped at words; a pipe, a line for a line."""
    if not sys.stdout.isatty():
        say(text)
        return
    for line in printable(text).split("\n"):
        lead = re.match(r" *(?:[-✓✗!?→] +)?", line)
        mark = lead[0] if lead else ""
        click.secho(mark, fg=_MARK_COLOURS.get(mark.strip()), nl=False)
        click.echo(hanging(line[len(mark) :], len(mark), 2 * (not mark.strip())))


def hanging(text: str, column: int, more: int = 0) -> str:
    """Text that starts at this column of a terminal, and goes on below it."""
    from textwrap import wrap

    room = max(_columns() - column - more, 20)
    lines = wrap(text, room, break_long_words=False, break_on_hyphens=False)
    return f"\n{' ' * (column + more)}".join(lines)


def _columns() -> int:
    from shutil import get_terminal_size

    return get_terminal_size().columns if sys.stdout.isatty() else sys.maxsize


def note(text: str) -> None:
    """Anything that is not a result."""
    click.echo(printable(text), err=True)


def say_json(value: object) -> None:
    """One object on one line. Takes dataclasses, named tuples, paths and dates too."""
    click.echo(json.dumps(_plain(value)))


def _plain(value: Any) -> object:
    if is_dataclass(value):
        value = {field.name: getattr(value, field.name) for field in fields(value)}
    elif hasattr(value, "_asdict"):  # json would make a list of it, and lose the names
        value = value._asdict()
    if isinstance(value, dict):
        return {key: _plain(one) for key, one in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(one) for one in value]
    if isinstance(value, date):
        return value.isoformat()
    return str(value) if isinstance(value, PurePath) else value


def say_table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    from rich.cells import cell_len

    table = [[one_line(str(cell)) for cell in row] for row in rows]
    table = [list(headings), *table] if headings else table
    widths = [max(map(cell_len, column)) for column in zip(*table, strict=True)]
    last = sum(widths[:-1]) + 2 * len(widths[:-1])
    for *row, end in table:
        cells = "".join(c + " " * (w + 2 - cell_len(c)) for c, w in zip(row, widths, strict=False))
        if last + min(widths[-1], _LEAST_COLUMN) <= _columns():
            say((cells + hanging(end, last)).rstrip())
        else:  # too narrow, so the last column goes under the others
            say(f"{cells.rstrip()}\n    {hanging(end, 4)}".rstrip())


def show_changes(changes: Iterable[Change]) -> None:
    for change in filter(None, changes):
        note(f"{change.path}{' (new file)' if change.before is None else ''}")
        for line in diff_of(change):
            colour = {"+": "green", "-": "red"}.get(line[:1])
            click.secho(printable(f"  {line}"), fg=colour, err=True)


def agreed(question: str, *, yes: bool) -> bool:
    """Ask before a change. With nobody to ask, only --yes agrees."""
    if yes:
        return True
    if not sys.stdin.isatty():
        raise MusterError("Nothing was changed: there is no terminal to ask at", hint="Add --yes.")
    return click.confirm(printable(question), err=True)


def json_lines(*required: str) -> Iterator[dict[str, Any]]:
    """The objects on stdin, one a line. A bad line is named and skipped, and the exit code is 1."""
    import io

    raw = io.BufferedReader(sys.stdin.buffer)  # type: ignore[type-var]
    bom, encoding = sniff_encoding(raw.peek(200))
    raw.read(len(bom))
    lines = io.TextIOWrapper(raw, encoding, errors="replace")
    failed = False
    for number, line in enumerate(iter(lambda: lines.readline(MAX_INPUT_LINE), ""), start=1):
        if len(line) == MAX_INPUT_LINE:
            raise MusterError(f"stdin:{number}: over the limit of {MAX_INPUT_LINE:,} characters")
        try:
            if line.strip():
                yield _object(line, required)
        except (ValueError, RecursionError) as error:
            failed = True
            note(f"stdin:{number}: skipped: {error}. Give one JSON object a line.")
    if failed:
        raise click.exceptions.Exit(1)


def _object(line: str, required: Sequence[str]) -> dict[str, Any]:
    row = json.loads(line, strict=False)
    if not isinstance(row, dict):
        raise ValueError("not an object")
    row = {key.strip().lower(): value for key, value in row.items()}
    for key in required:
        if not isinstance(row.get(key), str):
            raise ValueError(f'"{key}" is missing or is not text')
    return row
