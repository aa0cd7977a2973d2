"""`muster report`, `muster undo` and `muster redo`."""

import sys

import click

from muster.base.errors import MusterError
from muster.base.home import Home
from muster.base.text import printable
from muster.cli.output import json_option, note, say, say_json, say_wrapped
from muster.review import report as review
from muster.triage.morning import import_logs, make_again, take_back


def print_review(home: Home, form: str) -> None:
    try:
        if news := import_logs(home):
            note(news)
    except MusterError as error:  # what is stored is still worth reading
        note(f"Could not read new logs: {error}")
    found = review.report(home)
    if form == "json":
        say_json(review.as_data(found))
    elif form == "text":
        say_wrapped(review.as_text(found))
    elif sys.stdout.isatty():
        from rich.console import Console
        from rich.markdown import Markdown

        Console().print(Markdown(printable(review.as_markdown(found)), hyperlinks=False))
    else:
        say(review.as_markdown(found))


@click.command()
@click.option("--text", is_flag=True, help="Print plain text instead of Markdown.")
@json_option
def report(text: bool, as_json: bool) -> None:
    """Read new logs, then print today's review and the figures behind it.

    A file or a pipe gets Markdown; a terminal shows it laid out.

    \b
    Examples:
      muster report > today.md
      muster report --json | jq .rates.week
    """
    print_review(Home.find(), "json" if as_json else "text" if text else "markdown")


@click.command()
def undo() -> None:
    """Take back your last decision, with any edit that it made to a file.

    \b
    Examples:
      muster undo
    """
    say(take_back(Home.find())[0])


@click.command()
def redo() -> None:
    """Make the last undone decision again, unless you have decided something else since.

    \b
    Examples:
      muster redo
    """
    say(make_again(Home.find()))
