"""Writing turns and calls. Saving the same batch twice changes nothing."""

import sqlite3
from collections.abc import Collection, Iterable
from operator import attrgetter

from muster.base.words import fts_text
from muster.history import divided_turns, forks, replaced_turns, store
from muster.history.projects import Projects
from muster.logs.open_turns import Batch, DraftTurn
from muster.logs.transcript import digest
from muster.logs.turn import Action, Assertions, Origin, Outcome

_CALL_COLUMNS = (
    *("id", "ref", "turn", "session", "subagent", "at", "tool", "action", "shell", "folder"),
    *("paths", "command", "outcome", "exit_code", "output", "cut", "remark", "assertions"),
    "cosmetic",
)
_call_row = attrgetter(*_CALL_COLUMNS)
# Without these, sqlite3 gets to the same result by way of a failed look-up for every value.
sqlite3.register_adapter(Action, str)
sqlite3.register_adapter(Outcome, str)
sqlite3.register_adapter(Assertions, lambda counts: " ".join(map(str, counts)))

# A log that was cut short, or a fork's copy, never takes back an outcome that is known.
_SAVE_CALL = f"""
    INSERT INTO calls ({", ".join(_CALL_COLUMNS)}) VALUES ({", ".join("?" * len(_CALL_COLUMNS))})
    ON CONFLICT (id) DO UPDATE SET
        (ref, tool, action, shell, folder, paths, command, outcome, exit_code, output, cut) = (
            excluded.ref, excluded.tool, excluded.action, excluded.shell, excluded.folder,
            excluded.paths, excluded.command, excluded.outcome, excluded.exit_code,
            excluded.output, excluded.cut),
        at = min(at, excluded.at),
        remark = iif(length(excluded.remark) < length(remark), remark, excluded.remark),
        (assertions, cosmetic) = (excluded.assertions, excluded.cosmetic)
    WHERE outcome IN ('no result', excluded.outcome)
        OR excluded.outcome NOT IN ('no result', 'background')
"""
_ADD_TURN = """
    INSERT INTO turns (id, agent, session, origin, at, ended, previous, project, folder, model,
        prompt, prose, ordinal, part_of, position)
    VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12, ?13, ?14,
        coalesce((SELECT max(position) FROM turns WHERE session = ?3), 0) + 1)
"""
_STARTS_LATER = "SELECT min(at) > ? FROM turns WHERE session = ?"
# A subagent's own file does not say which turn it served, so its calls go by their time.
_ADOPT_CALLS = """
    UPDATE calls SET turn = coalesce(
        (SELECT id FROM turns t WHERE t.session = calls.session AND t.at <= calls.at
            ORDER BY position DESC),
        (SELECT id FROM turns t WHERE t.session = calls.session ORDER BY position))
    WHERE turn IS NULL AND session = ? RETURNING turn
"""
_WITH_CALLS_TO_ADOPT = """
    SELECT DISTINCT session FROM calls c
    WHERE turn IS NULL AND EXISTS (SELECT 1 FROM turns WHERE session = c.session)
"""
_SEARCHED_CALLS = """
    SELECT group_concat(
        substr(command, 1, 300) || iif(outcome = 'failed', ' ' || substr(output, -300), '')
        || iif(action = 'edit', ' ' || paths, ''), ' ')
    FROM calls WHERE turn = ? AND action IN ('run', 'edit')
"""


