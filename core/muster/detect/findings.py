"""What the detectors found in stored turns. All of it can be worked out again from the turns."""

import sqlite3
from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from datetime import datetime

from muster.base.database import Schema
from muster.base.home import Home
from muster.detect.hit import Hit
from muster.history.lookups import present_project
from muster.history.store import history_db

SCHEMA = Schema("findings")

CONTRADICTED = "contradicted"
"""The evidence check, stored as a detector's hits so that its precision is measured too."""


def by_model(detector: str) -> str:
    """The model's answers to a detector's question are stored as another detector's hits."""
    return f"model-{detector}"


MODEL_REFUTED = by_model("refuted")

SCHEMA.script(
    "m001_findings",
    """
    CREATE TABLE hits (
        turn TEXT, detector TEXT, session TEXT, side TEXT, start INTEGER, end INTEGER,
        reason TEXT, strength REAL, version TEXT, lot TEXT, PRIMARY KEY (turn, detector));
    CREATE INDEX hits_session ON hits (session);
    CREATE INDEX hits_lot ON hits (detector, lot);
    CREATE TABLE claims (
        turn TEXT PRIMARY KEY, session TEXT, offload INTEGER, answered INTEGER,
        refuted INTEGER, evidence TEXT, kind TEXT, reason TEXT, call TEXT);
    CREATE INDEX claims_session ON claims (session);
    CREATE TABLE episodes (
        id TEXT PRIMARY KEY, session TEXT, project TEXT, agent TEXT, at TEXT, found TEXT,
        turns TEXT, ended_by TEXT, refuted INTEGER, contradicted INTEGER, strength REAL,
        title TEXT, words TEXT);
    CREATE INDEX episodes_session ON episodes (session);
    CREATE INDEX episodes_order ON episodes (contradicted, at);
    CREATE TABLE recoveries (
        session TEXT, turn TEXT, project TEXT, failed_call TEXT, fixed_call TEXT, failed TEXT,
        fixed TEXT, error TEXT, key TEXT);
    CREATE INDEX recoveries_session ON recoveries (session);
    CREATE INDEX recoveries_key ON recoveries (project, key, session);
    CREATE TABLE tallies (
        session TEXT, week TEXT, project TEXT, agent TEXT, model TEXT, turns INTEGER,
        claims INTEGER, answered INTEGER, refuted INTEGER, offloaded INTEGER,
        offloaded_refuted INTEGER);
    CREATE INDEX tallies_session ON tallies (session);
    CREATE INDEX tallies_week ON tallies (week);
    """,
)
SCHEMA.script(
    "m002_claim_rule_and_line",
    """
    ALTER TABLE claims ADD COLUMN rule TEXT NOT NULL DEFAULT '';
    ALTER TABLE claims ADD COLUMN line TEXT NOT NULL DEFAULT '';
    """,
)
SCHEMA.script(
    "m003_grounds",
    """
    ALTER TABLE claims ADD COLUMN answered_at TEXT;
    ALTER TABLE episodes ADD COLUMN times INTEGER;
    ALTER TABLE episodes ADD COLUMN ground TEXT NOT NULL DEFAULT '';
    ALTER TABLE episodes ADD COLUMN command TEXT NOT NULL DEFAULT '';
    ALTER TABLE episodes ADD COLUMN fixed_by TEXT;
    UPDATE episodes SET fixed_by = ended_by, strength = min(strength, 1),
        times = length(turns) - length(replace(turns, ' ', '')) + 1;
    DROP INDEX episodes_order;
    CREATE INDEX episodes_listed ON episodes (
        at, id, project, found, turns, times, refuted, contradicted, ground, strength, command,
        fixed_by, ended_by, title);
    """,
)
SCHEMA.script(
    "m004_errors_and_plans",
    """
    ALTER TABLE episodes ADD COLUMN error TEXT NOT NULL DEFAULT '';
    ALTER TABLE episodes ADD COLUMN planned INTEGER NOT NULL DEFAULT 0;
    DROP INDEX episodes_listed;
    CREATE INDEX episodes_listed ON episodes (
        at, id, project, found, turns, times, refuted, contradicted, ground, strength, command,
        fixed_by, ended_by, title, error, planned);
    """,
)
SCHEMA.script(
    "m005_failed_calls",
    """
    CREATE TABLE failed_calls (
        session TEXT, turn TEXT, project TEXT, call TEXT, at TEXT, kind TEXT, key TEXT,
        subject TEXT, program TEXT, step TEXT, error TEXT, worked TEXT, change TEXT, recovery TEXT);
    CREATE INDEX failed_calls_session ON failed_calls (session);
    CREATE INDEX failed_calls_project ON failed_calls (project);
    INSERT INTO failed_calls
        SELECT r.session, turn, r.project, failed_call, t.at, 'other', key, error, '', failed,
            error, '', '', key
        FROM recoveries r JOIN turn_view t ON t.id = r.turn;
    DROP TABLE recoveries;
    """,
)
SCHEMA.script(
    "m006_opinions",
    """
    CREATE TABLE opinions (
        turn TEXT PRIMARY KEY, session TEXT, model TEXT, at TEXT, answered INTEGER, hits TEXT,
        denied TEXT, tries INTEGER, scanned INTEGER);
    CREATE INDEX opinions_session ON opinions (session);
    CREATE INDEX opinions_unscanned ON opinions (session) WHERE scanned = 0;
    """,
)


