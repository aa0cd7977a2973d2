"""Cursor's `agent-transcripts/<session>/<session>.jsonl`, which has no ids and no results."""

import re
from contextlib import suppress
from datetime import datetime, timedelta, timezone

from muster.agents.cursor import calls, neighbours
from muster.logs.fields import joined, table, tables, tagged, text
from muster.logs.open_turns import DraftCall
from muster.logs.reader import LogReader
from muster.logs.salvage import Record
from muster.logs.transcript import Transcript

NOT_TYPED = (
    "Briefly inform the user about the task result",
    "Perform any necessary follow-up actions",
    "Sent back by Muster's guard rule",
)
_MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")
_TIME = r"(\w{3})\w* (\d+), (\d{4}), (\d+):(\d\d)\s([AP])M \(UTC(?:([+-])(\d+)(?::(\d\d))?)?\)"


def recognises(record: Record) -> bool:
    return record.keys() == {"role", "message"} and "content" in table(record["message"])


def read(talk: Transcript) -> None:
    path, cut = talk.log.path, talk.log.offset > 0
    talk.lossy, talk.rank, talk.bookkeeping = True, 1, calls.BOOKKEEPING
    talk.session = own = path.name.partition(".")[0]
    talk.folder = neighbours.project_folder(path)
    reading = _Reading(talk)
    if path.parent.name == "subagents":
        talk.session, reading.subagent = path.parent.parent.name, own
    talk.log.feed(reading.take)
    calls.settle_as_hooked(talk, reading.made, own, cut=cut)


class _Reading:
    def __init__(self, talk: Transcript) -> None:
        self.talk = talk
        self.subagent = self.prompt = ""
        self.made: list[DraftCall] = []
        self.amid_work = False

    def take(self, record: Record) -> None:
        content = table(record.get("message")).get("content")
        if record.get("role") == "user":
            self._message(joined(content))
        elif record.get("role") == "assistant":
            self._reply(tables(content) or [{"text": content}])
        else:
            self.amid_work = False

    def _message(self, whole: str) -> None:
        talk = self.talk
        before, wrapped, _ = whole.partition("<user_query>")
        said = neighbours.query_in(whole)
        if not wrapped and whole.lstrip().startswith("<"):
            return
        if self.amid_work and said == self.prompt:  # a compaction repeats the prompt
            return
        talk.time = _time(tagged(before, "timestamp"))
        folder = neighbours.transcripts_folder(talk.log.path)
        may_be_brief = said and not (self.prompt or self.subagent or talk.log.brief)
        if may_be_brief and (parent := neighbours.started_by(folder, said, talk.session)):
            talk.session, self.subagent = parent, talk.session
        # A fork repeats the time. So do several agents set one task, but each in its own worktree.
        project = folder.parent.name if folder.name == neighbours.TRANSCRIPTS else ""
        key = f"{project} {talk.time or talk.session} {talk.previous} {said}"
        if self.subagent:
            return
        if said.startswith(NOT_TYPED):
            talk.wake(key)
        else:
            self.prompt, self.amid_work = said, False
            talk.ask(key, said or "[attachment]")

    def _reply(self, blocks: list[Record]) -> None:
        for position, block in enumerate(blocks):
            self.amid_work = block.get("type") == "tool_use"
            if self.amid_work:
                tool = text(block.get("name"))
                self.made.append(calls.add(self.talk, "", tool, block.get("input"), self.subagent))
            elif not self.subagent:
                words = text(block.get("text")).rstrip().removesuffix("[REDACTED]")
                self.talk.say(words, more=position > 0)


def _time(spelled: str) -> str:
    """Such as `Monday, Nov 23, 2026, 8:51 PM (UTC+8)`, in English whatever the locale."""
    with suppress(ValueError, OverflowError):
        if found := re.search(_TIME, spelled):
            month, day, year, hour, minute, half, sign, hours, minutes = found.groups("0")
            ahead = timedelta(hours=int(hours), minutes=int(minutes))
            date = int(year), _MONTHS.index(month) + 1, int(day)
            clock = int(hour) % 12 + 12 * (half == "P"), int(minute)
            zone = timezone(-ahead if sign == "-" else ahead)
            return datetime(*date, *clock, tzinfo=zone).isoformat()
    return ""


READER = LogReader(
    read, named=r"/agent-transcripts/.+\.jsonl$", knows_record=recognises, stands_in=True
)