class Saver:
    """Call `save` and then `finish` inside one transaction."""

    def __init__(
        self, db: sqlite3.Connection, projects: Projects, forgotten: Collection[str]
    ) -> None:
        self._db, self._projects = db, projects
        self._forgotten = forgotten
        """Ids of sessions, and of their turns, which a fork would otherwise bring back."""
        self._sessions: set[str] = set()
        self._turns: set[str] = set()
        self._out_of_order: set[str] = set()
        """Sessions with several logs, of which a later one was read first."""

    def save(self, batch: Batch) -> None:
        starts: dict[str, str] = {}
        for draft in batch.drafts():
            starts.setdefault(draft.session, draft.folder)
        wanted = {
            session: start
            for session, folder in starts.items()
            if (start := self._admit(session, folder, batch)) is not None
        }
        for turn in batch.turns:
            if turn.session in wanted and (turn.rest or turn).id not in self._forgotten:
                self._save_turn(turn, batch, wanted[turn.session])
        calls = [call for call in batch.calls if call.session in wanted]
        calls = [call for call in calls if call.whole_turn not in self._forgotten]
        self._db.executemany(_SAVE_CALL, map(_call_row, calls))
        # Where a log's times are coarse, they cannot tell which part of a turn made a call.
        early = {turn.id for turn in batch.turns if turn.rest}
        moved = [(call.turn, call.id) for call in calls if call.turn in early]
        self._db.executemany("UPDATE calls SET turn = ? WHERE id = ?", moved)
        credentials = [pair for pair in batch.credentials if pair[0] in wanted]
        self._db.executemany("INSERT OR IGNORE INTO credentials VALUES (?, ?)", credentials)
        self._sessions.update(wanted)
        self._turns.update(call.turn for call in calls if call.turn)

    def finish(self, *, logs_are_whole: bool) -> None:
        db = self._db
        for session in self._out_of_order & self._sessions:
            put_in_order(db, session)
        self._sessions |= forks.settle(db, self._sessions, self._projects.key)
        if logs_are_whole:  # or the turn that a subagent served might be still to come
            for (session,) in db.execute(_WITH_CALLS_TO_ADOPT).fetchall():
                self._sessions.add(session)
                self._turns.update(turn for (turn,) in db.execute(_ADOPT_CALLS, [session]))
        index_turns(db, self._turns)
        mark_changed(db, self._sessions)
        self._sessions, self._turns = set(), set()

    def _admit(self, session: str, folder: str, batch: Batch) -> str | None:
        """The folder in which the session started, or None when it is not to be stored."""
        if session in self._forgotten or is_withheld(self._db, session):
            return None
        if batch.lossy and store.recall(self._db, f"repeat {digest(session)}"):
            return None
        query = "SELECT folder, lossy FROM sessions WHERE session = ?"
        # Of several logs of one session, a full one wins, and then the highest rank.
        rank_name, stored_rank = f"rank {digest(session)}", 0
        if stored := self._db.execute(query, [session]).fetchone():
            stored_rank = int(store.recall(self._db, rank_name) or 0)
            held, offered = (not stored["lossy"], stored_rank), (not batch.lossy, batch.rank)
            if offered < held:
                return None
            if offered == held or not batch.turns:
                folder = stored["folder"]
            else:
                make_way(self._db, session)
        self._projects.look_at(folder, batch.remote)
        if self._projects.excluded(folder):
            withhold(self._db, session)
            return None
        if batch.turns and batch.rank != stored_rank:
            store.remember(self._db, rank_name, batch.rank)
        self._projects.note_remote(session, batch.remote)
        forks.note_start(self._db, session, folder, batch)
        return folder

    def _save_turn(self, turn: DraftTurn, batch: Batch, start: str) -> None:
        db = self._db
        if turn.rest and (holder := divided_turns.split_off(db, turn, turn.rest)):
            self._sessions.add(holder)
        if turn.origin is Origin.MACHINE and not turn.prompt:
            if holder := divided_turns.disown(db, turn.id):
                self._sessions.add(holder)
                self._turns.add(turn.id)
            if turn.idle:
                return
        stored = db.execute("SELECT session, ended FROM turns WHERE id = ?", [turn.id]).fetchone()
        if stored is None:
            self._add_turn(turn, batch, start)
        elif stored["session"] != turn.session:
            forks.save_copy(db, turn)
            self._sessions.add(stored["session"])
        elif turn.ended >= stored["ended"]:
            db.execute(
                "UPDATE turns SET (origin, prompt, prose, ended, model) = (?, ?, ?, ?, ?)"
                " WHERE id = ?",
                [turn.origin, turn.prompt, turn.prose, turn.ended, turn.model, turn.id],
            )
        self._turns.add(turn.id)

    def _add_turn(self, turn: DraftTurn, batch: Batch, start: str) -> None:
        db, previous, project = self._db, turn.previous, self._projects.key(start)
        forks.note_branch(db, turn)
        if source := db.execute("SELECT session FROM turns WHERE id = ?", [previous]).fetchone():
            self._sessions.add(source[0])
        elif db.execute(_STARTS_LATER, [turn.at, turn.session]).fetchone()[0]:
            self._out_of_order.add(turn.session)
        db.execute(
            "INSERT OR IGNORE INTO sessions (session, agent, project, folder, lossy)"
            " VALUES (?, ?, ?, ?, ?)",
            [turn.session, batch.agent, project, start, batch.lossy],
        )
        row = (turn.id, batch.agent, turn.session, turn.origin, turn.at, turn.ended, previous)
        words = (turn.folder, turn.model, turn.prompt, turn.prose, turn.ordinal)
        db.execute(_ADD_TURN, (*row, project, *words, turn.rest and turn.rest.id))


