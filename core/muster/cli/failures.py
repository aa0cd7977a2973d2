"""`muster failures`: the errors that come back in session after session."""

from collections import defaultdict

import click

from muster.base.errors import MusterError
from muster.base.home import Home
from muster.base.project import project_name
from muster.base.text import at_most, count, one_line
from muster.cli.output import json_option, note, say, say_json, say_wrapped
from muster.history import store
from muster.instructions.stale_line import StaleLine
from muster.lessons.recurring_failures import RecurringFailure, recurring_failures
from muster.triage.failing_lines import lines_naming

SHOWN = 10


@click.command()
@click.option("--project", default="", metavar="NAME", help="Any part of a project's name.")
@click.option("--all", "everything", is_flag=True, help=f"More than {SHOWN} for each project.")
@json_option
def failures(project: str, everything: bool, as_json: bool) -> None:
    """List the errors that recur across sessions, with the fix where history shows one.

    Red tests, lint errors and your own refusals are ordinary work, and are left out.

    \b
    Examples:
      muster failures
      muster failures --project shop --json
    """
    home = Home.find()
    found = [one for one in recurring_failures(home) if project.lower() in one.project.lower()]
    naming = lines_naming(home, found)
    if as_json:
        say_json({"failures": [_described(one, naming[one.id]) for one in found]})
        return
    projects = defaultdict(list)
    for one in found:
        projects[one.project].append(one)
    for name, listed in projects.items():
        say(f"{project_name(name)}\n")
        for one in listed[: None if everything else SHOWN]:
            _show(one, naming[one.id])
        if len(listed) > SHOWN and not everything:
            say(f"  and {len(listed) - SHOWN} more: add --all\n")
    note(
        "`muster ledger draft ID` writes a lesson from one." if found else _why_none(home, project)
    )


def _described(one: RecurringFailure, lines: list[StaleLine]) -> dict[str, object]:
    return {
        "id": one.id,
        "project": one.project,
        "title": one.title,
        "error": one.example.error,
        "command": one.example.step,
        "sessions": len(one.sessions),
        "project_sessions": one.rate.sessions,
        "calls": len(one.calls),
        "fix": one.fix or None,
        "fault_of": "machine" if one.of_the_machine else "project",
        "began": one.began,
        "last": one.last,
        "trend": one.trend,
        "named_by": [{"file": line.file, "line": line.line} for line in lines],
    }


def _show(one: RecurringFailure, lines: list[StaleLine]) -> None:
    whose = "any project here can meet it" if one.of_the_machine else "it belongs to this project"
    say_wrapped(f"  {one.rate}  {one_line(one.title)}")
    first, last = (f"{moment.astimezone():%Y-%m-%d}" for moment in (one.began, one.last))
    say(f"    Seen: {first} to {last}, {one.trend}; {whose}")
    advice = [f"Advice: {one.kind.advice}"] if one.kind.advice else []
    places = ", ".join(at_most([f"{line.file}:{line.line}" for line in lines], 3))
    for line in (*one.facts, *advice, *([f"Named by: {places}"] if lines else [])):
        say_wrapped(f"    {line}")
    say(f"    ID: {one.id}\n")


def _why_none(home: Home, project: str) -> str:
    sessions = []
    if home.history_db.exists():
        with store.history_db(home) as db:
            sessions = store.sessions(db)
    if not sessions:
        return "There is no history yet. `muster mine` reads your agents' logs."
    if not (looked_at := sum(project.lower() in one.project.lower() for one in sessions)):
        names = ", ".join(sorted({project_name(one.project) for one in sessions})[:20])
        raise MusterError(f"No project's name holds “{project}”", hint=f"There are: {names}.")
    return f"No failure recurs in {count(looked_at, 'session')}."
