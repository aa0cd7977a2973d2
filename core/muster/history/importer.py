"""Bringing new and changed logs into history.db. Running it again is the way to recover."""

import json
import os
import re
import sqlite3
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from hashlib import blake2b
from pathlib import Path

from muster.agents.recognition import AgentReader, possible_logs, reader_expected, reader_of
from muster.base import clock
from muster.base.code_version import code_version
from muster.base.database import writing
from muster.base.home import Home
from muster.history import last_import, saving, store
from muster.history.exclusions import note_matched
from muster.history.last_import import NAMED_PROBLEMS, LastImport
from muster.history.log_places import places, project_places
from muster.history.projects import Projects
from muster.history.settings import history_settings
from muster.logs.discovery import File
from muster.logs.log import Log, LogProblem, UnreadableLog
from muster.logs.open_turns import Batch, Bookmark
from muster.logs.reader import LogReader
from muster.logs.transcript import Transcript, digest, stamp

Progress = Callable[[int, int], None]
"""Told how much is done, and how much there is in all."""


_BYTES_A_COMMIT = 24 * 2**20
_ROWS_A_COMMIT = 5_000
_FIRST_TIME = re.compile(rb'"(?:timestamp|startTime)": ?"([^"]{10,40})"')
_LINES_OF_A_CONVERSATION = 20
_EMPTY_ARCHIVE = 100


@dataclass(frozen=True, slots=True)
class _Job:
    file: File
    agent: str
    reader: LogReader
    began: bytes
    """The first time in the log. The original of a fork is the older of the two."""


def import_logs(
    home: Home,
    db: sqlite3.Connection,
    paths: Sequence[Path] = (),
    forgotten: Collection[str] = (),
    progress: Progress | None = None,
) -> LastImport:
    """The caller holds the import lock. With no paths, the usual places are read."""
    db.execute("PRAGMA cache_size=-20000")  # ids are random, so a commit touches many pages
    settings = history_settings(home)
    projects = Projects(db, settings, forgotten)
    # Readers are loaded by name, and a changed one may find more than it did.
    reading = json.dumps([code_version(__name__, "muster.agents"), settings.exclude])
    if store.recall(db, "reading") != reading:
        with writing(db):
            saving.read_everything_again(db)
            store.remember(db, "reading", reading)
    stored_before = {session for (session,) in db.execute("SELECT session FROM sessions")}
    run = _Import(db, saving.Saver(db, projects, forgotten), progress, home.cache)
    if paths:
        run.read(paths, named=True)
    else:
        _read_usual_places(home, run)
    with writing(db):
        aliases = json.dumps(settings.aliases)
        if projects.learned or store.recall(db, "grouped") != f"{store.revision(db)} {aliases}":
            from muster.history.regrouping import regroup

            regroup(db, projects, stored_before)
            store.remember(db, "grouped", f"{store.revision(db)} {aliases}")
        note_matched(db, projects.matched)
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


