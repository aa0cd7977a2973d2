"""Small JSON files in the data folder that say when something last happened.

Each has one writer, so none needs a lock. A missing or damaged one says that nothing happened.
"""

import json
from datetime import datetime
from pathlib import Path
from typing import Any

from muster.base import clock
from muster.base.change import write_atomically
from muster.base.home import Home, private_folder


def mark_file(home: Home, name: str) -> Path:
    return home.data / f"{name}.json"


def read_mark(home: Home, name: str) -> dict[str, Any]:
    return facts_in(mark_file(home, name))


def facts_in(path: Path) -> dict[str, Any]:
    try:
        facts = json.loads(path.read_bytes()) if path.is_file() else {}
    except (OSError, ValueError, RecursionError):
        return {}
    return facts if isinstance(facts, dict) else {}


def write_mark(home: Home, name: str, **facts: object) -> None:
    """Replace the mark with these facts and the time, as `at`."""
    text = json.dumps({"at": clock.stamp(), **facts}, indent=2, default=_stamp)
    private_folder(home.data)
    write_atomically(mark_file(home, name), f"{text}\n".encode(), private=True)


def marked_at(home: Home, name: str) -> datetime | None:
    return past_moment(read_mark(home, name).get("at"))


def past_moment(stored: object) -> datetime | None:
    """A time from the future counts for nothing."""
    at = moment(stored)
    return at if at and at <= clock.horizon() else None


def moment(stored: object) -> datetime | None:
    try:
        return datetime.fromisoformat(str(stored)).astimezone()
    except (ValueError, OverflowError):
        return None


def _stamp(value: object) -> str:
    return clock.stamp(value) if isinstance(value, datetime) else str(value)