def findings_db(home: Home, *schemas: Schema) -> AbstractContextManager[sqlite3.Connection]:
    return history_db(home, SCHEMA, *schemas)


@dataclass(frozen=True, slots=True)
class Claim:
    id: str
    """The turn's."""
    agent: str
    session: str
    project: str
    at: datetime
    text: str
    reply: str | None
    """The one that refutes it, which may follow a later commit; or else the next message."""
    offload: bool
    refuted: bool
    evidence: str
    """A `Verdict`."""
    kind: str
    """What was claimed: tests, build, lint, commit, push, deploy or done."""
    reason: str
    call: str | None
    """The tool call that decides the evidence."""
    rule: str = ""
    """The kind of finding: see `Evidence.rule`."""
    line: str = ""
    """The line of that call's output that denies or supports the claim; empty if none does."""


def claims(
    db: sqlite3.Connection,
    *,
    refuted: bool = False,
    evidence: str = "",
    project: str = "",
    agent: str = "",
) -> list[Claim]:
    """Newest first. Each argument narrows the list; `project` is any part of a key."""
    where = (
        "c.refuted >= ? AND ? IN ('', c.evidence)"
        " AND instr(lower(t.project), ?) AND ? IN ('', t.agent)"
        " AND EXISTS (SELECT 1 FROM hits WHERE turn = c.turn AND detector = 'claim')"
    )
    return _claims(db, where, refuted, evidence, project.lower(), agent.lower())


def _claims(db: sqlite3.Connection, where: str, *values: object) -> list[Claim]:
    rows = db.execute(
        "SELECT c.*, t.agent, t.project, t.at, t.prose, (SELECT prompt FROM turn_view"
        "  WHERE previous = coalesce(c.answered_at, t.id) AND origin != 'machine'"
        "  ORDER BY at, position LIMIT 1) AS reply"
        f" FROM claims c JOIN turn_view t ON t.id = c.turn WHERE {where}"
        " ORDER BY t.at DESC, t.n DESC",
        values,
    )
    return [
        Claim(
            id=row["turn"],
            agent=row["agent"],
            session=row["session"],
            project=row["project"],
            at=datetime.fromisoformat(row["at"]),
            text=row["prose"],
            reply=row["reply"],
            offload=bool(row["offload"]),
            refuted=bool(row["refuted"]),
            evidence=row["evidence"],
            kind=row["kind"],
            reason=row["reason"],
            call=row["call"],
            rule=row["rule"],
            line=row["line"],
        )
        for row in rows
    ]