class _Import:
    def __init__(
        self, db: sqlite3.Connection, saver: saving.Saver, progress: Progress | None, cache: Path
    ) -> None:
        self.db, self.saver, self.cache = db, saver, str(cache)
        self.progress = progress or (lambda done, total: None)
        self.result = LastImport(clock.now())
        self.stamps = dict(db.execute("SELECT path_digest, stamp FROM logs").fetchall())
        self.tried: set[str] = set()
        self.began = ""
        self.heard: set[str] = set()
        self.unheard: set[str] = set()
        self.done = self.total = self.committed = self.rows = 0
        self.batches: list[Batch] = []
        self.finished: list[tuple[object, ...]] = []

    def read(self, roots: Sequence[Path], *, named: bool = False) -> None:
        """A file that the person `named` is a fault if it is no log; any other is passed over."""
        asked_for = {os.path.realpath(path) for path in roots if named}
        files = [file for file in possible_logs(roots) if self._is_new(file)]
        jobs = [job for file in files if (job := self._job(file, file.path in asked_for))]
        jobs.sort(
            key=lambda job: (job.reader.stands_in, job.began, job.file.modified, job.file.path)
        )
        self.total += sum(job.file.size for job in jobs)
        for job in jobs:
            self._read_log(job)
            self.done += job.file.size
            self._advance(self.done)
        self._commit()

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

    def _is_new(self, file: File) -> bool:
        if self.stamps.get(digest(file.path)) == file.stamp or file.path in self.tried:
            return False
        self.tried.add(file.path)
        return True

    def _job(self, file: File, asked_for: bool) -> _Job | None:
        log = Log(Path(file.path), brief=True)
        try:
            if file.refusal:
                raise UnreadableLog(file.refusal)
            head = log.head()
            if found := reader_of(log, head) or _expected(log, head):
                first = _FIRST_TIME.search(head)
                return _Job(file, found.agent, found.reader, first[1] if first else b"")
            if not head and file.size > _EMPTY_ARCHIVE:
                raise UnreadableLog("the compressed data is cut short")
            if head.strip() and (asked_for or reader_expected(log)):
                raise UnreadableLog("not a log of any agent that Muster reads")
        except (OSError, UnreadableLog) as error:
            self.unreadable(file.path, _reason(error))
        else:
            self.finished.append((digest(file.path), file.stamp, None, None, file.size))
        return None

    def _read_log(self, job: _Job) -> None:
        file, log = job.file, Log(Path(job.file.path))
        talk = Transcript(log, job.agent)
        self.began = stamp(job.began.decode(errors="replace"))
        try:
            if bookmark := self._bookmark(file, log):
                talk = Transcript(log, job.agent, bookmark)
            log.on_progress = lambda at: self._advance(self.done + min(at, file.size), talk)
            talk.cache = self.cache
            job.reader.read(talk)
            resumable = job.reader.resumes and log.plain
            place = json.dumps(talk.bookmark._asdict()) if resumable else None
            check = _bytes_digest(log.path, talk.bookmark.offset, file.size) if resumable else None
            self.finished.append((digest(file.path), file.stamp, place, check, file.size))
            self.result.files += 1
        except (OSError, UnreadableLog) as error:
            self.unreadable(file.path, _reason(error))
        batch = self._collect(talk)
        self.result.skipped_records += log.damaged
        self.result.problems += log.problems[: NAMED_PROBLEMS - len(self.result.problems)]
        if talk.messages:
            self.heard.add(job.agent)
        elif log.line > _LINES_OF_A_CONVERSATION and not any(c.subagent for c in batch.calls):
            self.unheard.add(job.agent)

    def _bookmark(self, file: File, log: Log) -> Bookmark | None:
        """Where to go on, if the log has only grown. Otherwise it is read from its start."""
        query = "SELECT * FROM logs WHERE path_digest = ? AND bookmark IS NOT NULL AND size < ?"
        if not (row := self.db.execute(query, [digest(file.path), file.size]).fetchone()):
            return None
        bookmark = Bookmark(**json.loads(row["bookmark"]))
        if _bytes_digest(log.path, bookmark.offset, row["size"]) != row["bytes_digest"]:
            return None
        log.offset, log.line, log.reported = bookmark.offset, bookmark.line, row["size"]
        return bookmark

    def _collect(self, talk: Transcript) -> Batch:
        batch = talk.batch()
        self.batches.append(batch._replace(began=batch.began or self.began))
        self.rows += len(batch.turns) + len(batch.calls) + 1
        return batch

    def _advance(self, done: int, reading: Transcript | None = None) -> None:
        if reading:
            self._collect(reading)
        if done - self.committed > _BYTES_A_COMMIT or self.rows > _ROWS_A_COMMIT:
            self.committed = done
            self._commit()
        self.progress(done, self.total)

    def _commit(self) -> None:
        """Rows, search index and bookmarks go in together or not at all."""
        if not (self.batches or self.finished):
            return
        with writing(self.db):
            for batch in self.batches:
                self.saver.save(batch)
            self.saver.finish()
            self.db.executemany("INSERT OR REPLACE INTO logs VALUES (?, ?, ?, ?, ?)", self.finished)
        self.batches, self.finished, self.rows = [], [], 0


def _expected(log: Log, head: bytes) -> AgentReader | None:
    """The reader for a log that is where its agent writes, and at least the right sort of file."""
    return reader_expected(log) if b'{"' in head or head.startswith(b"SQLite format") else None


def _reason(error: Exception) -> str:
    return getattr(error, "strerror", None) or str(error)


def _bytes_digest(path: Path, bookmark: int, size: int) -> str:
    """A sample of the first `size` bytes: the start, the end, and those before the bookmark."""
    sample = blake2b(digest_size=16)
    with path.open("rb", buffering=0) as file:
        for end in (min(size, 4096), bookmark, size):
            file.seek(start := max(end - 4096, 0))
            sample.update(file.read(end - start))
    return sample.hexdigest()
