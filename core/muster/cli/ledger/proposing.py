"""The `muster ledger` commands that take a lesson from proposal to entry."""

from dataclasses import replace
from pathlib import Path

import click

from muster.agents import person
from muster.base import clock
from muster.base.errors import MusterError
from muster.base.home import Home
from muster.base.project import project_name
from muster.base.text import one_line
from muster.cli.ledger.options import (
    check_caller,
    chosen_ledger_id,
    ledger_option,
    lesson_options,
    through_the_stop,
)
from muster.cli.output import (
    json_option,
    note,
    say,
    say_json,
    say_table,
)
from muster.ledger import changing, ledger_places
from muster.ledger.changing import ClauseProposal, check_writable
from muster.ledger.entry import Lesson, Severity, plain
from muster.ledger.reading import LedgerId, Sighting, find, read_ledger_file


class _SeverityChoice(click.Choice[str]):
    def normalize_choice(self, choice: object, ctx: click.Context | None) -> str:
        return "-".join(str(choice).lower().replace("_", " ").split())


@click.command()
@lesson_options(required=True)
@click.option("--source", default="", metavar="TEXT", help="What caught it, such as 'final audit'.")
@click.option(
    "--severity",
    type=_SeverityChoice([kind.value for kind in Severity]),
    help="A high-severity kind, which is a clause at first sight.",
)
@click.option("--permanent", is_flag=True, help="The user said to make it permanent.")
@click.option("--all-projects", is_flag=True, help="For the ledger that every project carries.")
@click.option("--session", metavar="ID", help="The session it happened in. Default: the caller's.")
@ledger_option
@json_option
def propose(
    when: str,
    dont: str,
    instead: str,
    source: str,
    severity: str | None,
    permanent: bool,
    all_projects: bool,
    session: str | None,
    file: Path | None,
    as_json: bool,
) -> None:
    """Propose a lesson from a caught mistake. Nothing is written until a person confirms it.

    \b
    Examples:
      muster ledger propose --when "a test fails" --dont "skip it to get a green run" \\
        --instead "find the cause, or report it as failing" --severity weakened-tests
    """
    if file and all_projects:
        raise click.UsageError("Give --ledger or --all-projects, not both.")
    home = Home.find()
    ledger_id = (
        ledger_places.for_all_projects(home) if all_projects else chosen_ledger_id(home, file)
    )
    if file:
        check_writable(read_ledger_file(ledger_id.path))
    session = plain(session or person.calling_session(home.env))[:100]
    draft = ClauseProposal(
        ledger_id,
        Lesson.typed(when, dont, instead),
        _anchor(plain(source), session),
        (Sighting(session),) if session else (),
        severity=Severity(severity) if severity else None,
        permanent=permanent,
        named=file is not None,
    )
    _queue(home, draft, as_json)


def _anchor(source: str, session: str) -> str:
    if session:
        return f"{source or 'proposed'} (session {session[:8]})"
    return source or f"proposed {clock.today()}"


def _queue(home: Home, draft: ClauseProposal, as_json: bool) -> None:
    proposal = changing.propose(home, draft)
    close = changing.close_entries(changing.ledgers_for(home, proposal), proposal.lesson)
    if as_json:
        say_json({"id": proposal.id, "similar": [one.label for one, _ in close]})
    else:
        say(proposal.id)
    for one, _ in close:
        note(f"Close to {one.label}: {one.entry.lesson.when}")
    note(f"It waits for a person: in `muster`, or `muster ledger confirm {proposal.id}`.")


@click.command()
@click.argument("mistake", metavar="[ID]", required=False)
@click.option("--model", "ask", is_flag=True, help="Have the configured model word it.")
@ledger_option
@json_option
def draft(mistake: str | None, ask: bool, file: Path | None, as_json: bool) -> None:
    """Draft a lesson from a false claim or a recurring failure.

    ID is a claim's, from `muster claims`. With none, list the recurring failures and their ids.

    \b
    Examples:
      muster ledger draft
      muster ledger draft 4be1c07a9d2f --model
    """
    from muster.lessons import drafts, failure_drafts, recurring_failures
    from muster.lessons.gates import Gates

    home = Home.find()
    recurring = recurring_failures.recurring_failures(home)
    if mistake is None:
        rows = [(f.id, project_name(f.project), len(f.sessions), f.title) for f in recurring]
        _list_failures(rows, as_json)
        return
    failure = next((one for one in recurring if mistake in one.ids), None)
    found = (
        failure_drafts.draft_from(home, failure)
        if failure
        else drafts.draft_from_claim(home, mistake)
    )
    proposal = _in_named_ledger(home, found.proposal, file)
    if ask:
        lesson = drafts.model_draft(home, found, proposal.lesson)
        proposal = replace(proposal, lesson=lesson)
    elif found.is_blank:
        _nothing_to_draft(found.facts, as_json)
        return
    Gates(home, found.proposal).require(proposal)
    for line in (*found.facts, *(f"{k:<8} {v}" for k, v in proposal.lesson.fields.items())):
        note(line)
    _queue(home, proposal, as_json)


