"""Bringing new and changed logs into history.db. Running it again is the way to recover."""

import json
import os
import re
import sqlite3
from collections.abc import Callable, Collection, Iterator, Sequence
from pathlib import Path

from muster.agents.recognition import (
    AgentReader,
    possible_logs,
    reader_expected,
    reader_of,
    readers,
)
from muster.base import clock
from muster.base.code_version import code_version
from muster.base.database import writing
from muster.base.home import Home
from muster.base.workers import Workers
from muster.history import last_import, saving, store
from muster.history.exclusions import note_matched
from muster.history.last_import import NAMED_PROBLEMS, LastImport
from muster.history.log_places import places, project_places
from muster.history.log_reading import LogEnd, LogTask, Place, Stretch, read_log, reason_of
from muster.history.projects import Projects
from muster.history.settings import history_settings
from muster.logs.discovery import File
from muster.logs.log import Log, LogProblem, UnreadableLog
from muster.logs.open_turns import Batch
from muster.logs.transcript import digest, stamp

Progress = Callable[[int, int], None]
"""Told how much is done, and how much there is in all."""

FIRST_WAVE = 12 * 2**20
"""Bytes: real logs have a claim to show in about every ten megabytes.

Each later wave is as large as twice all those before it.
"""

WORTH_WORKERS = 30 * 2**20

_WORTH_FRESH_WORKERS = 500 * 2**20
_BYTES_A_COMMIT = 48 * 2**20
_ROWS_A_COMMIT = 5_000
_FIRST_TIME = re.compile(rb'"(?:timestamp|startTime)": ?"([^"]{10,40})"')
_EMPTY_ARCHIVE = 100


def import_logs(
    home: Home,
    db: sqlite3.Connection,
    paths: Sequence[Path] = (),
    forgotten: Collection[str] = (),
    progress: Progress | None = None,
    *,
    workers: Workers | None = None,
    after_wave: Callable[[], None] | None = None,
) -> LastImport:
    """The caller holds the import lock. With no paths, the usual places are read.

    With `after_wave`, the newest logs come first, and it is called whenever more are to follow.
    """
    db.execute("PRAGMA cache_size=-12000")  # ids are random, so a commit touches many pages
    run = _Import(home, db, forgotten, progress, workers)
    # Only the whole history can show that a session is of a project that must be left out. And
    # when every log is read again, its findings are there already.
    if not (forgotten or run.settings.exclude or (run.stored_before and not run.stamps)):
        run.after_wave = after_wave
    if paths:
        run.read(paths, named=True)
    else:
        _read_usual_places(home, run)
    if workers and run.total > _WORTH_FRESH_WORKERS:
        workers.stop()  # or they would keep the memory that reading took, and add to it
        workers.start()
    with writing(db):
        run.regroup()
        note_matched(db, run.projects.matched)
        last_import.record(db, report := run.report())
    return report


def _read_usual_places(home: Home, run: "_Import") -> None:
    usual = places(home)
    run.read([place.path for place in usual])
    for place in usual:
        if not place.agent and not place.path.exists():
            run.unreadable(str(place.path), "this folder from the settings does not exist")
    folders = run.db.execute("SELECT DISTINCT folder FROM sessions WHERE folder != ''")
    projects = (Path(folder) for (folder,) in folders if "\0" not in folder)
    run.read([place.path for place in project_places(projects) if place.path.is_absolute()])


def _waves(files: list[File]) -> Iterator[list[File]]:
    """The newest first, in growing amounts. A short last wave goes with the one before it."""
    wave: list[File] = []
    size, end, whole = 0, FIRST_WAVE, sum(file.size for file in files)
    for file in sorted(files, key=lambda file: (file.modified, file.path), reverse=True):
        wave.append(file)
        if end <= (size := size + file.size) < whole * 0.75:
            yield wave
            wave, end = [], size * 3
    yield wave


