"""Keeping the stored findings true to the stored turns."""

import json
import sqlite3
from collections.abc import Callable, Sequence
from functools import partial

from muster.base.code_version import code_version
from muster.base.database import writing
from muster.base.home import Home
from muster.base.workers import Workers
from muster.detect.detectors import Detectors, load_detectors
from muster.detect.episodes.habits import Habits, habits_in
from muster.detect.findings import CONTRADICTED, MODEL_REFUTED, by_model, findings_db
from muster.detect.hit import BUILT_IN
from muster.detect.opinion import consent, stored
from muster.detect.session_findings import Examiner, SessionFindings, findings_in, replies_to
from muster.history import lookups, store, template_lines
from muster.history.by_session import work_through


def scan(
    home: Home, progress: Callable[[int, int], None] | None = None, workers: Workers | None = None
) -> None:
    """Scan the sessions that changed, or all if a detector or the code did. Safe to interrupt."""

    def keep(lot: list[SessionFindings]) -> None:
        done = sessions.index(lot[-1].session) + 1
        with writing(db):
            for findings in lot:
                _store(db, findings, examiner)
            if done > len(unchanged):
                # Sessions can share a revision, so stop short of one that is half done.
                rest = changed[done - len(unchanged) :]
                store.remember(db, "findings.revision", rest[0][1] - 1 if rest else changed[-1][1])
        if progress:
            progress(done, len(sessions))

    detectors = load_detectors(home)
    with findings_db(home) as db:
        versions = _versions_in_force(home, db, detectors)
        template_lines.count(db)
        reached = int(store.recall(db, "findings.revision") or 0)
        changed = lookups.session_revisions(db, reached)
        due = {session for session, _ in changed}
        others = set(stored.unscanned_sessions(db) if MODEL_REFUTED in versions else ())
        habits, new_habits = habits_in(db, lookups.projects_of(db, due | others), reached)
        unchanged = sorted((others | _answered_by(db, new_habits)) - due)
        examiner = Examiner(detectors, versions, habits)
        sessions = [*unchanged, *(session for session, _ in changed)]
        work_through(db, workers, sessions, partial(_read, examiner), keep)


def _versions_in_force(home: Home, db: sqlite3.Connection, detectors: Detectors) -> dict[str, str]:
    """Each detector's. If they are not those of the last scan, every session is due."""
    versions = {name: detectors.version(name) for name in detectors.names}
    versions[CONTRADICTED] = detectors.evidence_version()
    questions = {name: detectors.question(name) for name in detectors.names}
    questions[CONTRADICTED] = "Do the tool calls show that this claim was wrong?"
    if consent.is_on(home):
        for name in BUILT_IN:
            versions[by_model(name)], questions[by_model(name)] = "model", questions[name]
    # Kept beside the hits, so that the review can name their detectors without loading them.
    described = json.dumps(
        {"versions": versions, "questions": questions, "code": code_version(__name__)}
    )
    if store.recall(db, "findings.detectors") != described:
        with writing(db):
            store.remember(db, "findings.detectors", described)
            store.remember(db, "findings.revision", 0)
    return versions


def _answered_by(db: sqlite3.Connection, habits: Habits) -> set[str]:
    """Sessions with an episode in which a reply has turned out to be one of these habits."""
    caught = db.execute("SELECT DISTINCT session, project FROM episodes") if habits.held else ()
    projects = {project for project, *_ in habits.held}
    return {
        session
        for session, project in caught
        if project in projects
        and any(habits.include(project, reply) for reply in replies_to(db, session).values())
    }


def _read(
    examiner: Examiner, db: sqlite3.Connection, sessions: Sequence[str]
) -> list[SessionFindings]:
    return [findings_in(db, session, examiner) for session in sessions]


def _store(db: sqlite3.Connection, findings: SessionFindings, examiner: Examiner) -> None:
    session = findings.session
    if findings.basis != (lookups.revision_of(db, session), examiner.opinions(db, session)):
        findings = findings_in(db, session, examiner)  # it was changed or forgotten meanwhile
    for table in (*findings.rows, "episodes"):
        db.execute(f"DELETE FROM {table} WHERE session = ?", [session])
    for table, rows in findings.rows.items():
        if rows:
            blanks = ", ".join("?" * len(rows[0]))
            db.executemany(f"INSERT OR REPLACE INTO {table} VALUES ({blanks})", rows)
    for row in findings.episodes:
        db.execute(
            f"INSERT OR REPLACE INTO episodes ({', '.join(row)}) VALUES (:{', :'.join(row)})", row
        )
    if MODEL_REFUTED in examiner.versions:
        stored.mark_scanned(db, session)
