"""Firings: the stored calls and live evaluations that each rule matches, kept up to date."""

import json
import sqlite3
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import fields
from functools import partial
from operator import attrgetter
from typing import Any

from muster.base.code_version import code_version
from muster.base.database import Schema, writing
from muster.base.errors import MusterError
from muster.base.home import Home
from muster.base.ids import text_id
from muster.base.workers import Workers
from muster.guard.replay import Firing, Replay, Replayed
from muster.guard.rule import Rule
from muster.guard.rule_file import listed, load_rules, note_good_rules
from muster.history.by_session import work_through
from muster.history.store import changed_sessions, history_db, recall, remember, revision

SCHEMA = Schema("guard")

SCHEMA.script(
    "m001_guard",
    """
    CREATE TABLE evaluations (
        id TEXT PRIMARY KEY, at TEXT, agent TEXT, session TEXT, ref TEXT, folder TEXT, shell TEXT,
        command TEXT, rules TEXT, denied TEXT, bypassed INTEGER, unparsed INTEGER);
    CREATE INDEX evaluations_session ON evaluations (session);
    CREATE INDEX evaluations_bypassed ON evaluations (at) WHERE bypassed;
    CREATE INDEX evaluations_unparsed ON evaluations (at) WHERE unparsed;

    CREATE TABLE firings (
        rule TEXT, key TEXT, gist TEXT, command TEXT, shell TEXT, at TEXT, agent TEXT,
        session TEXT, project TEXT, call TEXT, live INTEGER, blocked INTEGER);
    CREATE INDEX firings_session ON firings (session);
    CREATE INDEX firings_rule ON firings (rule, key, blocked, at);

    CREATE TABLE firing_groups (
        key TEXT PRIMARY KEY, rule TEXT, gist TEXT, last TEXT, firings INTEGER, blocked INTEGER);
    CREATE INDEX firing_groups_rule ON firing_groups (rule, firings, last);
    CREATE INDEX firing_groups_blocked ON firing_groups (key) WHERE blocked;

    -- Triggers keep the groups, so that whatever deletes a session's firings takes their text too.
    CREATE TRIGGER firing_added AFTER INSERT ON firings BEGIN
        INSERT INTO firing_groups VALUES (new.key, new.rule, new.gist, new.at, 1, new.blocked)
        ON CONFLICT DO UPDATE SET
            firings = firings + 1, blocked = blocked + new.blocked, last = max(last, new.at);
    END;
    CREATE TRIGGER firing_removed AFTER DELETE ON firings BEGIN
        UPDATE firing_groups SET firings = firings - 1, blocked = blocked - old.blocked
        WHERE key = old.key;
        DELETE FROM firing_groups WHERE key = old.key AND firings = 0;
    END;

    CREATE TABLE replayed (session TEXT PRIMARY KEY, project TEXT, commands INTEGER, stale INTEGER);
    CREATE INDEX replayed_stale ON replayed (session) WHERE stale;
    """,
)

SCHEMA.script(
    "m002_checks",
    """
    ALTER TABLE evaluations ADD COLUMN findings TEXT NOT NULL DEFAULT '{}';
    CREATE INDEX evaluations_findings ON evaluations (at) WHERE findings != '{}';
    ALTER TABLE firings ADD COLUMN why TEXT NOT NULL DEFAULT '';
    CREATE TABLE occasions (rule TEXT, session TEXT, at TEXT, met INTEGER);
    CREATE INDEX occasions_session ON occasions (session);
    CREATE INDEX occasions_rule ON occasions (rule, at);
    """,
)

_COLUMNS = [field.name for field in fields(Firing)]


