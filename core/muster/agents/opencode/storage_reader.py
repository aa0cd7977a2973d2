"""OpenCode up to 1.1: under `storage/`, a file for each session, message and part."""

import re
from collections.abc import Iterator
from operator import attrgetter
from pathlib import Path

from muster.agents.opencode.messages import SessionMessage, session_message, tell
from muster.logs.fields import table, text
from muster.logs.log import Log, UnreadableLog
from muster.logs.reader import LogReader
from muster.logs.salvage import Record
from muster.logs.transcript import Transcript

_DEEPEST_SUBAGENT = 10


def recognises(head: bytes) -> bool:
    start = head[:2000]
    return bool(re.match(rb'(\xef\xbb\xbf)?\s*\{\s*"id": ?"ses_', start)) and b"projectID" in start


def read(talk: Transcript) -> None:
    path = talk.log.path
    if not (session := table(talk.log.text().strip())):
        raise UnreadableLog("not valid JSON")
    root, own = session, text(session.get("id")) or path.stem
    for _ in range(_DEEPEST_SUBAGENT):
        if not (parent := text(root.get("parentID"))):
            break
        root = {"id": parent} | _file(talk.log, path.with_name(f"{Path(parent).name}.json"))
    talk.began = table(root.get("time")).get("created")
    subagent = "" if root is session else own
    messages = sorted(_messages(talk.log, own, subagent), key=attrgetter("created", "id"))
    tell(talk, text(root.get("id")) or own, text(root.get("directory")), messages)


def _messages(log: Log, session: str, subagent: str) -> Iterator[SessionMessage]:
    storage = log.path.parent.parent.parent
    for path in (storage / "message" / Path(session).name).glob("*.json"):
        data = _file(log, path)
        if not subagent or data.get("role") == "assistant":
            parts = [
                _file(log, one) for one in sorted((storage / "part" / path.stem).glob("*.json"))
            ]
            message = session_message(path.stem, text(data.get("role")), data, parts)
            yield message._replace(subagent=subagent)


def _file(log: Log, path: Path) -> Record:
    try:
        if record := table(Log(path).text().strip()):
            return record
        reason = "not valid JSON"
    except (OSError, UnreadableLog) as error:
        reason = getattr(error, "strerror", None) or str(error)
    log.line = 0
    log.skip(f"{path.parent.name}/{path.name}: {reason}")
    return {}


READER = LogReader(
    read,
    named=r"(?<!/kilo)/storage/session/[^/]+/ses_[^/]+\.json$",
    knows_file=recognises,
    suffixes=(".json",),
)
