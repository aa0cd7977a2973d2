"""Copilot CLI's `session-store.db`: prompts and answers only, and not all of those.

It stands in for sessions that have no `events.jsonl`.
"""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from muster.logs.fields import text
from muster.logs.log import Log, UnreadableLog
from muster.logs.reader import LogReader
from muster.logs.salvage import decoded
from muster.logs.transcript import Transcript

_TURNS = """
    SELECT t.session_id, s.cwd, s.repository, t.user_message, t.assistant_response, t.timestamp
    FROM turns t LEFT JOIN sessions s ON s.id = t.session_id ORDER BY t.session_id, t.turn_index
"""


def recognises(head: bytes) -> bool:
    return head.startswith(b"SQLite format 3\0") and b"assistant_response" in head


def read(talk: Transcript) -> None:
    import sqlite3

    talk.lossy = True
    seen: Counter[tuple[str, str]] = Counter()
    try:
        with (
            _address(talk.log.path) as uri,
            closing(sqlite3.connect(uri, timeout=10, uri=True)) as db,
        ):
            db.text_factory = decoded
            for row in db.execute(_TURNS):
                _turn(talk, seen, *map(text, row))
    except sqlite3.DatabaseError as error:
        raise UnreadableLog(f"the database cannot be read ({error})") from None


@contextmanager
def _address(store: Path) -> Iterator[str]:
    """A way to read all of it that creates no file beside it, as SQLite otherwise would."""
    import shutil
    import tempfile

    if not Path(f"{store}-wal").exists():
        yield f"{store.absolute().as_uri()}?immutable=1"
    elif Path(f"{store}-shm").exists():
        yield f"{store.absolute().as_uri()}?mode=ro"
    else:
        with tempfile.TemporaryDirectory(prefix="muster-") as private:
            for suffix in ("", "-wal"):
                shutil.copyfile(f"{store}{suffix}", Path(private, f"store{suffix}"))
            yield Path(private, "store").as_uri()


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
    with suppress(OSError, ValueError, UnreadableLog):
        workspace = session_folder / "workspace.yaml"
        if workspace.is_file() and (line := re.search(r"(?m)^cwd: (.+)", Log(workspace).text())):
            return line[1].strip().strip("'\"").replace("\\\\", "\\")
    return ""


READER = LogReader(
    read, named=r"/session-store\.db$", knows_file=recognises, suffixes=(".db",), stands_in=True
)
