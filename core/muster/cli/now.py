"""`muster now`."""

import sys
from dataclasses import replace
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
from muster.triage import now_answers
from muster.triage.watched_notes import WatchedNote, watched_notes
from muster.vault.catalog import NoSuchNote, read_catalog
from muster.vault.dates import undated
from muster.vault.folder import Vault
from muster.vault.note import Note, read_note
from muster.vault.now_blocks import newer_facts, now_date, now_text, own_status, status_section
from muster.vault.now_blocks import restructure as restructured
from muster.vault.stores import required_stores

note_argument = click.argument("name", metavar="NOTE")


@click.group(invoke_without_command=True)
@json_option
@vault_option
@click.pass_context
def now(ctx: click.Context, as_json: bool, vault_folder: Path | None) -> None:
    """List and update Now blocks: the dated lines in a note that say what is true now.

    NOTE is a path, name, title or alias.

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
    """List the notes that have a status, stale ones first.

    It covers the vault and the current project's memory, or only the folder that --vault names.

    \b
    Examples:
      muster now list --json
    """
    home = Home.find()
    stores = [
        (one, read_catalog(one.vault)) for one in required_stores(home, Path.cwd(), vault_folder)
    ]
    notes = watched_notes(home, stores)
    notes.sort(
        key=lambda one: (not one.freshness.stale, one.freshness.judged, not one.entry.active)
    )
    unseen = [replace(lost, file=at.shown(lost.file)) for at, c in stores for lost in c.unseen]
    if as_json:
        say_json({"notes": [_row(one) for one in notes], "unseen": unseen})
        return
    if not notes:
        note("Could not judge what is stale: no note has a status, a review date or a deadline.")
    else:
        table = [(_place(one), _state(one), one.freshness.day or "-", _gist(one)) for one in notes]
        say_table(("note", "state", "as of", "now"), table)
    if unseen:
        note(f"Could not look at {count(len(unseen), 'file')}: `muster lint` names them.")


def _row(watched: WatchedNote) -> dict[str, object]:
    entry, found = watched.entry, watched.freshness
    return {
        "file": watched.file,
        "as_of": found.day,
        "stale": found.stale,
        "type": entry.type,
        "status": entry.state,
        "summary": entry.summary,
        "problem": entry.date_problem if found.judged else f"could not judge: {found.why}",
        "why": found.why,
    }


def _place(watched: WatchedNote) -> str:
    return (
        watched.file
        if watched.store.is_vault
        else watched.store.vault.home.short(Path(watched.file))
    )


def _state(watched: WatchedNote) -> str:
    found = watched.freshness
    return (
        "STALE" if found.stale else (watched.entry.state or "fresh") if found.judged else "unknown"
    )


def _gist(watched: WatchedNote) -> str:
    entry, found = watched.entry, watched.freshness
    if entry.date_problem:
        return f"! {entry.date_problem}"
    if not found.judged:
        return f"! could not judge: {found.why}"
    return f"! {found.why}" if entry.own and found.stale else one_line(undated(entry.summary), 60)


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
    section = status_section(shown)
    parts = {"now": section.lines if section else (), "newer": newer_facts(shown)}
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
    """Turn a status section, or a stack of dated ones, into a Now block and a history file.

    \b
    Examples:
      muster now restructure "Projects/Old notes.md"
    """
    vault, found = _find(vault_folder, name)
    changes = restructured(vault, found, clock.today())
    show_changes(changes)
    if agreed("Make these changes?", yes=yes):
        say(now_answers.restructure(vault, found, changes))


def _find(folder: Path | None, name: str) -> tuple[Vault, Note]:
    """The first store that has it: the vault, then the current project's."""
    refusals = []
    for store in required_stores(Home.find(), Path.cwd(), folder):
        try:
            return store.vault, read_note(store.vault, read_catalog(store.vault).find(name).file)
        except NoSuchNote as error:
            refusals.append(error)
    raise refusals[0]


def _managed(folder: Path | None, name: str) -> tuple[Vault, Note]:
    vault, found = _find(folder, name)
    if not (found.type or own_status(found)):
        raise MusterError(
            f"{found.file} is not a managed note, and has no status",
            hint="Add a line such as `Status: active` below its title.",
        )
    return vault, found
