"""`muster mine`: import what is new, then detect and replay over it.

Most runs find nothing new, so detectors and rules are imported only when they have work to do.
"""

import sqlite3
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from muster.base import hook_results
from muster.base.database import writing
from muster.base.errors import MusterError
from muster.base.home import Home
from muster.base.hook_log import waiting
from muster.base.locks import locked
from muster.base.workers import Workers
from muster.decisions.forgotten import forgotten_ids
from muster.history import replaced_turns, second_copies, store
from muster.history.importer import Progress, import_logs
from muster.history.projects import Projects
from muster.history.roll import changing_roll, turn_counts
from muster.history.saving import is_withheld
from muster.history.settings import history_settings
from muster.logs import discovery
from muster.logs.log import LogProblem
from muster.logs.transcript import digest
from muster.mine.upgrading import redact_all_again

WAIT_SECONDS = 600
"""For another import. It may be the first, and years long."""

_PACKAGE = Path(__file__).parents[1]


@dataclass(frozen=True, slots=True)
class Mined:
    """The first three count all that is now stored; the rest concern this run."""

    sessions: int
    human_messages: int
    tool_calls: int
    files: int
    skipped_records: int
    unreadable_files: int
    problems: list[LogProblem]
    silent: list[str]


def mine(
    home: Home,
    paths: Sequence[Path] = (),
    progress: Progress | None = None,
    on_findings: Callable[[], object] | None = None,
    started: Workers | None = None,
) -> Mined:
    """With paths, only those files and folders are read. What is imported stays, come what may.

    With `on_findings`, the newest logs are read and examined first, and it is told of each wave.
    """

    def after_wave() -> None:
        with suppress(MusterError):  # the import must go on; the last look raises it again
            _examine(home, workers, bar.examined)
        if on_findings:
            on_findings()

    bar = _Bar(progress)
    with (
        locked(home, "import", wait=WAIT_SECONDS),
        store.history_db(home) as db,
        started or Workers() as workers,
    ):
        redact_all_again(home, db)
        run = import_logs(
            *(home, db, paths, forgotten_ids(home), bar.read),
            workers=workers,
            after_wave=on_findings and after_wave,
        )
        if repeated := second_copies.find(db) if run.files else {}:
            with changing_roll(home) as roll:
                roll.strike_off(repeated)
            with writing(db):
                second_copies.give_way(db, repeated)
        with changing_roll(home) as roll:
            roll.call(turn_counts(db))
        if replaced_turns.waiting(db):
            from muster.mine.relabel import pass_on_judgements

            pass_on_judgements(home, db)
        from_hooks = take_in_hook_log(home)
        inputs = _inputs(home, db)
        if from_hooks or store.recall(db, "examined") != inputs:
            _examine(home, workers, bar.examined)
            store.remember(db, "examined", inputs)
        stored = store.totals(db)
    return Mined(
        stored.sessions,
        stored.human_messages,
        stored.tool_calls,
        run.files,
        run.skipped_records,
        run.unreadable_files,
        run.problems,
        run.silent,
    )


def take_in_hook_log(home: Home) -> int:
    """Without what hooks saw in forgotten sessions and excluded projects. Hold the import lock."""
    logged = any(next(waiting(str(folder)), None) for folder in (home.data, home.cache))
    if not logged and not hook_results.kept(str(home.cache)):
        return 0
    from muster.mine.hook_intake import Record, take_in

    def wanted(seen: Record) -> bool:
        session, folder = seen["session"], seen["folder"]
        return not (session in forgotten or is_withheld(db, session) or projects.excluded(folder))

    forgotten = forgotten_ids(home)
    with store.history_db(home) as db:
        projects = Projects(db, history_settings(home), forgotten)
        hook_results.sweep(str(home.cache), wanted)
        return take_in(home, wanted)


def _examine(home: Home, workers: Workers, progress: Progress) -> None:
    workers.load("muster.guard.firings", "muster.detect.scan")
    from muster.check_rules.replaying import refresh_checks
    from muster.detect.scan import scan
    from muster.guard import firings

    firings.refresh(home, workers)  # first, since a typo in detectors.toml stops the scan
    scan(home, progress, workers)
    refresh_checks(home)


def _inputs(home: Home, db: sqlite3.Connection) -> str:
    """Changes with anything that findings depend on: history, settings, or Muster itself."""
    shipped = discovery.scan([_PACKAGE], (".py", ".toml"), ("__pycache__",))
    files = [*shipped, *(discovery.looked_at(str(path)) for path in home.config.glob("*"))]
    stamps = sorted(f"{file.path} {file.stamp}" for file in files)
    return digest(str(store.revision(db)), *stamps)


class _Bar:
    """One bar of 1,000 steps: half for reading, and half for examining what has been read."""

    def __init__(self, progress: Progress | None) -> None:
        self._progress = progress or (lambda done, total: None)
        self._read = self._examined = self._shown = 0.0

    def read(self, done: int, total: int) -> None:
        self._read = done / max(total, 1)
        self._show(self._examined)

    def examined(self, done: int, total: int) -> None:
        self._read = self._read or 1
        self._show(self._examined + (self._read - self._examined) * done / total)
        if done == total:
            self._examined = self._read

    def _show(self, examined: float) -> None:
        self._shown = max(self._shown, (self._read + examined) / 2)
        self._progress(int(self._shown * 1000), 1000)
