"""`muster now`."""

import sys
from pathlib import Path

import click

from muster.base import clock
from muster.base.document import MAX_BYTES, Document
from muster.base.errors import MusterError
from muster.base.home import Home
from muster.base.text import count, one_line
from muster.cli.output import (
    agreed,
    json_option,
    note,
    say,
    say_json,
    say_table,
    show_changes,
    vault_option,
    yes_option,
)
from muster.decisions.record import decide
from muster.triage import now_answers
from muster.vault.catalog import NoteBrief, read_catalog
from muster.vault.folder import Vault, history_file, open_vault
from muster.vault.note import NOW, Note, read_note, undated
from muster.vault.now_blocks import newer_facts, now_date, now_text
from muster.vault.now_blocks import restructure as restructured

note_argument = click.argument("name", metavar="NOTE")


@click.group(invoke_without_command=True)
@json_option
@vault_option
@click.pass_context
def now(ctx: click.Context, as_json: bool, vault_folder: Path | None) -> None:
    """List and update Now blocks. NOTE is a path, name, title or alias.

    \b
    Examples:
      muster now
      muster now confirm billing
      muster now restructure "Projects/Old notes.md"
    """
    if ctx.invoked_subcommand is None:
        ctx.invoke(list_, as_json=as_json, vault_folder=vault_folder)
    else:
        given = {"as_json": as_json, "vault_folder": vault_folder}
        ctx.default_map = {ctx.invoked_subcommand: given}


@now.command("list")
@json_option
@vault_option
def list_(as_json: bool, vault_folder: Path | None) -> None:
    """List the managed notes, stale ones first.

    \b
    Examples:
      muster now list --json
    """
    catalog, today = read_catalog(open_vault(Home.find(), vault_folder)), clock.today()
    entries = sorted(catalog.managed, key=lambda e: (not catalog.stale(e, today), not e.active))
    rows = [
        {
            "file": entry.file,
            "as_of": entry.as_of,
            "stale": catalog.stale(entry, today),
            "type": entry.type,
            "status": entry.status,
            "summary": entry.summary,
            "problem": entry.date_problem,
        }
        for entry in entries
    ]
    if as_json:
        say_json({"notes": rows, "unseen": catalog.unseen})
        return
    if not entries:
        note("No note has `type:` project, task, area, person or hub in its frontmatter.")
    else:
        table = [
            (e.file, "STALE" if catalog.stale(e, today) else e.status, e.as_of or "-", _gist(e))
            for e in entries
        ]
        say_table(("note", "state", "as of", "now"), table)
    if catalog.unseen:
        note(f"Could not look at {count(len(catalog.unseen), 'file')}: `muster lint` names them.")


def _gist(entry: NoteBrief) -> str:
    return f"! {entry.date_problem}" if entry.date_problem else one_line(undated(entry.summary), 60)


@now.command()
@note_argument
@json_option
@vault_option
def show(name: str, as_json: bool, vault_folder: Path | None) -> None:
    """Print a Now block and the facts logged since, with their line numbers.

    \b
    Examples:
      muster now show billing
    """
    _, shown = _managed(vault_folder, name)
    parts = {"now": shown.section_lines(NOW), "newer": newer_facts(shown)}
    if as_json:
        listed = {k: [{"line": x.number, "text": x.text} for x in v] for k, v in parts.items()}
        say_json({"file": shown.file, "as_of": now_date(shown), **listed})
        return
    say(shown.file)
    for heading, lines in zip(("Now", "Logged since"), parts.values(), strict=True):
        if lines:
            say(f"{heading}:\n" + "\n".join(f"{line.number:>5}  {line.text}" for line in lines))


@now.command()
@note_argument
@vault_option
def confirm(name: str, vault_folder: Path | None) -> None:
    """Say that a Now block is still true: its dates become today.

    \b
    Examples:
      muster now confirm billing
    """
    say(now_answers.still_true(*_managed(vault_folder, name)))


@now.command()
@note_argument
@vault_option
def edit(name: str, vault_folder: Path | None) -> None:
    """Rewrite a Now block, in $EDITOR or from stdin. Old lines go to the history file.

    \b
    Examples:
      muster now edit billing
      echo "Cut-over is done" | muster now edit billing
    """
    vault, found = _managed(vault_folder, name)
    old = now_text(found)
    if sys.stdin.isatty():
        text = click.edit(old + "\n", extension=".md") or old
    else:
        text = Document.of(Path("stdin"), sys.stdin.buffer.read(MAX_BYTES)).text
    say(now_answers.rewrite(vault, found, text))


@now.command()
@note_argument
@vault_option
def park(name: str, vault_folder: Path | None) -> None:
    """Set a note's status to parked, so that it no longer goes stale.

    \b
    Examples:
      muster now park billing
    """
    say(now_answers.park(*_managed(vault_folder, name)))


@now.command("move-up")
@note_argument
@click.argument("fact", type=int)
@click.argument("line", type=int)
@vault_option
def move_up(name: str, fact: int, line: int, vault_folder: Path | None) -> None:
    """Put a logged FACT in place of a Now LINE. `muster now show` gives their numbers.

    \b
    Examples:
      muster now move-up billing 21 8
    """
    say(now_answers.move_up(*_managed(vault_folder, name), fact, line))


@now.command()
@note_argument
@yes_option
@vault_option
def restructure(name: str, yes: bool, vault_folder: Path | None) -> None:
    """Turn stacked "Status – date" blocks into a Now block and a history file.

    \b
    Examples:
      muster now restructure "Projects/Old notes.md"
    """
    vault, found = _find(vault_folder, name)
    changes = restructured(vault, found, clock.today())
    show_changes(changes)
    if agreed("Make these changes?", yes=yes):
        decide(vault.home, f"Restructured {found.file}", changes=changes)
        say(f"Restructured {found.file}; the old text is in {history_file(found.file)}")


def _find(folder: Path | None, name: str) -> tuple[Vault, Note]:
    vault = open_vault(Home.find(), folder)
    return vault, read_note(vault, read_catalog(vault).find(name).file)


def _managed(folder: Path | None, name: str) -> tuple[Vault, Note]:
    vault, found = _find(folder, name)
    if not found.type:
        raise MusterError(
            f"{found.file} is not a managed note",
            hint="Give it `type: project` and `status: active` in its frontmatter.",
        )
    return vault, found
