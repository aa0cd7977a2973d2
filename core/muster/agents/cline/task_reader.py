"""The older editor extension's `tasks/<id>/ui_messages.json`: what its panel showed.

How a call ended is told only inside the next request to the model, and not by every release.
"""

import re
from contextlib import suppress
from pathlib import Path

from muster.logs.fields import last_number, table, tables, text
from muster.logs.log import Log, UnreadableLog
from muster.logs.message_document import listed
from muster.logs.open_turns import DraftCall
from muster.logs.reader import LogReader
from muster.logs.salvage import Record, value_at
from muster.logs.tool_actions import add_call, tool_names
from muster.logs.transcript import Transcript
from muster.logs.turn import Action, Outcome

TOOLS = tool_names(
    run="execute_command",
    edit="editedExistingFile newFileCreated fileDeleted",
    read="readFile listFilesTopLevel listFilesRecursive listCodeDefinitionNames searchFiles",
)

_REPLIES = ("followup", "plan_mode_respond", "act_mode_respond")
_EXIT = r"(?m)^Command (?:failed with|executed successfully \()\s?exit code (-?\d{1,10})"


def recognises(head: bytes) -> bool:
    return bool(re.match(rb'(\xef\xbb\xbf)?\s*\[\s*\{\s*"ts": ?\d+,\s*"type": ?"say"', head))


def read(talk: Transcript) -> None:
    document = talk.log.text()
    if not (opening := re.match(r"\s*\[\s*", document)):
        raise UnreadableLog("not a JSON list")
    talk.lossy, talk.session = True, talk.log.path.parent.name
    talk.folder = _folder(talk.log.path.parent, document)
    talk.log.give(_Panel(talk).take, listed(talk.log, document, opening.end()))


def _folder(task: Path, document: str) -> str:
    if named := re.search(r"# Current Working Directory \(([^\n\"]{1,500}?)\) Files", document):
        return named[1].replace("\\\\", "\\")
    with suppress(OSError, ValueError, UnreadableLog):
        for one in tables(value_at(Log(task.parent.parent / "state/taskHistory.json").text())[0]):
            if one.get("id") == task.name:
                return text(one.get("cwdOnTaskInitialization"))
    return ""


class _Panel:
    def __init__(self, talk: Transcript) -> None:
        self.talk = talk
        self.calls: list[DraftCall] = []
        """Those since the last request to the model."""
        self.options: object = None

    def take(self, message: Record) -> None:
        talk, kind = self.talk, message.get("say") or message.get("ask")
        talk.time, said = message.get("ts"), text(message.get("text"))
        talk.model = text(table(message.get("modelInfo")).get("modelId")) or talk.model
        if kind in ("task", "user_feedback") or (kind == "text" and not talk.messages):
            if not (isinstance(self.options, list) and said in self.options):
                talk.ask(f"{talk.time} {said}", said or "[image]")
        elif message.get("partial"):
            return
        elif kind in ("text", "completion_result"):
            talk.say(said.removesuffix("HAS_CHANGES"))
        elif kind in _REPLIES:
            reply = table(said) or {"response": said}
            self.options = reply.get("options")
            talk.say(text(reply.get("response") or reply.get("question")))
        elif kind == "command":
            self._call("execute_command", {"command": said.removesuffix("REQ_APP")})
        elif kind == "tool":
            self._call(text(table(said).get("tool")), {"path": table(said).get("path")})
        elif kind == "api_req_started":
            self._settle(text(table(said).get("request")).partition("<environment_details>")[0])

    def _call(self, tool: str, given: Record) -> None:
        self.calls.append(add_call(self.talk, TOOLS, f"{self.talk.time} {tool}", tool, given))

    def _settle(self, request: str) -> None:
        results = re.split(r"(?m)^\[\w+[^\n]{0,2000}\] Result:\s*", request)[1:]
        if len(results) == len(self.calls):
            for call, result in zip(self.calls, results, strict=True):
                code = last_number(_EXIT, result[:200]) if call.action is Action.RUN else None
                if result.startswith("The user denied this operation"):
                    outcome = Outcome.DENIED
                elif result.startswith("The tool execution failed"):
                    outcome = Outcome.FAILED
                else:
                    untold = call.action is Action.RUN and code is None
                    outcome = Outcome.NO_RESULT if untold else Outcome.OK
                self.talk.settle(call, outcome, result, code)
        self.calls = []


READER = LogReader(
    read,
    named=r"/tasks/[^/]+/ui_messages\.json$",
    knows_file=recognises,
    suffixes=(".json",),
    stands_in=True,
)
