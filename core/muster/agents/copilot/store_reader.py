"""Copilot CLI's `session-store.db`: prompts and answers only, and not all of those.

It stands in for sessions that have no `events.jsonl`.
"""

import re
from collections import Counter
from contextlib import suppress
from pathlib import Path

from muster.logs.fields import text
from muster.logs.log import Log, UnreadableLog
from muster.logs.reader import LogReader
from muster.logs.sqlite_log import SQLITE_START, opened
from muster.logs.transcript import Transcript

_TURNS = """
    SELECT t.session_id, s.cwd, s.repository, t.user_message, t.assistant_response, t.timestamp
    FROM turns t LEFT JOIN sessions s ON s.id = t.session_id ORDER BY t.session_id, t.turn_index
"""


def recognises(head: bytes) -> bool:
    return head.startswith(SQLITE_START) and b"assistant_response" in head


def read(talk: Transcript) -> None:
    talk.lossy = True
    seen: Counter[tuple[str, str]] = Counter()
    with opened(talk.log.path) as db:
        for row in db.execute(_TURNS):
            _turn(talk, seen, *map(text, row))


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
