"""`muster index`."""

from pathlib import Path

import click

from muster.base.change import apply_all
from muster.base.home import Home
from muster.cli.collector import seldom_collecting
from muster.cli.output import json_option, note, say, say_json, show_changes, vault_option
from muster.decisions.record import decide
from muster.vault.catalog import read_catalog
from muster.vault.folder import open_vault
from muster.vault.indexing import plan_from


@click.command()
@click.option("--check", is_flag=True, help="Show what would change, and exit 1 if anything would.")
@click.option(
    "--overwrite", is_flag=True, help="Replace hand edits too. `muster undo` restores them."
)
@json_option
@vault_option
@seldom_collecting()
def index(check: bool, overwrite: bool, as_json: bool, vault_folder: Path | None) -> None:
    """Regenerate the indexes in _index/ and the child lists in hub notes.

    \b
    Examples:
      muster index
      muster index --check --vault ~/notes
    """
    vault = open_vault(Home.find(), vault_folder)
    catalog = read_catalog(vault)
    plan = plan_from(catalog, overwrite=overwrite)
    if check:
        show_changes(plan.changes)
    elif overwrite and plan.changes:
        decide(vault.home, "Regenerated the indexes", changes=plan.changes, watched=False)
    else:
        apply_all(plan.changes)
    files = [change.path.relative_to(vault.root).as_posix() for change in plan.changes]
    if as_json:
        say_json({"changed": files, "edited": plan.edited})
    elif files:
        for file, change in zip(files, plan.changes, strict=True):
            say(f"{'Behind' if check else 'Wrote' if change.after else 'Removed'}: {file}")
    elif not catalog.watched:
        note("Nothing to index: no note has a status, or a `type:` such as project.")
    elif not plan.edited:
        note("The indexes are up to date.")
    for edit in plan.edited:
        note(f"{edit.file}:{edit.line}: {edit.message}, so the file was left alone. {edit.fix}")
    if plan.edited or (check and files):
        raise click.exceptions.Exit(1)