class _Import:
    def __init__(
        self,
        home: Home,
        db: sqlite3.Connection,
        forgotten: Collection[str],
        progress: Progress | None,
        workers: Workers | None,
    ) -> None:
        self.db, self.cache, self.workers = db, str(home.cache), workers
        self.settings = history_settings(home)
        self.projects = Projects(db, self.settings, forgotten)
        self.saver = saving.Saver(db, self.projects, forgotten)
        self._start_again_if_reading_changed()
        self.progress = progress or (lambda done, total: None)
        self.after_wave: Callable[[], None] | None = None
        self.result = LastImport(clock.now())
        self.stored_before = {session for (session,) in db.execute("SELECT session FROM sessions")}
        self.stamps = dict(db.execute("SELECT path_digest, stamp FROM logs").fetchall())
        self.tried: set[str] = set()
        self.heard: set[str] = set()
        self.unheard: set[str] = set()
        self.done = self.total = self.committed = self.rows = 0
        self.batches: list[Batch] = []
        self.finished: list[tuple[object, ...]] = []

    def read(self, roots: Sequence[Path], *, named: bool = False) -> None:
        """A file that the person `named` is a fault if it is no log; any other is passed over."""
        asked_for = {os.path.realpath(path) for path in roots if named}
        files = [file for file in possible_logs(roots) if self._is_new(file)]
        self.total += sum(file.size for file in files)
        *early, last = _waves(files) if self.after_wave else [files]
        for wave in early:
            self._read_wave(wave, asked_for)
            self._commit()
            with writing(self.db):
                self.regroup()
            assert self.after_wave
            self.after_wave()
        self._read_wave(last, asked_for)
        self._commit(logs_are_whole=True)

    def regroup(self) -> None:
        db, aliases = self.db, json.dumps(self.settings.aliases)
        grouped = store.recall(db, "grouped") == f"{store.revision(db)} {aliases}"
        if self.projects.learned or not grouped:
            from muster.history.regrouping import regroup

            regroup(db, self.projects, self.stored_before, self.workers)
            store.remember(db, "grouped", f"{store.revision(db)} {aliases}")

    def unreadable(self, path: str, reason: str) -> None:
        self.result.unreadable_files += 1
        self.result.problems.insert(self.result.unreadable_files - 1, LogProblem(path, 0, reason))
        del self.result.problems[NAMED_PROBLEMS:]

    def report(self) -> LastImport:
        before = last_import.recorded(self.db)
        self.result.silent = sorted(
            {*self.unheard, *(before.silent if before else ())} - self.heard
        )
        return self.result

    def _start_again_if_reading_changed(self) -> None:
        # Readers are loaded by name, and a changed one may find more than it did.
        reading = json.dumps([code_version(__name__, "muster.agents"), self.settings.exclude])
        if store.recall(self.db, "reading") != reading:
            with writing(self.db):
                saving.read_everything_again(self.db)
                store.remember(self.db, "reading", reading)

    def _is_new(self, file: File) -> bool:
        if self.stamps.get(digest(file.path)) == file.stamp or file.path in self.tried:
            return False
        self.tried.add(file.path)
        return True

    def _read_wave(self, files: list[File], asked_for: Collection[str]) -> None:
        workers = self.workers or Workers()
        if self.workers and self.total - self.done > WORTH_WORKERS:
            workers.start()
            workers.load(read_log.__module__, "msgspec")
        tasks = [task for file in files if (task := self._task(file, file.path in asked_for))]
        self.done += sum(file.size for file in files) - sum(task.file.size for task in tasks)
        tasks.sort(
            key=lambda task: (
                *(readers()[task.reader].reader.stands_in, task.began),
                *(task.file.modified, task.file.path),
            )
        )
        workers.run(read_log, tasks, self._take)

    def _task(self, file: File, asked_for: bool) -> LogTask | None:
        log = Log(Path(file.path), brief=True)
        try:
            if file.refusal:
                raise UnreadableLog(file.refusal)
            head = log.head()
            if found := reader_of(log, head) or _expected(log, head):
                first = _FIRST_TIME.search(head)
                began = stamp(first[1].decode(errors="replace")) if first else ""
                return LogTask(file, readers().index(found), began, self._left_at(file), self.cache)
            if not head and file.size > _EMPTY_ARCHIVE:
                raise UnreadableLog("the compressed data is cut short")
            if head.strip() and (asked_for or reader_expected(log)):
                raise UnreadableLog("not a log of any agent that Muster reads")
        except (OSError, UnreadableLog) as error:
            self.unreadable(file.path, reason_of(error))
        else:
            self.finished.append((digest(file.path), file.stamp, None, None, file.size))
        return None

    def _left_at(self, file: File) -> Place | None:
        row = self.db.execute(
            "SELECT bookmark, bytes_digest, size FROM logs"
            " WHERE path_digest = ? AND bookmark IS NOT NULL AND size < ?",
            [digest(file.path), file.size],
        ).fetchone()
        return Place(*row) if row else None

    def _take(self, part: Stretch | LogEnd) -> None:
        if isinstance(part, LogEnd):
            self._note_end(part)
            return
        done = self.done + part.bytes_read
        if done - self.committed > _BYTES_A_COMMIT or self.rows > _ROWS_A_COMMIT:
            self.committed = done
            self._commit()
        self.batches.append(part.batch)
        self.rows += len(part.batch.turns) + len(part.batch.calls) + 1
        self.progress(done, self.total)

    def _note_end(self, end: LogEnd) -> None:
        self.done += end.file.size
        if end.place:
            self.finished.append((digest(end.file.path), end.file.stamp, *end.place))
            self.result.files += 1
        else:
            self.unreadable(end.file.path, end.unreadable)
        self.result.skipped_records += end.damaged
        self.result.problems += end.problems[: NAMED_PROBLEMS - len(self.result.problems)]
        if end.heard is not None:
            (self.heard if end.heard else self.unheard).add(end.agent)

    def _commit(self, *, logs_are_whole: bool = False) -> None:
        """Rows, search index and bookmarks go in together or not at all."""
        if not (self.batches or self.finished or (logs_are_whole and self.total)):
            return
        with writing(self.db):
            for batch in self.batches:
                self.saver.save(batch)
            self.saver.finish(logs_are_whole=logs_are_whole)
            self.db.executemany("INSERT OR REPLACE INTO logs VALUES (?, ?, ?, ?, ?)", self.finished)
        self.batches, self.finished, self.rows = [], [], 0


def _expected(log: Log, head: bytes) -> AgentReader | None:
    """The reader for a log that is where its agent writes, and at least the right sort of file."""
    return reader_expected(log) if b'{"' in head or head.startswith(b"SQLite format") else None
