"""The end of the log that the agent is still writing."""

import time
from pathlib import Path

from muster.history.agents import agent_folder
from muster.history.tail import last_turns
from muster.history.turn import Turn
from muster.hooks.event import Event

# Read from the end, so that a hook costs the same however long the session has been.
_EVIDENCE_BYTES = 600_000
_LAST_WORDS_BYTES = (30_000, 300_000)
_POLLS = 10
_POLL_SECONDS = 0.05


def recent_turns(event: Event) -> list[Turn]:
    return last_turns(_path(event), event.agent, _EVIDENCE_BYTES)


def last_words(event: Event) -> str:
    """They are nearly always at the very end, so look there first."""
    for window in _LAST_WORDS_BYTES:
        turns = last_turns(_path(event), event.agent, window)
        if said := [turn.prose for turn in turns if turn.prose]:
            return said[-1]
    return ""


def closed_turns(event: Event) -> list[Turn]:
    """Copilot sends no closing words, and calls the hook just before it writes them down."""
    path, read = _path(event), -1
    for _ in range(_POLLS if path.is_file() else 0):
        if (size := path.stat().st_size) != read:
            turns, read = recent_turns(event), size
            if turns and turns[-1].prose:
                return turns
        time.sleep(_POLL_SECONDS)
    return []


def _path(event: Event) -> Path:
    if event.transcript or event.agent != "copilot":
        return Path(event.transcript)
    session = Path(event.session).name  # Copilot names its log only at stop
    return agent_folder(event.home, "copilot") / "session-state" / session / "events.jsonl"
