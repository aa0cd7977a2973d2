"""`muster inbox`."""

import re
from pathlib import Path

import click

from muster.base.errors import MusterError
from muster.base.home import Home
from muster.base.text import count, one_line
from muster.cli.capture import current_project
from muster.cli.output import json_option, note, say, say_json, vault_option
from muster.model.client import find_model
from muster.triage import inbox_answers, no_echo
from muster.triage.inboxes import stores_beside
from muster.triage.replacing import best_rewrites, replace_lines
from muster.vault.catalog import read_catalog
from muster.vault.folder import INBOX, Vault, open_vault
from muster.vault.inbox import InboxLine, read_inbox
from muster.vault.inbox_choice import inbox_in_use
from muster.vault.inbox_routing import Routing, route, standing_of
from muster.vault.note import NOW, read_note
from muster.vault.one_truth import Disagreement, whole_clash
from muster.vault.routing.journal import Filed, line_id, waits
from muster.vault.stores import MemoryStore


def _place(typed: str) -> int | str:
    """A line's number, or its id."""
    return typed.lower() if re.fullmatch(r"i[0-9a-f]+", typed.lower()) else int(typed)


@click.group(invoke_without_command=True)
@click.option("--dry-run", is_flag=True, help="Say where code would file each line, and stop.")
@click.option("--no-model", is_flag=True, help="Route by code, even if a model is set.")
@json_option
@vault_option
@click.pass_context
def inbox(
    ctx: click.Context, dry_run: bool, no_model: bool, as_json: bool, vault_folder: Path | None
) -> None:
    """File each captured fact in the note that it belongs to, and prove that it arrived.

    The inbox is the note where they wait. One that was filed but is in no note is marked NO ECHO.

    \b
    Examples:
      muster inbox --dry-run
      muster inbox
      muster inbox list
      muster inbox file 3 "Billing API" --replace 1
      muster inbox replace 2
      muster inbox edit 2 "billing: retries three times"
    """
    if ctx.invoked_subcommand:
        if dry_run or no_model or as_json:
            ctx.fail(f"Only --vault may stand before {ctx.invoked_subcommand!r}.")
        return
    vault = _inbox(vault_folder)
    model = None if dry_run or no_model else find_model(vault.home)
    routing = route(vault, model, dry_run=dry_run, others=_others(vault, vault_folder))
    if not dry_run:
        inbox_answers.note_routing(vault, routing)
    if as_json:
        say_json(
            {
                "filed": list(map(_filed, routing.filed)),
                "no_echo": list(map(_filed, routing.no_echo)),
                "restored": routing.restored,
                "waiting": _waiting(vault, {one.source: one.reason for one in routing.waiting}),
                "failures": routing.failures,
            }
        )
    else:
        _show(vault, routing, "would file" if dry_run else "filed")
    for failure in routing.failures:
        note(f"Error: {failure}")
    if routing.failures or routing.no_echo or routing.restored:
        ctx.exit(1)


@inbox.command("list")
@json_option
@vault_option
def listing(as_json: bool, vault_folder: Path | None) -> None:
    """List NO ECHO lines, and why each inbox line waits."""
    vault = _inbox(vault_folder)
    reasons = {line.source: "" for line in read_inbox(vault).lines}
    waiting = _waiting(vault, reasons | {s: one.reason for s, one in waits(vault).items()})
    lost = {name: fact for name, (_, fact) in no_echo.no_echoes(vault).items()}
    if as_json:
        lines = [{"id": name, **_filed(fact)} for name, fact in lost.items()]
        say_json({"no_echo": lines, "waiting": waiting})
        return
    for name, fact in lost.items():
        _say_fact(f"NO ECHO {name}", fact.fact, fact.closest)
    for row in waiting:
        _say_fact(f"{row['id']} {INBOX}:{row['line']}", str(row["fact"]), str(row["reason"]))
    if not lost and not waiting:
        note("The inbox is empty.")


@inbox.command()
@click.argument("line", type=_place)
@click.argument("owner", metavar="NOTE")
@click.option("--replace", type=int, metavar="N", help="Put it in place of the Nth Now line.")
@click.option("--new", is_flag=True, help="Make a note called NOTE for it.")
@vault_option
def file(
    line: int | str, owner: str, replace: int | None, new: bool, vault_folder: Path | None
) -> None:
    """File one inbox line in a note.

    LINE is its id from `list`, or its number in the inbox. NOTE is a path, a title or an alias.
    """
    vault = _inbox(vault_folder)
    found = _line(vault, line)
    if replace is None:
        _say_done(inbox_answers.file_line(vault, found.source, owner, new=new), found)
        return
    target = read_note(vault, read_catalog(vault).find(owner).file)
    now = target.section_lines(NOW)
    if not 1 <= replace <= len(now):
        message = f"The Now block of {target.file} has {count(len(now), 'line')}"
        raise MusterError(message, hint="Count its lines from 1, or leave out --replace.")
    old = Disagreement(target, now[replace - 1], whole_clash(found.fact, now[replace - 1].text))
    _say_done(replace_lines(vault, found.source, best_rewrites([old], found)), found)


