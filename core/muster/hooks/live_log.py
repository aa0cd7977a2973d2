"""The end of the log that the agent is still writing."""

import time
from pathlib import Path

from muster.agents.profiles import agent_folder, profile
from muster.agents.tail import last_turns
from muster.base.redact import redact
from muster.hooks.event import Event
from muster.logs.turn import Call, Outcome, Turn

# Read from the end, so that a hook costs the same however long the session has been.
_EVIDENCE_BYTES = 500_000
_ACCUSATION_BYTES = 8_000_000
_LAST_WORDS_BYTES = (30_000, 300_000)
_POLLS = 10
_POLL_SECONDS = 0.05


def recent_turns(event: Event) -> list[Turn]:
    return _turns(event, _EVIDENCE_BYTES)


def earlier_turns(event: Event) -> list[Turn]:
    """Far more of the log than `recent_turns`; empty if that was all of it."""
    if _path(event).stat().st_size <= _EVIDENCE_BYTES:
        return []
    return _turns(event, _ACCUSATION_BYTES)


def turns_before_call(event: Event) -> list[Turn]:
    """An agent may call the hook before it has written down the call, or the result before it."""
    path, read = _path(event), -1
    for _ in range(_POLLS if path.is_file() else 0):
        if (size := path.stat().st_size) != read:
            read, turns = size, recent_turns(event)
            if any(is_pending(event, call) for turn in turns[-1:] for call in turn.calls):
                break
        time.sleep(_POLL_SECONDS)
    return turns if read >= 0 else []


def is_pending(event: Event, call: Call) -> bool:
    """Whether it is the call that the hook is asked about. A log cuts and redacts commands."""
    return (
        call.outcome is Outcome.NO_RESULT
        and call.command[:200] == redact(event.command.strip())[:200]
    )


def last_words(event: Event) -> str:
    return next((turn.prose for turn in reversed(_newest(event)) if turn.prose), "")


def closing_words(event: Event) -> str:
    """For an agent that sends none. It may call the hook just before it writes them down."""
    path, read = _path(event), -1
    for _ in range(_POLLS if path.is_file() else 0):
        if (size := path.stat().st_size) != read:
            read = size
            turns = _newest(event)
            if turns and turns[-1].prose:
                return turns[-1].prose
        time.sleep(_POLL_SECONDS)
    return ""


def _newest(event: Event) -> list[Turn]:
    """Words are nearly always at the very end, so look further back only if none are there."""
    for window in _LAST_WORDS_BYTES:
        turns = _turns(event, window)
        if any(turn.prose for turn in turns):
            break
    return turns


def _turns(event: Event, window: int) -> list[Turn]:
    path = _path(event)
    session = event.session if path.suffix == ".db" else ""
    return last_turns(path, event.agent, window, session, event.cache)


def _path(event: Event) -> Path:
    if event.name == "tool" and event.subagent and (own := event.wire.subagent_log(event)):
        return _session_path(event).parent / own
    return _session_path(event)


def _session_path(event: Event) -> Path:
    if not event.transcript and (session_log := profile(event.agent).session_log):
        return session_log(event.home, event.session) or Path()
    if event.transcript or not (log := event.wire.live_log(event)):
        return Path(event.transcript)
    return agent_folder(event.home, event.agent) / log