def _nothing_to_draft(facts: tuple[str, ...], as_json: bool) -> None:
    for line in facts:
        note(line)
    note("No check or file of this project explains it, so nothing was drafted.")
    note("Word it yourself in `muster`, or add --model.")
    if as_json:
        say_json({"id": "", "similar": []})


def _list_failures(rows: list[tuple[str, str, int, str]], as_json: bool) -> None:
    if as_json:
        keys = ("id", "project", "sessions", "title")
        say_json({"failures": [dict(zip(keys, row, strict=True)) for row in rows]})
    elif rows:
        say_table(("ID", "PROJECT", "SESSIONS", "FAILURE"), rows)
    else:
        note("No failure recurs.")


def _in_named_ledger(home: Home, proposal: ClauseProposal, file: Path | None) -> ClauseProposal:
    return (
        replace(proposal, ledger_id=chosen_ledger_id(home, file), named=True) if file else proposal
    )


@click.command()
@click.argument("proposal_id", metavar="ID")
@click.option("--merge", "into", metavar="ID", help="It is this entry's lesson, seen again.")
@click.option("--permanent", is_flag=True, help="Skip the observation stage.")
@lesson_options(required=False)
@ledger_option
def confirm(
    proposal_id: str,
    into: str | None,
    permanent: bool,
    when: str | None,
    dont: str | None,
    instead: str | None,
    file: Path | None,
) -> None:
    """See a proposal tried on your history, and confirm it. Needs a person at a terminal.

    --when, --dont and --instead reword it; with --merge, they reword the entry.

    \b
    Examples:
      muster ledger confirm P1
      muster ledger confirm P2 --merge O1
    """
    from muster.lessons.gates import Gates

    home = Home.find()
    check_caller(home)
    proposal = changing.find_proposal(home, proposal_id)
    if proposal.ledger_moved_on:
        note(changing.MOVED_ON)
    proposal = _in_named_ledger(home, proposal, file)
    proposal = replace(proposal, permanent=permanent or proposal.permanent)
    gates, ledgers = Gates(home, proposal), changing.ledgers_for(home, proposal)
    shown = []
    if into:
        target = find(ledgers, into)
        lesson = target.entry.lesson.reworded(when, dont, instead)
        plan = changing.merge(
            home, target, proposal, None if lesson == target.entry.lesson else lesson
        )
    else:
        lesson = proposal.lesson.reworded(when, dont, instead)
        plan = changing.keep_apart(home, replace(proposal, lesson=lesson), _place(home, proposal))
        shown = [
            f"Close to {one.label} (--merge {one.label}): {one_line(one.entry.lesson.text)}"
            for one, _ in changing.close_entries(ledgers, lesson)
        ]
    judged = replace(proposal, lesson=lesson, cues=plan.records[0].cues)
    if any((when, dont, instead)):
        gates.require(judged)
    cues = [f"Cues: {'; '.join(judged.cues.described)}"] if judged.cues.described else []
    through_the_stop(home, plan, *map(str, gates.findings(judged)), *cues, *shown)


def _place(home: Home, proposal: ClauseProposal) -> LedgerId | None:
    options = changing.undecided_places(home, proposal)
    if len(options) < 2 or person.absence(home.env):
        return options[0] if len(options) == 1 else None
    note(f"This project's ledger can be {options[0].path}, or private in Muster's folder.")
    shared = click.confirm(
        "Keep it in the repository, where your team can read it?", None, err=True
    )
    return options[0] if shared else options[1]


@click.command()
@click.argument("proposal_id", metavar="ID")
@ledger_option
def reject(proposal_id: str, file: Path | None) -> None:
    """Drop a proposal.

    \b
    Examples:
      muster ledger reject P1
    """
    home = Home.find()
    proposal = changing.find_proposal(home, proposal_id)
    if file and proposal.ledger_id != chosen_ledger_id(home, file):
        message = f"{proposal.id} was proposed for {proposal.ledger_id.path}, not {file}"
        raise MusterError(message, hint="Leave out --ledger to reject it all the same.")
    changing.reject(home, proposal)
    say(f"Rejected {proposal.id}.")


COMMANDS = [propose, draft, confirm, reject]