@inbox.command("replace")
@click.argument("line", type=_place)
@vault_option
def replace_old(line: int | str, vault_folder: Path | None) -> None:
    """Put the fact on this line of the inbox in place of the lines that it disagrees with."""
    vault = _inbox(vault_folder)
    found = _line(vault, line)
    standing = standing_of(vault, found, _others(vault, vault_folder))
    edits = best_rewrites(standing.disagreements, found)
    replace_lines(vault, found.source, edits)
    for edit in edits:
        _say_fact(f"{edit.file}:{edit.number}", edit.new, f"It replaced: {' '.join(edit.old)}")


@inbox.command()
@click.argument("line", type=_place)
@click.argument("fact")
@vault_option
def edit(line: int | str, fact: str, vault_folder: Path | None) -> None:
    """Reword the fact on this line of the inbox.

    It keeps its date and project. Name its note, or link to it, and the next run files it.
    """
    vault = _inbox(vault_folder)
    say(inbox_answers.reword_line(vault, _line(vault, line).source, fact))


@inbox.command()
@click.argument("line", type=_place)
@vault_option
def drop(line: int | str, vault_folder: Path | None) -> None:
    """Remove the fact on this line of the inbox.

    LINE is its id from `list`, or its number. Numbers change when a line goes; ids do not.
    """
    vault = _inbox(vault_folder)
    found = _line(vault, line)
    _say_done(inbox_answers.drop_line(vault, found.source), found)


@inbox.command("put-back")
@click.argument("name", metavar="ID")
@vault_option
def put_back(name: str, vault_folder: Path | None) -> None:
    """Return a NO ECHO line to the inbox."""
    say(no_echo.put_back(_inbox(vault_folder), name))


@inbox.command("let-go")
@click.argument("name", metavar="ID")
@vault_option
def let_go(name: str, vault_folder: Path | None) -> None:
    """Stop reporting a NO ECHO line."""
    say(no_echo.let_go(_inbox(vault_folder), name))


@inbox.command()
@vault_option
def undo(vault_folder: Path | None) -> None:
    """Take back the last routing. Its facts then wait in the inbox."""
    say(inbox_answers.undo_routing(_inbox(vault_folder)))


def open_chosen_vault(folder: Path | None) -> Vault:
    """For a subcommand: --vault may stand before its name or after it."""
    return open_vault(Home.find(), _given(folder))


def _given(folder: Path | None) -> Path | None:
    parent = click.get_current_context().parent
    return folder or (parent.params.get("vault_folder") if parent else None)


def _inbox(folder: Path | None) -> Vault:
    """The one that captures in this folder go to."""
    home = Home.find()
    if given := _given(folder):
        return open_vault(home, given)
    return inbox_in_use(home, Path.cwd(), current_project(home))


def _others(vault: Vault, folder: Path | None) -> list[MemoryStore]:
    return [] if _given(folder) else stores_beside(vault, Path.cwd())


def _line(vault: Vault, place: int | str) -> InboxLine:
    for line in read_inbox(vault).lines:
        if place in (line.number, _id(line)):
            return line
    raise MusterError(f"{INBOX}:{place} holds no fact", hint="`muster inbox list` numbers them.")


def _id(line: InboxLine) -> str:
    """It stays put when a line above is removed."""
    return f"i{line_id(line.source)[:7]}"


def _filed(one: Filed) -> dict[str, object]:
    optional = {"file": one.file, "line": one.line, "replaced": one.replaced, "by": one.by}
    optional["closest"] = one.closest
    return {"fact": one.fact, **{key: value or None for key, value in optional.items()}}


def _waiting(vault: Vault, reasons: dict[str, str]) -> list[dict[str, object]]:
    lines = [line for line in read_inbox(vault).lines if line.source in reasons]
    return [
        {"line": x.number, "id": _id(x), "fact": x.fact, "reason": reasons[x.source]} for x in lines
    ]


def _show(vault: Vault, routing: Routing, verb: str) -> None:
    for one in routing.no_echo:
        _say_fact("NO ECHO", one.fact, one.closest)
    for restored in routing.restored:
        _say_fact(f"restored {restored.file}", restored.error)
    for one in routing.filed:
        place = f"{one.file}:{one.line}" if one.line else one.file
        _say_fact(f"{verb} {place}", one.fact, one.replaced and f"It replaced: {one.replaced}")
    for row in _waiting(vault, {one.source: one.reason for one in routing.waiting}):
        _say_fact(f"waits {INBOX}:{row['line']}", str(row["fact"]), str(row["reason"]))
    if routing.no_echo or routing.waiting:
        note("Settle these in the review, or see `muster inbox --help`.")
    elif not routing.filed:
        note("The inbox is empty.")


def _say_done(summary: str, line: InboxLine) -> None:
    """With the fact, since the lines below it have just been renumbered."""
    _say_fact(summary.removesuffix("."), line.fact)


def _say_fact(label: str, fact: str, remark: str = "") -> None:
    say(f"{label}: {one_line(fact)}")
    if remark:
        say(f"  {one_line(remark, 400)}")
