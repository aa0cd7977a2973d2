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
from muster.vault.folder import INBOX, Vault, configured_vault, open_vault
from muster.vault.inbox import commit_capture
from muster.vault.inbox_choice import inbox_for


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
    home = Home.find()
    key = current_project(home, vault_folder) if project is None else project
    vault = inbox_for(home, Path.cwd(), key, vault_folder)
    text = _stdin() if words == ("-",) else " ".join(words)
    line = inbox.capture(
        vault,
        text,
        project=project_name(key) if key and project is None else key,
        by=by or (inbox.AGENT if absence(home.env) else inbox.PERSON),
    )
    asked = _asked_for(home, vault_folder)
    as_asked = asked is not None and asked.root == vault.root
    file = INBOX if as_asked else str(vault.root / INBOX)
    if as_json:
        told = {"fact": line.fact, "project": line.project, "by": line.by}
        say_json({"file": file, "line": line.number, **told})
    else:
        say(f"{file}:{line.number}: {line.fact}")
    if asked and not as_asked:
        note(f"{home.short(asked.root)} is in another project's repository, so it was kept apart.")
    if line.fact.count("[redacted]") > text.count("[redacted]"):
        note("Something in it looked like a secret, and was masked.")
    try:
        if as_asked:
            commit_capture(vault)
    except MusterError as error:  # exit 0 all the same: a retry would capture the fact twice
        note(f"Captured, but not committed: {error.message}")


def _stdin() -> str:
    # Enough to tell that the text is too long, in any encoding.
    raw = sys.stdin.buffer.read(inbox.MAX_FACT * 8)
    return Document.of(Path("stdin"), raw).text


def current_project(home: Home, vault_folder: Path | None = None) -> str:
    """Its key. None in the vault itself, or in the user's own folder."""
    here, vault = Path.cwd(), _asked_for(home, vault_folder)
    if vault and here.is_relative_to(vault.root) and repository_root(here) in (None, vault.root):
        return ""
    if home.user.resolve().is_relative_to(here):
        return ""
    return project_key(here, history_settings(home).aliases)


def _asked_for(home: Home, folder: Path | None) -> Vault | None:
    return open_vault(home, folder) if folder else configured_vault(home)