def withhold(db: sqlite3.Connection, session: str) -> None:
    """Remembered, since the rest of the session may go on in a folder that is not excluded."""
    store.remember(db, f"withheld {digest(session)}", "yes")


def is_withheld(db: sqlite3.Connection, session: str) -> bool:
    """It began in an excluded project."""
    return store.recall(db, f"withheld {digest(session)}") is not None


def read_everything_again(db: sqlite3.Connection) -> None:
    db.execute("DELETE FROM logs")
    db.execute("DELETE FROM history_state WHERE name GLOB 'withheld *'")


def index_turns(db: sqlite3.Connection, turn_ids: Iterable[str]) -> None:
    query = f"SELECT n, prompt, prose, coalesce(({_SEARCHED_CALLS}), '') FROM turns WHERE id = ?"
    rows = [row for turn in turn_ids for row in db.execute(query, [turn, turn])]
    # In rising order: FTS5 writes a new segment whenever a rowid falls.
    db.executemany(
        "INSERT OR REPLACE INTO turns_fts (rowid, prompt, prose, calls) VALUES (?, ?, ?, ?)",
        sorted((n, *map(fts_text, texts)) for n, *texts in rows),
    )


def compact_index(db: sqlite3.Connection) -> None:
    """Until its segments are merged, the index only marks words as deleted."""
    db.execute("INSERT INTO turns_fts (turns_fts) VALUES ('optimize')")


def put_in_order(db: sqlite3.Connection, session: str) -> None:
    """Number its turns by their times, and start it where the first was."""
    query = "SELECT id, folder FROM turns WHERE session = ? ORDER BY at, position"
    if turns := db.execute(query, [session]).fetchall():
        places = [(place, turn) for place, (turn, _) in enumerate(turns, 1)]
        db.executemany("UPDATE turns SET position = ? WHERE id = ?", places)
        if folder := turns[0][1]:
            db.execute("UPDATE sessions SET folder = ? WHERE session = ?", [folder, session])


def mark_changed(db: sqlite3.Connection, sessions: Collection[str]) -> None:
    if not sessions:
        return
    store.remember(db, "revision", revision := store.revision(db) + 1)
    db.executemany(
        "UPDATE sessions SET revision = ?1, (started, ended) ="
        " (SELECT min(at), max(ended) FROM turns WHERE session = ?2) WHERE session = ?2",
        [(revision, session) for session in sessions],
    )


def make_way(db: sqlite3.Connection, session: str) -> None:
    """For a fuller log of the session. Its turns become stand-ins, which pass on their labels."""
    replaced_turns.set_aside(db, session)
    remove_sessions(db, [session], ["sessions", "turns", "calls"])


def remove_sessions(
    db: sqlite3.Connection, sessions: Collection[str], tables: Collection[str] = ()
) -> None:
    """From these tables, or else from every one with a `session` column, whoever owns it."""
    each = [(session,) for session in sessions]
    db.executemany(
        "DELETE FROM turns_fts WHERE rowid IN (SELECT n FROM turns WHERE session = ?)", each
    )
    for table in tables or tables_with(db, "session"):
        db.executemany(f'DELETE FROM "{table}" WHERE session = ?', each)


def tables_with(db: sqlite3.Connection, column: str) -> set[str]:
    rows = db.execute(
        "SELECT t.name FROM sqlite_master t, pragma_table_info(t.name) c"
        " WHERE t.type = 'table' AND c.name = ?",
        [column],
    )
    return {name for (name,) in rows}
