"""Copilot CLI's `session-store.db`: prompts and answers only, and not all of those.

It stands in for sessions that have no `events.jsonl`.
"""

import re
from collections import Counter
from contextlib import closing, suppress
from pathlib import Path

from muster.history.log import Log, Unreadable
from muster.history.readers.fields import text
from muster.history.salvage import decoded
from muster.history.transcript import Transcript

NAMED = r"/session-store\.db$"

_TURNS = """
    SELECT t.session_id, s.cwd, s.repository, t.user_message, t.assistant_response, t.timestamp
    FROM turns t LEFT JOIN sessions s ON s.id = t.session_id ORDER BY t.session_id, t.turn_index
"""


def recognises(head: bytes) -> bool:
    return head.startswith(b"SQLite format 3\0") and b"assistant_response" in head


def read(talk: Transcript) -> None:
    import shutil
    import sqlite3
    import tempfile

    path, talk.lossy = talk.log.path, True
    # SQLite would write beside a database that it opens in WAL mode, even to read it.
    with tempfile.TemporaryDirectory(prefix="muster-") as private:
        copy = Path(private, "store.db")
        shutil.copyfile(path, copy)
        with suppress(FileNotFoundError):
            shutil.copyfile(f"{path}-wal", f"{copy}-wal")
        try:
            with closing(sqlite3.connect(copy)) as db:
                db.text_factory = decoded
                seen: Counter[tuple[str, str]] = Counter()
                for row in db.execute(_TURNS):
                    _turn(talk, seen, *map(text, row))
        except sqlite3.DatabaseError as error:
            raise Unreadable(f"the database cannot be read ({error})") from None


def _turn(talk: Transcript, seen: Counter[tuple[str, str]], *row: str) -> None:
    session, folder, repository, prompt, answer, talk.time = row
    if session != talk.session:
        seen.clear()
        state = talk.log.path.with_name("session-state") / Path(session).name
        talk.begin_session(session, folder or workspace_folder(state) or repository)
    if prompt.strip():
        # `turn_index` shifts when the client loses a turn, so the words are the id.
        seen[session, prompt] += 1
        talk.ask(f"{session} {seen[session, prompt]} {prompt}", prompt)
    talk.say(answer)


def workspace_folder(session_folder: Path) -> str:
    """Some releases leave the folder out of both logs."""
    with suppress(OSError, ValueError, Unreadable):
        workspace = session_folder / "workspace.yaml"
        if workspace.is_file() and (line := re.search(r"(?m)^cwd: (.+)", Log(workspace).text())):
            return line[1].strip().strip("'\"").replace("\\\\", "\\")
    return ""
