"""`muster ledger`, and those of its commands that only read."""

from dataclasses import asdict
from pathlib import Path

import click

from muster.base.home import Home
from muster.base.text import count, one_line
from muster.cli.ledger import entry_changes, proposing, setting_up
from muster.cli.ledger.options import chosen_ledgers, ledger_option, lesson_options, problems_of
from muster.cli.output import json_option, note, say, say_json, say_table
from muster.cli.typed_text import TakesText
from muster.ledger.carrying import Task, fitting, render
from muster.ledger.changing import (
    ClauseProposal,
    closest,
    entry_lines,
    find_proposal,
    overrides,
    pending,
)
from muster.ledger.entry import EntryState, Lesson
from muster.ledger.reading import Listed, find

SIMILAR_SHOWN = 5


@click.group(
    "ledger",
    commands=[*proposing.COMMANDS, *entry_changes.COMMANDS, *setting_up.COMMANDS],
)
def ledger() -> None:
    """Write and keep lessons from caught mistakes.

    A ledger is the file that holds them, Atlas.md. A clause, such as L3, is a confirmed lesson: it
    is carried, or told to the agent, in each task that it fits. An observation, such as O1, waits
    for its mistake to be seen again.

    The IDs private/L3 and all/L3 are in your private and all-projects ledgers.

    \b
    Examples:
      muster ledger list
      muster ledger carry "deploy the pricing page"
      muster ledger confirm P1
    """


def _row(one: Listed) -> dict[str, object]:
    entry = one.entry
    return {
        "id": entry.id,
        "state": entry.state,
        "confirmed": one.confirmed,
        "seen": entry.seen,
        "when": entry.lesson.when,
        "dont": entry.lesson.dont,
        "instead": entry.lesson.instead,
        "severity": entry.severity or None,
        "stale": entry.stale,
        "source": entry.source,
        "scope": one.ledger.id.scope,
        "file": one.ledger.id.path,
        "line": one.ledger.file.line(entry.id),
    }


def _proposal_row(proposal: ClauseProposal) -> dict[str, object]:
    return {"id": proposal.id, **asdict(proposal.lesson), "source": proposal.source}


def _state(one: Listed) -> str:
    marks = {"unconfirmed": one.adoptable, "stale": one.entry.stale}
    return ", ".join([one.entry.state, *(mark for mark, holds in marks.items() if holds)])


@ledger.command("list")
@ledger_option
@json_option
def list_entries(file: Path | None, as_json: bool) -> None:
    """List the entries and waiting proposals. Exits 1 if the file has problems.

    \b
    Examples:
      muster ledger list --ledger docs/Atlas.md --json
    """
    home = Home.find()
    ledgers = chosen_ledgers(home, file)
    listed, problems = [one for ledger in ledgers for one in ledger.listed], problems_of(ledgers)
    waiting = [
        one for one in pending(home) if any(one.ledger_id == ledger.id for ledger in ledgers)
    ]
    if as_json:
        proposals = list(map(_proposal_row, waiting))
        say_json({"entries": list(map(_row, listed)), "proposals": proposals, "problems": problems})
    elif listed or waiting:
        rows = [(o.label, _state(o), o.entry.seen, one_line(o.entry.lesson.when)) for o in listed]
        rows += [(p.id, "proposed", 1, one_line(p.lesson.when)) for p in waiting]
        say_table(("ID", "STATE", "SEEN", "WHEN"), rows)
    if not (listed or problems):
        absent = "has no entries" if ledgers[0].file.document.exists else "does not exist yet"
        note(f"{ledgers[0].id.path} {absent}.")
    for record in (record for ledger in ledgers for record in ledger.missing):
        note(f"{record.label} is gone from its file, and still stands: adopt or restore it.")
    if problems:
        raise click.exceptions.Exit(1)