def take_in(db: sqlite3.Connection, records: Iterable[Mapping[str, Any]]) -> None:
    """Store the hook's evaluations. The text is kept only of commands that a rule may concern."""
    for record in records:
        fired = [one for one in listed(record.get("rules")) if isinstance(one, dict)]
        rules = [one.get("rule") for one in fired]
        findings = {
            _text(one, "rule"): [_text(one, "gist"), _text(one, "why")]
            for one in fired
            if "gist" in one
        }
        unparsed = bool(record.get("unparsed"))
        db.execute(
            "INSERT OR IGNORE INTO evaluations VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            [
                *(_text(record, key) for key in ("id", "at", "agent", "session", "call", "folder")),
                _text(record, "shell"),
                _text(record, "command") if rules or unparsed else "",
                " ".join(map(str, rules)),
                _text(record, "denied"),
                bool(record.get("bypassed")),
                unparsed,
                json.dumps(findings),
            ],
        )
        db.execute(
            "INSERT INTO replayed VALUES (?, '', 0, 1) ON CONFLICT DO UPDATE SET stale = 1",
            [_text(record, "session")],
        )


def _text(record: Mapping[str, Any], key: str) -> str:
    return str(record.get(key) or "").encode(errors="replace").decode()


def unreadable_commands(home: Home) -> int:
    """How often the hook had no opinion because it could not split a command."""
    if not home.history_db.exists():
        return 0
    with history_db(home, SCHEMA) as db:
        return int(db.execute("SELECT count(*) FROM evaluations WHERE unparsed").fetchone()[0])


def refresh(home: Home, workers: Workers | None = None) -> None:
    """Replay what changed: new sessions under every rule, and all history under changed rules."""
    try:
        rules = load_rules(home)
    except MusterError:
        return  # the import must go on, and the review shows this error
    note_good_rules(home)
    with history_db(home, SCHEMA) as db:
        _refresh(db, rules, workers)


@contextmanager
def replayed(home: Home, rules: Sequence[Rule]) -> Iterator[sqlite3.Connection]:
    """history.db, with its firings true to those of these rules that need no evidence."""
    with history_db(home, SCHEMA) as db:
        stale = db.execute("SELECT 1 FROM replayed WHERE stale").fetchone()
        # Changed sessions alone are left to the import, so that a reader never waits for it.
        if stale or _replayed_versions(db) != _versions(rules):
            _refresh(db, rules)
        yield db


def _versions(rules: Sequence[Rule]) -> dict[str, str]:
    code = code_version("muster.guard.evaluator")
    return {
        r.id: text_id(repr((code, r.match, r.folders, r.exceptions, r.projects)))
        for r in rules
        if not r.needs_evidence
    }


def _replayed_versions(db: sqlite3.Connection) -> dict[str, str]:
    return dict(json.loads(recall(db, "guard rules") or "{}"))


def _refresh(db: sqlite3.Connection, rules: Sequence[Rule], workers: Workers | None = None) -> None:
    def keep(sessions: dict[str, Replayed]) -> None:
        for session, (project, commands, firings) in sessions.items():
            store_firings(db, firings)
            db.execute("REPLACE INTO replayed VALUES (?, ?, ?, 0)", [session, project, commands])

    rules = [rule for rule in rules if not rule.needs_evidence]
    with writing(db):
        before, now = _replayed_versions(db), _versions(rules)
        changed = set(changed_sessions(db, int(recall(db, "guard revision") or 0)))
        changed.update(row[0] for row in db.execute("SELECT session FROM replayed WHERE stale"))
        outdated = [(id,) for id, version in before.items() if now.get(id) != version]
        db.executemany("DELETE FROM firings WHERE rule = ? AND why = ''", outdated)
        db.executemany(
            "DELETE FROM firings WHERE session = ? AND why = ''", [(one,) for one in changed]
        )
        if new := [rule for rule in rules if before.get(rule.id) != now[rule.id]]:
            store_firings(db, Replay(db, new).everything(without=changed))
        work_through(db, workers, sorted(changed), partial(_replay, rules), keep)
        remember(db, "guard rules", json.dumps(now))
        remember(db, "guard revision", revision(db))


def _replay(
    rules: Sequence[Rule], db: sqlite3.Connection, sessions: Sequence[str]
) -> dict[str, Replayed]:
    replay = Replay(db, rules)
    return {session: replay.session(session) for session in sessions}


def store_firings(db: sqlite3.Connection, firings: Iterable[Firing]) -> None:
    insert = (
        f"INSERT INTO firings ({', '.join(_COLUMNS)}) VALUES ({', '.join('?' * len(_COLUMNS))})"
    )
    db.executemany(insert, map(attrgetter(*_COLUMNS), list(firings)))
