"""What an agent's `reader.py` offers, as its `READER`."""

from collections.abc import Callable
from typing import NamedTuple

from muster.logs.salvage import Record
from muster.logs.transcript import Transcript


class LogReader(NamedTuple):
    read: Callable[[Transcript], None]
    named: str
    """A pattern for the paths at which the agent writes these logs."""
    knows_file: Callable[[bytes], bool] = lambda head: False
    """Told by its first bytes. Asked of every reader before `knows_record` is of any."""
    knows_record: Callable[[Record], bool] = lambda record: False
    """Told by one of its first JSON records."""
    suffixes: tuple[str, ...] = (".jsonl",)
    """How the files' names end. No other file is opened."""
    skipped_folders: tuple[str, ...] = ()
    """Names of folders among its logs that hold none. They are entered nowhere."""
    resumes: bool = False
    """It can go on from a bookmark, where others read a changed log from its start."""
    stands_in: bool = False
    """Its log is a lesser copy, used only for sessions that no other reader has."""
