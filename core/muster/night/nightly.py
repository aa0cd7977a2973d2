"""The night: its stages in order, between two heartbeats."""

import os
import tempfile
import time
import traceback
from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from muster.base import clock
from muster.base.errors import MusterError, explain
from muster.base.home import Home
from muster.base.locks import locked
from muster.base.redact import redact
from muster.base.text import one_line
from muster.decisions.record import date_wrong_times
from muster.night import (
    banner_stage,
    budget_stage,
    dated_report,
    explore,
    home_stages,
    instructions_stage,
    lessons_stage,
    opinion_stage,
    repeats_stage,
    vault_stages,
)
from muster.night.due import tries_tonight
from muster.night.leftovers import clear_drafts
from muster.night.stage import Night, Skipped, Status
from muster.night.stage import StageResult as StageResult
from muster.setup.heartbeat import Heartbeat, announce, read_heartbeat, write_heartbeat

NOTIFIER_SECONDS = 5


@dataclass(frozen=True, slots=True)
class Stage:
    run: Callable[[Night], str]
    needs: str = ""
    """The stage whose failure makes this one unsafe or pointless."""


STAGES = {
    "mine": Stage(home_stages.mine),
    "lint": Stage(vault_stages.lint),
    "pull": Stage(vault_stages.pull),
    "route": Stage(vault_stages.route),
    "regenerate": Stage(vault_stages.regenerate),
    "banner": Stage(banner_stage.banner, needs="regenerate"),
    "relint": Stage(vault_stages.relint),
    "eval": Stage(vault_stages.examine),
    "explore": Stage(explore.explore),
    "instructions": Stage(instructions_stage.instructions),
    "budgets": Stage(budget_stage.budgets),
    "commit": Stage(vault_stages.commit, needs="relint"),
    "backup": Stage(home_stages.backup),
    "opinion": Stage(opinion_stage.opinion),
    "lessons": Stage(lessons_stage.lessons),
    "repeats": Stage(repeats_stage.repeats),
    "report": Stage(dated_report.report),
}

Progress = Callable[[StageResult], object]


def run_night(
    home: Home, *, only: Collection[str] = (), progress: Progress | None = None
) -> list[StageResult]:
    """Raises `Busy` while another night is running."""
    with locked(home, "night", wait=0):
        last = read_heartbeat(home)
        if last.started and not last.finished:
            clear_drafts(home)
        night = Night(home, since=min(clock.midnight(), last.whole or clock.midnight()))
        tries = tries_tonight(home, last) + (0 if only else 1)
        beat = replace(last, started=clock.now(), finished=None, process=os.getpid(), tries=tries)
        write_heartbeat(home, beat)
        with suppress(MusterError):  # the backup stage reports a damaged record
            date_wrong_times(home)
        for name in STAGES:
            with suppress(MusterError):  # on a full disk, let each stage say so for itself
                write_heartbeat(home, replace(beat, stage=name))
            _run(night, name, only, progress)
        write_heartbeat(home, _finished(beat, night, only))
    announce(home, wait=NOTIFIER_SECONDS)
    return night.outcomes


def rehearse(
    home: Home, *, only: Collection[str] = (), progress: Progress | None = None
) -> list[StageResult]:
    """A dry run. It takes no lock and leaves no heartbeat, and even its cache is thrown away."""
    with tempfile.TemporaryDirectory(prefix="muster-") as cache:
        night = Night(home._replace(cache=Path(cache)), since=clock.midnight(), dry_run=True)
        for name in STAGES:
            _run(night, name, only, progress)
    return night.outcomes


def _run(night: Night, name: str, only: Collection[str], progress: Progress | None) -> None:
    stage, started, night.findings = STAGES[name], time.perf_counter(), []
    try:
        if only and name not in only:
            raise Skipped("not asked for")
        if any(o.name == stage.needs and o.status is Status.FAILED for o in night.outcomes):
            raise Skipped(f"{stage.needs} failed")
        outcome = StageResult(name, Status.OK, 0, stage.run(night))
    except Skipped as reason:
        outcome = StageResult(name, Status.SKIPPED, 0, str(reason))
    except Exception as error:  # even a fault in Muster must not cost the night its backup
        known = _explained(error)
        outcome = StageResult(name, Status.FAILED, 0, error=redact(known.message), hint=known.hint)
    seconds = round(time.perf_counter() - started, 3)
    outcome = replace(outcome, seconds=seconds, findings=tuple(map(redact, night.findings)))
    night.outcomes.append(outcome)
    if progress and (not only or name in only):
        progress(outcome)


def _explained(error: Exception) -> MusterError:
    if isinstance(error, MusterError | OSError):
        return explain(error)
    frame = traceback.extract_tb(error.__traceback__)[-1]
    where = f"{Path(frame.filename).name}:{frame.lineno}"
    return MusterError(
        f"{type(error).__name__} at {where}: {one_line(str(error))}",
        hint="This is a fault in Muster. Please report it.",
    )


def _finished(beat: Heartbeat, night: Night, only: Collection[str]) -> Heartbeat:
    failed = {name: error for name, error in beat.failed.items() if only and name not in only}
    failed |= {o.name: one_line(o.error, 400) for o in night.outcomes if o.error is not None}
    urgent = beat.urgent if night.urgent is None else night.urgent
    return replace(
        beat,
        finished=clock.now(),
        stage="",
        whole=beat.whole if only else clock.now(),
        failed=failed,
        urgent=urgent,
        urgent_since=(beat.urgent_since or clock.now()) if urgent else None,
    )
