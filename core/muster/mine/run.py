"""`muster mine`: import what is new, then detect and replay over it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from muster.base.errors import MusterError
from muster.base.home import Home
from muster.base.locks import locked
from muster.detect.scan import scan
from muster.guard import firings
from muster.history import store
from muster.history.importer import Progress, import_logs
from muster.history.log import Problem
from muster.history.projects import Projects
from muster.history.settings import history_settings
from muster.mine import hook_log
from muster.mine.forgotten import forgotten_ids

WAIT_SECONDS = 600
"""For another import. It may be the first, and years long."""


@dataclass(frozen=True, slots=True)
class Mined:
    """The first three count all that is now stored; the rest concern this run."""

    sessions: int
    human_messages: int
    tool_calls: int
    files: int
    skipped_records: int
    unreadable_files: int
    problems: list[Problem]
    silent: list[str]


def mine(home: Home, paths: Sequence[Path] = (), progress: Progress | None = None) -> Mined:
    """With paths, only those files and folders are read. What is imported stays, come what may."""
    reading, scanning = _stretch(progress, 0, 800), _stretch(progress, 800, 1000)
    with locked(home, "import", wait=WAIT_SECONDS), store.history_db(home) as db:
        run = import_logs(home, db, paths, forgotten_ids(home), reading)
        failures = []
        # A typo in detectors.toml must not also stop the guard's figures, nor the reverse.
        for step in (take_in_hook_log, partial(scan, progress=scanning), firings.refresh):
            try:
                step(home)
            except MusterError as failure:
                failures.append(failure)
        if failures:
            raise failures[0]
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


def _stretch(progress: Progress | None, start: int, end: int) -> Progress | None:
    """One stage's part of a bar of 1,000 steps."""
    if progress is None:
        return None
    return lambda done, total: progress(start + (end - start) * done // max(total, 1), 1000)


def take_in_hook_log(home: Home) -> None:
    """Without what hooks saw in forgotten sessions and excluded projects. Hold the import lock."""
    forgotten = forgotten_ids(home)
    with store.history_db(home) as db:
        projects = Projects(db, history_settings(home), forgotten)
        hook_log.take_in(
            home,
            lambda seen: not (seen["session"] in forgotten or projects.excluded(seen["folder"])),
        )
