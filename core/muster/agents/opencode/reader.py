"""OpenCode's `opencode.db`.

Version 2 copies the sessions of version 1 into tables of its own, and either version may then go on
with one. So both sets of tables are read, and merged by message id.
"""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from muster.agents.opencode.messages import SessionMessage, in_time_order, session_message, tell
from muster.logs.fields import table, tables, text
from muster.logs.log import Log, UnreadableLog
from muster.logs.reader import LogReader
from muster.logs.salvage import Record
from muster.logs.sqlite_log import SQLITE_START, opened
from muster.logs.transcript import Transcript

if TYPE_CHECKING:
    import sqlite3

_MESSAGES = (
    "SELECT id, time_created, data FROM message WHERE session_id = ? ORDER BY time_created, id"
)
_PARTS = "SELECT id, data FROM part WHERE message_id = ? ORDER BY id"
_MESSAGES_2 = (
    "SELECT id, type, time_created, data FROM session_message WHERE session_id = ? ORDER BY seq"
)


def recognises(head: bytes) -> bool:
    return head.startswith(SQLITE_START) and b"time_compacting" in head


def read(talk: Transcript) -> None:
    """Every conversation, or only `talk.session` if that is set."""
    with opened(talk.log.path) as db:
        sessions = _Sessions(db, talk.log)
        roots = [talk.session] if talk.session else sessions.roots()
        size = talk.log.path.stat().st_size
        for done, root in enumerate(roots, 1):
            folder, talk.began = sessions.starts.get(root, ("", None))
            tell(talk, root, folder, in_time_order(*sessions.family(root)))
            talk.log.on_progress(size * done // len(roots))


def holds(path: Path, session: str) -> bool:
    try:
        with opened(path) as db:
            return session in _Sessions(db, Log(path)).starts
    except UnreadableLog:
        return False


class _Sessions:
    def __init__(self, db: "sqlite3.Connection", log: Log) -> None:
        self.db, self.log = db, log
        names = {name for (name,) in db.execute("SELECT name FROM sqlite_master")}
        self.tables = [name for name in ("session", "session_v2") if name in names]
        if names and not self.tables:
            raise UnreadableLog("the database has no table of sessions")
        self.starts: dict[str, tuple[str, object]] = {}
        """Each session's folder, and when it was made."""
        self.children: dict[str, list[str]] = defaultdict(list)
        for name in self.tables:
            query = f"SELECT id, parent_id, directory, time_created FROM {name} ORDER BY 4, 1"
            for session, parent, folder, made in db.execute(query):
                if text(session) and session not in self.starts:
                    self.starts[session] = text(folder), made
                    self.children[text(parent)].append(session)

    def roots(self) -> list[str]:
        return self.children[""]

    def family(self, root: str) -> Iterator[Iterator[SessionMessage]]:
        """The messages of a session, and of each subagent under it."""
        sessions = [root]
        for session in sessions:
            sessions += (child for child in self.children[session] if child != root)
            yield self._messages(session, "" if session == root else session)

    def _messages(self, session: str, subagent: str) -> Iterator[SessionMessage]:
        old: list[tuple[object, ...]] = []
        if "session" in self.tables:
            old = self.db.execute(_MESSAGES, [session]).fetchall()
        new = self._version_2(session, {row[0] for row in old})
        for message in in_time_order((self._version_1(*row) for row in old), new):
            if not subagent or message.role == "assistant":
                yield message._replace(subagent=subagent)

    def _version_1(self, key: object, created: object, stored: object) -> SessionMessage:
        data = self._record(key, stored)
        parts = [self._record(*row) for row in self.db.execute(_PARTS, [key])]
        return session_message(text(key), text(data.get("role")), data, parts, created)

    def _version_2(self, session: str, copied: set[object]) -> Iterator[SessionMessage]:
        if "session_v2" not in self.tables:
            return
        for key, role, created, stored in self.db.execute(_MESSAGES_2, [session]):
            if key not in copied:
                data = self._record(key, stored)
                said = [{"type": "text", "text": data.get("text")}, *tables(data.get("files"))]
                parts = tables(data.get("content")) if role == "assistant" else said
                yield session_message(text(key), text(role), data, parts, created)

    def _record(self, key: object, stored: object) -> Record:
        if not (record := table(stored)) and stored != "{}":
            self.log.line = 0
            self.log.skip(f"the row {text(key)[:60]} is not valid JSON")
        return record


READER = LogReader(
    read, named=r"(?<!/kilo)/opencode[^/]*\.db$", knows_file=recognises, suffixes=(".db",)
)
