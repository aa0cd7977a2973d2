"""`muster capture`."""

import sys
from pathlib import Path

import click

from muster.agents.person import absence
from muster.base.document import Document
from muster.base.errors import MusterError
from muster.base.git import repository_root
from muster.base.home import Home
from muster.base.project import project_key, project_name
from muster.cli.output import json_option, note, say, say_json, vault_option
from muster.cli.typed_text import TakesText
from muster.history.settings import history_settings
from muster.vault import inbox
from muster.vault.folder import INBOX, Vault, open_vault
from muster.vault.inbox import commit_capture


@click.command(cls=TakesText)
@click.argument("words", nargs=-1, required=True, metavar="TEXT")
@click.option("--project", metavar="NAME", help="Default: the project of the current folder.")
@click.option(
    "--by",
    type=click.Choice([inbox.PERSON, inbox.AGENT], case_sensitive=False),
    help="Default: person at a terminal, and otherwise agent.",
)
@json_option
@vault_option
def capture(
    words: tuple[str, ...],
    project: str | None,
    by: str | None,
    as_json: bool,
    vault_folder: Path | None,
) -> None:
    """Add one fact to the inbox. Search finds it at once, and the night files it.

    \b
    Examples:
      muster capture staging listens on port 8443
      muster capture "[[Billing API]] cut-over moved to 21 January"
      pbpaste | muster capture - --by person
    """
    vault = open_vault(Home.find(), vault_folder)
    text = _stdin() if words == ("-",) else " ".join(words)
    line = inbox.capture(
        vault,
        text,
        project=_current_project(vault) if project is None else project,
        by=by or (inbox.AGENT if absence(vault.home.env) else inbox.PERSON),
    )
    if as_json:
        told = {"fact": line.fact, "project": line.project, "by": line.by}
        say_json({"file": INBOX, "line": line.number, **told})
    else:
        say(f"{INBOX}:{line.number}: {line.fact}")
    if line.fact.count("[redacted]") > text.count("[redacted]"):
        note("Something in it looked like a secret, and was masked.")
    try:
        commit_capture(vault)
    except MusterError as error:  # exit 0 all the same: a retry would capture the fact twice
        note(f"Captured, but not committed: {error.message}")


def _stdin() -> str:
    # Enough to tell that the text is too long, in any encoding.
    raw = sys.stdin.buffer.read(inbox.MAX_FACT * 8)
    return Document.of(Path("stdin"), raw).text


def _current_project(vault: Vault) -> str:
    """None in the vault itself, or in the user's own folder."""
    here = Path.cwd()
    if here.is_relative_to(vault.root) and repository_root(here) in (None, vault.root):
        return ""
    if vault.home.user.resolve().is_relative_to(here):
        return ""
    return project_name(project_key(here, history_settings(vault.home).aliases))
