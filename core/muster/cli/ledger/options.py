"""What the ledger commands share: choosing the file, typing a lesson, and the confirm stop."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import click

from muster.agents.person import absence
from muster.base.home import Home
from muster.cli.confirm import confirm_stop, require_person
from muster.cli.output import note, say
from muster.cli.typed_path import TypedPath
from muster.decisions.agent_acts import STOP_LIFTED
from muster.decisions.record import Answer
from muster.ledger import ledger_places
from muster.ledger.changing import LedgerPlan
from muster.ledger.reading import Ledger, LedgerId, open_ledgers
from muster.ledger.settings import stop_is_lifted

Command = TypeVar("Command", bound=Callable[..., Any])

ledger_option = click.option(
    "--ledger",
    "file",
    type=TypedPath(dir_okay=False, path_type=Path),
    metavar="FILE",
    help="Only this file. Default: Atlas.md at the repository's root, with your private ledgers.",
)


def lesson_options(*, required: bool) -> Callable[[Command], Command]:
    helps = {
        "--instead": "The step to take instead.",
        "--dont": "What must not be done.",
        "--when": "The kind of situation.",
    }

    def decorate(command: Command) -> Command:
        for name, text in helps.items():
            command = click.option(name, required=required, metavar="TEXT", help=text)(command)
        return command

    return decorate


def chosen_ledger_id(home: Home, file: Path | None) -> LedgerId:
    return (
        ledger_places.ledger_at(home, file)
        if file
        else ledger_places.repository_ledger(home, Path.cwd())
    )


def chosen_ledgers(home: Home, file: Path | None) -> list[Ledger]:
    ledger_id = chosen_ledger_id(home, file)
    return open_ledgers(home, [ledger_id] if file else ledger_places.beside(home, ledger_id))


def problems_of(ledgers: list[Ledger]) -> list[dict[str, object]]:
    """Also says each on stderr. Someone else's Atlas.md is no fault once a private one exists."""
    found: list[dict[str, object]] = []
    for ledger in ledgers:
        if ledger.file.unrelated and len(ledgers) > 1 and ledgers[1].file.document.exists:
            continue
        for problem in ledger.file.problems:
            note(f"{ledger.id.path}:{problem.line}: {problem.message}")
            found.append({"file": ledger.id.path, "line": problem.line, "message": problem.message})
    return found


def check_caller(home: Home) -> None:
    """Refuse an agent or a script before anything is asked or shown."""
    if not stop_is_lifted(home):
        require_person(home)


def through_the_stop(home: Home, plan: LedgerPlan, *shown: str) -> None:
    check_caller(home)
    for line in (*shown, *plan.unseen):
        note(line)
    confirm_stop(home, plan.question, [plan.change], lifted=stop_is_lifted(home))
    if absence(home.env):
        plan = plan.also(Answer(STOP_LIFTED, "", "yes"))
    plan.apply(home)
    say(f"{plan.summary}. {plan.effect}".strip())
