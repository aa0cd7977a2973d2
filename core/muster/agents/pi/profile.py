"""Where Pi keeps things."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from muster.agents.spec import Profile
from muster.base.home import Home


def folder(home: Home) -> Path:
    return home.expand(home.env.get("PI_CODING_AGENT_DIR") or ".pi/agent")


def _sessions(home: Home) -> Iterator[Path]:
    """The usual folder too, for the sessions from before another was chosen."""
    import json

    yield folder(home) / "sessions"
    chosen = [home.env.get("PI_CODING_AGENT_SESSION_DIR")]
    with suppress(OSError, ValueError, AttributeError, RecursionError):
        chosen.append(json.loads((folder(home) / "settings.json").read_bytes()).get("sessionDir"))
    for place in chosen:
        # A relative one is a different folder in each project.
        if isinstance(place, str) and (place.startswith("~/") or Path(place).is_absolute()):
            yield home.expand(place)


def _session_log(home: Home, session: str) -> Path | None:
    logs = (log for place in _sessions(home) for log in place.rglob("*.jsonl"))
    return next((log for log in logs if log.stem.endswith(f"_{session}")), None)


PROFILE = Profile(
    title="Pi",
    folder=folder,
    variables=("PI_CODING_AGENT_DIR", "PI_CODING_AGENT_SESSION_DIR"),
    logs=_sessions,
    session_log=_session_log,
)
