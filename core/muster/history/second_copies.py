"""An export that names no session, of a conversation that is also stored under its own id."""

import sqlite3
from collections.abc import Mapping
from datetime import datetime, timedelta

from muster.history import replaced_turns, saving, store
from muster.logs.transcript import digest

_SAME_TIME = timedelta(minutes=2)
"""An export gives its times to the minute."""

# A reader names such a session after itself.
_UNNAMED = "SELECT session FROM sessions WHERE lossy AND session GLOB agent || '-*'"
_OPENINGS = """
    SELECT t.session, t.prompt, t.prose, t.at FROM sessions s JOIN turns t ON t.n = (
        SELECT n FROM turns WHERE session = s.session AND origin = 'person' ORDER BY position)
    ORDER BY t.at
"""


def find(db: sqlite3.Connection) -> dict[str, str]:
    """The session that each repeats: it opens alike, and has most of the export's prompts."""
    if not (unnamed := {session for (session,) in db.execute(_UNNAMED)}):
        return {}
    by_prompt: dict[str, list[sqlite3.Row]] = {}
    for opening in db.execute(_OPENINGS):
        by_prompt.setdefault(_squeezed(opening["prompt"]), []).append(opening)
    return {
        export["session"]: own["session"]
        for alike in by_prompt.values()
        for export in alike
        if export["session"] in unnamed
        for own in alike
        if own["session"] not in unnamed and _repeats(db, export, own)
    }


def give_way(db: sqlite3.Connection, repeated: Mapping[str, str]) -> None:
    """Its turns become stand-ins, which pass on their labels, and it is not stored again."""
    for export, own in repeated.items():
        replaced_turns.set_aside(db, export)
        db.execute("UPDATE stand_ins SET session = ? WHERE session = ?", [own, export])
        store.remember(db, f"repeat {digest(export)}", "yes")
    saving.remove_sessions(db, repeated)
    saving.mark_changed(db, set(repeated.values()))


def _repeats(db: sqlite3.Connection, export: sqlite3.Row, own: sqlite3.Row) -> bool:
    apart = abs(datetime.fromisoformat(export["at"]) - datetime.fromisoformat(own["at"]))
    # Older exports give local time with no zone, and run earlier words into the closing ones.
    answer = _squeezed(own["prose"])
    if apart > _SAME_TIME and not (len(answer) > 40 and answer in _squeezed(export["prose"])):
        return False
    query = "SELECT prompt FROM turns WHERE session = ? AND origin = 'person'"
    exported, stored = (
        {_squeezed(prompt) for (prompt,) in db.execute(query, [one["session"]])}
        for one in (export, own)
    )
    return len(exported & stored) * 2 > len(exported)


def _squeezed(words: str) -> str:
    return "".join(words.split())