@ledger.command()
@click.argument("label", metavar="ID")
@ledger_option
@json_option
def show(label: str, file: Path | None, as_json: bool) -> None:
    """Show an entry and whether it worked, or a proposal tried on your history.

    \b
    Examples:
      muster ledger show L3
    """
    from muster.lessons.recurrence import outcome

    home = Home.find()
    if label.strip().upper().startswith("P") and "/" not in label:
        _show_proposal(home, find_proposal(home, label), as_json)
        return
    one = find(chosen_ledgers(home, file), label)
    record, overridden = one.record, overrides(home)[one.ref]
    result = outcome(home, record) if record and record.state is EntryState.CLAUSE else None
    turns = [seen.turn for seen in record.sightings if seen.turn] if record else []
    if as_json:
        more = {"cues": one.cues, "turns": turns, "overrides": overridden, "outcome": result}
        say_json(_row(one) | more)
        return
    say("\n".join([*entry_lines(one.entry), "", f"State: {_state(one)}"]))
    say(f"Cues: {'; '.join(one.clause.cues.described) or 'none'}")
    say(f"Source turns: {', '.join(turns) or 'none recorded'}")
    if result:
        say(
            f"Carried into {count(result.times_carried, 'session')}, "
            f"{count(overridden, 'override')}"
        )
        say_table((), result.rates.items())
        say(result.reading)


def _show_proposal(home: Home, proposal: ClauseProposal, as_json: bool) -> None:
    from muster.lessons.gates import Gates

    if as_json:
        say_json(_proposal_row(proposal))
        return
    say(f"{proposal.id}, for {home.short(proposal.ledger_id.path)}, waits to be confirmed.")
    for name, text in {**proposal.lesson.fields, "Source": proposal.source}.items():
        say(f"  {name + ':':<8} {text}")
    for finding in Gates(home, proposal).findings(proposal):
        say(str(finding))


@ledger.command()
@lesson_options(required=True)
@ledger_option
@json_option
def similar(when: str, dont: str, instead: str, file: Path | None, as_json: bool) -> None:
    """Rank the entries closest to these words. Closeness suggests a merge; it never decides one.

    \b
    Examples:
      muster ledger similar --when "a test fails" --dont "skip it" --instead "find the cause"
    """
    ledgers = chosen_ledgers(Home.find(), file)
    problems = problems_of(ledgers)
    ranked = closest(ledgers, Lesson.typed(when, dont, instead))[:SIMILAR_SHOWN]
    if as_json:
        entries = [_row(one) | {"score": score} for one, score in ranked]
        say_json({"entries": entries, "problems": problems})
    elif ranked:
        rows = [(o.label, f"{score:.0%}", _state(o), o.entry.lesson.when) for o, score in ranked]
        say_table(("ID", "ALIKE", "STATE", "WHEN"), rows)
    else:
        note("No entry is like it.")


@ledger.command(cls=TakesText)
@click.argument("prompt")
@click.option("--previous", default="", metavar="TEXT", help="The agent's last message.")
@click.option("--path", "paths", multiple=True, metavar="PATH", help="A file that it touches.")
@click.option("--command", "commands", multiple=True, metavar="TEXT", help="A command it runs.")
@ledger_option
@json_option
def carry(
    prompt: str,
    previous: str,
    paths: tuple[str, ...],
    commands: tuple[str, ...],
    file: Path | None,
    as_json: bool,
) -> None:
    """Print the clauses that fit a task. Five at most, and none when none fits.

    It reads the file as it stands and marks what you have not confirmed. Hooks leave those out.

    \b
    Examples:
      muster ledger carry "upgrade httpx"
      muster ledger carry "yes" --previous "Shall I drop the old tables?"
    """
    ledgers = chosen_ledgers(Home.find(), file)
    problems = problems_of(ledgers)
    listed = {one.ref: one for ledger in ledgers for one in ledger.clauses}
    fits = fitting([one.clause for one in listed.values()], Task(prompt, previous, paths, commands))
    if as_json:
        entries = [_row(listed[fit.clause.ref]) | {"why": fit.why} for fit in fits]
        say_json({"entries": entries, "problems": problems})
    elif fits:
        say(render([fit.clause for fit in fits]))
    else:
        note(f"Nothing fits, of {count(len(listed), 'clause')}.")
