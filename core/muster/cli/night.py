"""`muster night`: every nightly stage, once."""

import os
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import click

from muster.base.home import Home
from muster.base.locks import Busy
from muster.base.text import at_most
from muster.base.typed_file import suggestion
from muster.cli.output import json_option, note, say, say_json
from muster.night.due import is_due

if TYPE_CHECKING:
    from muster.night.nightly import StageResult

SHOWN_FINDINGS = 5


@click.command()
@click.option("--dry-run", is_flag=True, help="Say what would be done, and change nothing.")
@click.option("--only", multiple=True, metavar="STAGE,…", help="Run these stages and no others.")
@click.option("--if-due", is_flag=True, help="Do nothing if tonight's run is already done.")
@click.option("--scheduled", type=click.Path(path_type=Path), hidden=True)
@json_option
def night(
    dry_run: bool, only: tuple[str, ...], if_due: bool, scheduled: Path | None, as_json: bool
) -> None:
    """Run every nightly stage once. Exits 1 if one fails; the others still run.

    In order: mine, lint, pull, route, regenerate, banner, relint, eval, explore, instructions,
    budgets, commit, backup, opinion, lessons, repeats, report.

    \b
    Examples:
      muster night
      muster night --dry-run
      muster night --only route,regenerate --json
    """
    owed = _answer_scheduler(scheduled) if scheduled else False
    home = Home.find()
    if if_due and not (owed or is_due(home)):
        _nothing_to_do("The night is not due.", as_json=as_json, quiet=bool(scheduled))
        return
    from muster.night.nightly import rehearse, run_night

    run = rehearse if dry_run else run_night
    progress = None if as_json else partial(_say_outcome, {})
    try:
        outcomes = run(home, only=_stages(only), progress=progress)
    except Busy:
        if not if_due:
            raise
        _nothing_to_do("Another night is running.", as_json=as_json, quiet=bool(scheduled))
        return
    if as_json:
        say_json({"stages": outcomes})
    if any(outcome.error is not None for outcome in outcomes):
        raise click.exceptions.Exit(1)


def _answer_scheduler(record: Path) -> bool:
    """Take on the environment that was recorded at install. True when a proof is owed."""
    from muster.setup.schedule import note_call, recorded_environment

    os.environ.update(recorded_environment(record))
    return note_call(Home.find())


def _stages(typed: tuple[str, ...]) -> list[str]:
    from muster.night.nightly import STAGES

    names = " ".join(typed).replace(",", " ").lower().split()
    for name in names or typed:
        if name not in STAGES:
            problem = f"no stage is called {name!r}. {suggestion(name, list(STAGES))}"
            raise click.BadParameter(problem, param_hint="--only")
    return names


def _nothing_to_do(reason: str, *, as_json: bool, quiet: bool) -> None:
    if not quiet:  # an hourly line would fill the log
        note(reason)
    if as_json:
        say_json({"stages": []})


def _say_outcome(first_said_by: dict[str, str], outcome: "StageResult") -> None:
    from muster.night.stage import NO_VAULT

    if outcome.detail == NO_VAULT:
        if first_said_by.setdefault(NO_VAULT, outcome.name) != outcome.name:
            return
        outcome = replace(outcome, name="vault stages")
    if outcome.error and first_said_by.setdefault(outcome.error, outcome.name) != outcome.name:
        outcome = replace(outcome, error=f"as for {first_said_by[outcome.error]}", hint="")
    glyph, colour = {"ok": ("✓", "green"), "failed": ("✗", "red")}.get(outcome.status, ("·", None))
    click.secho(f"{glyph} {outcome.name:<13}{outcome.status:<8}", fg=colour, nl=False)
    took = "" if outcome.status == "skipped" else f"{outcome.seconds:.1f} s"
    first, *rest = (outcome.error or outcome.detail).split("\n")
    say(f"{took:>7}  {first}")
    for line in filter(None, [*rest, outcome.hint, *at_most(outcome.findings, SHOWN_FINDINGS)]):
        say(f"    {line}")
