"""Reading one log into batches. It touches no database, so a worker process can do it."""

import json
from collections.abc import Callable
from hashlib import blake2b
from pathlib import Path
from typing import NamedTuple

from muster.agents.recognition import readers
from muster.logs.discovery import File
from muster.logs.log import Log, LogProblem, UnreadableLog
from muster.logs.open_turns import Batch, Bookmark
from muster.logs.transcript import Transcript

_LINES_OF_A_CONVERSATION = 20


class Place(NamedTuple):
    """Where an import left a log that may grow."""

    bookmark: str | None
    bytes_digest: str | None
    size: int


class LogTask(NamedTuple):
    file: File
    reader: int
    """Its place among `readers()`."""
    began: str
    """The first time in the log. The original of a fork is the older of the two."""
    left_at: Place | None
    cache: str


class Stretch(NamedTuple):
    batch: Batch
    bytes_read: int


class LogEnd(NamedTuple):
    file: File
    agent: str
    place: Place | None
    unreadable: str
    damaged: int
    problems: list[LogProblem]
    heard: bool | None
    """Whether it held a message; None when it is too short to need one."""


def read_log(task: LogTask, give: Callable[[Stretch | LogEnd], None]) -> None:
    def give_batch(bytes_read: int) -> Batch:
        batch = talk.batch()
        give(Stretch(batch._replace(began=batch.began or task.began), min(bytes_read, file.size)))
        return batch

    file, log, (agent, reader) = task.file, Log(Path(task.file.path)), readers()[task.reader]
    talk, place, unreadable = Transcript(log, agent), None, ""
    try:
        if task.left_at and (bookmark := _go_on_from(task.left_at, log)):
            talk = Transcript(log, agent, bookmark)
        log.on_progress, talk.cache = give_batch, task.cache
        reader.read(talk)
        place = Place(None, None, file.size)
        if reader.resumes and log.plain:
            check = _bytes_digest(log.path, talk.bookmark.offset, file.size)
            place = Place(json.dumps(talk.bookmark._asdict()), check, file.size)
    except (OSError, UnreadableLog) as error:
        place, unreadable = None, reason_of(error)
    delegated = any(call.subagent for call in give_batch(file.size).calls)
    expected = talk.messages or (log.line > _LINES_OF_A_CONVERSATION and not delegated)
    heard = talk.messages > 0 if expected else None
    give(LogEnd(file, agent, place, unreadable, log.damaged, log.problems, heard))


def reason_of(error: Exception) -> str:
    return getattr(error, "strerror", None) or str(error)


def _go_on_from(left_at: Place, log: Log) -> Bookmark | None:
    """Where to go on, if the log has only grown. Otherwise it is read from its start."""
    bookmark = Bookmark(**json.loads(left_at.bookmark or ""))
    if _bytes_digest(log.path, bookmark.offset, left_at.size) != left_at.bytes_digest:
        return None
    log.offset, log.line, log.reported = bookmark.offset, bookmark.line, left_at.size
    return bookmark


def _bytes_digest(path: Path, bookmark: int, size: int) -> str:
    """A sample of the first `size` bytes: the start, the end, and those before the bookmark."""
    sample = blake2b(digest_size=16)
    with path.open("rb", buffering=0) as file:
        for end in (min(size, 4096), bookmark, size):
            file.seek(start := max(end - 4096, 0))
            sample.update(file.read(end - start))
    return sample.hexdigest()
