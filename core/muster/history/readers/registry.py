"""The readers, and which of them a file belongs to."""

import re
from collections.abc import Callable
from itertools import islice
from typing import NamedTuple

from muster.history.log import Log
from muster.history.readers import claude, codex, copilot, copilot_store, gemini, specstory
from muster.history.salvage import Record
from muster.history.transcript import Transcript

_RECORDS_TRIED = 50


class LogReader(NamedTuple):
    agent: str
    read: Callable[[Transcript], None]
    named: str
    """A pattern for the paths at which the agent writes these logs."""
    knows_file: Callable[[bytes], bool] = lambda head: False
    knows_record: Callable[[Record], bool] = lambda record: False
    resumes: bool = False
    """It can go on from a bookmark, where others read a changed log from its start."""
    stands_in: bool = False
    """Its log is a lesser copy, used only for sessions that no other reader has."""


READERS = {
    "claude": LogReader(
        "claude", claude.read, claude.NAMED, knows_record=claude.recognises, resumes=True
    ),
    "codex": LogReader(
        "codex", codex.read, codex.NAMED, knows_record=codex.recognises, resumes=True
    ),
    "copilot": LogReader(
        "copilot", copilot.read, copilot.NAMED, knows_record=copilot.recognises, resumes=True
    ),
    "copilot store": LogReader(
        "copilot", copilot_store.read, copilot_store.NAMED, copilot_store.recognises, stands_in=True
    ),
    "gemini": LogReader(
        "gemini", gemini.read, gemini.NAMED, gemini.recognises_document, gemini.recognises
    ),
    "specstory": LogReader(
        "specstory", specstory.read, specstory.NAMED, specstory.recognises, stands_in=True
    ),
}


def reader_of(log: Log, head: bytes) -> LogReader | None:
    """By content alone."""
    readers = READERS.values()
    if reader := next((reader for reader in readers if reader.knows_file(head)), None):
        return reader
    if b'{"' in head or head.lstrip().startswith(b"{"):
        for record in islice(log.records(), _RECORDS_TRIED):
            if reader := next((reader for reader in readers if reader.knows_record(record)), None):
                return reader
    return None


def reader_expected(log: Log) -> LogReader | None:
    """By name, for a file whose content no reader knows."""
    path = log.path.as_posix()
    return next((reader for reader in READERS.values() if re.search(reader.named, path)), None)
