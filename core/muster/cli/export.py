"""`muster export`."""

from pathlib import Path

import click

from muster.base.git import repository_root
from muster.base.home import Home
from muster.base.text import count
from muster.cli.output import json_option, note, say, say_json
from muster.cli.typed_path import TypedPath
from muster.mine.export import Format, export


@click.command("export")
@click.argument("folder", type=TypedPath(file_okay=False, path_type=Path))
@click.option(
    "--format",
    "form",
    type=click.Choice(["jsonl", "csv"], case_sensitive=False),
    default="jsonl",
    help="jsonl (the default) is exact; csv is safe to open in a spreadsheet.",
)
@click.option("--machine", default="", metavar="NAME", help="Default: this machine's name.")
@json_option
def export_command(folder: Path, form: Format, machine: str, as_json: bool) -> None:
    """Write your turns, tool calls, claims, hits and labels to FOLDER, a file for each.

    \b
    Examples:
      muster export ~/exports/laptop
      muster export ~/Desktop/muster --format csv
    """
    files = export(Home.find(), folder, form, machine)
    if as_json:
        say_json({"files": files})
    else:
        for file in files:
            say(f"{file.path}  {count(file.rows, 'row')}")
    if repository := repository_root(folder):
        note(f"These files hold your conversations and are in {repository}: do not commit them.")
