"""`muster receipt`."""

from pathlib import Path

import click

from muster.base.home import Home
from muster.cli.mine import progress_bar
from muster.cli.output import json_option, say, say_json, say_wrapped
from muster.mine.mining import mine
from muster.triage import receipts
from muster.triage.receipt_text import as_markdown, as_text


@click.command()
@click.argument("session", required=False)
@click.option("--markdown", is_flag=True, help="Print Markdown, for a pull request.")
@json_option
def receipt(session: str | None, markdown: bool, as_json: bool) -> None:
    """Show what was claimed, the last run of each check, and what was edited since.

    It reads new logs first. Without SESSION it covers the current branch, across sessions and
    agents. It exits 1 if a claim is contradicted or stale.

    \b
    Examples:
      muster receipt && git push
      muster receipt --markdown | gh pr comment --body-file -
      muster receipt 4f2a9c1e --json
    """
    if markdown and as_json:
        raise click.UsageError("Give --markdown or --json, not both.")
    home = Home.find()
    with progress_bar() as progress:
        mine(home, progress=progress)
    found = receipts.of_session(home, session) if session else receipts.of_branch(home, Path.cwd())
    if as_json:
        say_json(found)
    elif markdown:
        say(as_markdown(found))
    else:
        say_wrapped(as_text(found))
    if found.failing:
        raise click.exceptions.Exit(1)
