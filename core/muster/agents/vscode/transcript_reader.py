"""The transcript that VS Code writes for hooks, in the form of Copilot CLI's log.

It says `success` even of a command that failed or was denied, so outcomes come from the saved chat
and from Muster's own hook. It stands in for a chat that is not saved.
"""

import re
from contextlib import suppress
from pathlib import Path

from muster.agents.vscode import calls
from muster.agents.vscode.saved_chats import saved_chat, workspace_folder
from muster.logs.fields import table, tables, text
from muster.logs.log import Log, UnreadableLog
from muster.logs.reader import LogReader
from muster.logs.salvage import Record
from muster.logs.tool_actions import add_call
from muster.logs.transcript import Transcript
from muster.logs.turn import Action, Outcome

_OPENING = rb'(?:\xef\xbb\xbf)?\s*\{"type": ?"session\.start"[^\r\n]*"vscodeVersion"'
_LARGEST_LIVE_CHAT = 8_000_000
"""Bytes. A hook has no time to read more."""


def read(talk: Transcript) -> None:
    path = talk.log.path
    storage = path.parent.parent.parent
    # It has every call, so the hooks can trust it. Once stored, it must give way to the chat.
    talk.lossy, talk.rank, talk.bookkeeping = not talk.log.brief, 1, calls.BOOKKEEPING
    talk.session, talk.folder = path.stem, workspace_folder(storage)
    reading = _TranscriptReading(talk)
    talk.log.feed(reading.take)
    saved = storage / "chatSessions" / f"{path.stem}.jsonl"
    shown = _shown(saved) if talk.log.brief else {}
    seen = {calls.call_id(one.get("call")): one for one in talk.hook_results()}
    for ref, call in list(talk.awaited.items()):
        if ref in shown or ref in seen:
            calls.settle(talk, call, shown.get(ref, {}), text(seen.get(ref, {}).get("output")))


def _shown(saved: Path) -> dict[str, Record]:
    with suppress(OSError, UnreadableLog):
        if saved.stat().st_size <= _LARGEST_LIVE_CHAT:
            requests = tables(saved_chat(Log(saved, brief=True)).get("requests"))
            parts = (part for request in requests for part in calls.shown_calls(request))
            return {calls.call_id(part.get("toolCallId")): part for part in parts}
    return {}


class _TranscriptReading:
    def __init__(self, talk: Transcript) -> None:
        self.talk = talk
        self.briefs: dict[str, str] = {}
        """What each running subagent was asked, by the id of the call. Nothing else marks it."""
        self.asked: set[str] = set()

    def take(self, event: Record) -> None:
        talk, data = self.talk, table(event.get("data"))
        talk.time, said = event.get("timestamp"), text(data.get("content")).strip()
        match event.get("type"):
            case "session.start":
                talk.session = text(data.get("sessionId")) or talk.session
                talk.folder = talk.folder or text(table(data.get("context")).get("cwd"))
            case "user.message" if said and said not in self.briefs.values():
                self.briefs.clear()
                key = text(event.get("id")) or f"{talk.session} {talk.time}"
                if said.startswith("[Terminal ") and " notification:" in said[:200]:
                    talk.wake(key)
                else:
                    talk.ask(key, said)
            case "assistant.message":
                subagent = next(reversed(self.briefs), "")
                talk.say("" if subagent else said)
                for asked in tables(data.get("toolRequests")):
                    self._call(asked, text(asked.get("name")), subagent)
            case "tool.execution_start":
                self._call(data, text(data.get("toolName")), next(reversed(self.briefs), ""))
            case "tool.execution_complete":
                self.briefs.pop(ref := calls.call_id(data.get("toolCallId")), None)
                if (call := talk.awaited.get(ref)) and data.get("success") is False:
                    talk.settle(call, Outcome.FAILED)
                elif call and call.action is not Action.RUN:
                    talk.settle(call, Outcome.OK)

    def _call(self, asked: Record, tool: str, subagent: str) -> None:
        if (ref := calls.call_id(asked.get("toolCallId"))) not in self.asked:
            self.asked.add(ref)
            arguments = table(asked.get("arguments"))
            call = add_call(self.talk, calls.TOOLS, ref, tool, arguments, subagent)
            if call.action is Action.DELEGATE:
                self.briefs[ref] = text(arguments.get("prompt")).strip()


READER = LogReader(
    read,
    named=r"/GitHub\.copilot-chat/transcripts/[^/]+\.jsonl$",
    knows_file=lambda head: re.match(_OPENING, head) is not None,
    stands_in=True,
)