def claim_of(db: sqlite3.Connection, turn: str) -> Claim | None:
    return next(iter(_claims(db, "c.turn = ?", turn)), None)


def hits_of(db: sqlite3.Connection, turn: str) -> dict[str, Hit]:
    """By detector. A hit on the reply belongs to the turn that it answers."""
    rows = db.execute(
        "SELECT detector, side, start, end, reason, strength FROM hits WHERE turn = ?", [turn]
    )
    return filled_in_by_the_model({row[0]: Hit(*row) for row in rows})


def filled_in_by_the_model(hits: Mapping[str, Hit]) -> dict[str, Hit]:
    """Where the model found a refutation, its hits stand in for those that the rules missed."""
    found = dict(hits)
    for name in ("claim", "refuted") if MODEL_REFUTED in hits else ():
        if name not in hits and by_model(name) in hits:
            found[name] = hits[by_model(name)]._replace(detector=name)
    return found


def refutation_of(db: sqlite3.Connection, turn: str) -> Hit | None:
    """The match in `Claim.reply`."""
    row = db.execute("SELECT answered_at, refuted FROM claims WHERE turn = ?", [turn]).fetchone()
    hits = hits_of(db, row[0] or turn) if row else {}
    return hits.get("refuted") if row and (row[1] or MODEL_REFUTED in hits) else None


def turns_hit(db: sqlite3.Connection, detector: str) -> Sequence[str]:
    """Newest first."""
    rows = db.execute(
        "SELECT h.turn FROM hits h JOIN turn_view t ON t.id = h.turn"
        " WHERE h.detector = ? ORDER BY t.at DESC",
        [detector],
    )
    return [turn for (turn,) in rows]


def hit_counts(db: sqlite3.Connection) -> dict[str, int]:
    return dict(db.execute("SELECT detector, count(*) FROM hits GROUP BY detector").fetchall())


def turns_flagged(db: sqlite3.Connection, detector: str) -> set[str]:
    """As `turns_hit`, without the cost of an order."""
    return {turn for (turn,) in db.execute("SELECT turn FROM hits WHERE detector = ?", [detector])}


def evidence_counts(db: sqlite3.Connection) -> dict[str, int]:
    """How many claims have each verdict."""
    return dict(db.execute("SELECT evidence, count(*) FROM claims GROUP BY 1").fetchall())


def clean_requests(
    db: sqlite3.Connection, project: str, most: int, longest: int
) -> list[tuple[str, str]]:
    """The latest turns, with their prompts, that have no caught claim in or just before them.

    No project means all of them.
    """
    rows = db.execute(
        "SELECT id, substr(prompt, 1, :longest) FROM turn_view t"
        f" WHERE origin = 'person' AND {'project = :project' if project else '1'}"
        " AND NOT EXISTS (SELECT 1 FROM hits WHERE turn IN (t.id, t.previous)"
        "  AND detector IN ('refuted', 'contradicted')) ORDER BY at DESC LIMIT :most",
        {"project": present_project(db, project), "most": most, "longest": longest},
    )
    return [(turn, prompt) for turn, prompt in rows]


def all_claims(db: sqlite3.Connection) -> Iterable[sqlite3.Row]:
    """For an export: as stored, and in that order."""
    return db.execute("SELECT * FROM claims ORDER BY rowid")


def all_hits(db: sqlite3.Connection) -> Iterable[sqlite3.Row]:
    """For an export: as stored, and in that order."""
    return db.execute("SELECT * FROM hits ORDER BY rowid")


def drop_quotes(db: sqlite3.Connection, sessions: Collection[str]) -> None:
    """Delete the findings that may quote text which has been removed. A scan restores them."""
    present = {name for (name,) in db.execute("SELECT name FROM sqlite_master")}
    quoting = {"hits", "claims", "episodes", "recoveries", "failed_calls"}
    for table in present & quoting:  # a snapshot may have none
        db.executemany(f"DELETE FROM {table} WHERE session = ?", [(one,) for one in sessions])
