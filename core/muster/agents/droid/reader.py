"""Factory Droid's `sessions/<folder>/<session>.jsonl`."""

from muster.logs.error_outcome import error_outcome
from muster.logs.fields import joined, last_number, tables, text, without
from muster.logs.reader import LogReader
from muster.logs.record_tree import RecordTree
from muster.logs.salvage import Record
from muster.logs.tool_actions import add_call, tool_names
from muster.logs.transcript import Transcript
from muster.logs.turn import Action, Outcome

BOOKKEEPING = ("TodoWrite",)
TOOLS = tool_names(run="execute", edit="multiedit")

_ADDED = ("system-reminder", "system-notification")
_ECHOES = ("Request cancelled by user", "Request interrupted by user", "[Request interrupted by")


def recognises(record: Record) -> bool:
    return record.get("type") == "session_start" and "id" in record


def read(talk: Transcript) -> None:
    talk.bookkeeping, talk.session = BOOKKEEPING, talk.log.path.stem
    talk.log.feed(_Records(talk).take)


class _Records:
    def __init__(self, talk: Transcript) -> None:
        self.talk, self.tree = talk, RecordTree(talk)
        self.subagent = ""

    def take(self, record: Record) -> None:
        talk, own, parent = self.talk, text(record.get("id")), text(record.get("parentId"))
        if record.get("type") == "session_start":
            talk.session, talk.folder = own or talk.session, text(record.get("cwd"))
            if caller := text(record.get("callingSessionId")):
                self.subagent, talk.session = talk.session, caller
        if record.get("type") != "message":
            return
        message, talk.time = record["message"], record.get("timestamp")
        key, content = own or f"{talk.session} {talk.time}", message.get("content")
        blocks = tables(content) or [{"type": "text", "text": content}]
        said = joined([block for block in blocks if block.get("type") == "text"])
        spoken = False
        if message.get("role") == "assistant":
            self._reply(message, said, blocks, key)
            spoken = True
        elif results := [block for block in blocks if block.get("type") == "tool_result"]:
            for result in results:
                self._result(result)
        elif not (self.subagent or own.startswith("context-") or "hookEventName" in message):
            self.tree.go_to(parent)
            self._prompt(message, said, blocks, key)
            spoken = True
        self.tree.add(own, parent, spoken=spoken)

    def _prompt(self, message: Record, said: str, blocks: list[Record], key: str) -> None:
        said = without(said, *_ADDED) or "[image]" * any(b.get("type") == "image" for b in blocks)
        one_sided = message.get("visibility") in ("llm_only", "user_only")
        if said and not one_sided and not said.startswith(_ECHOES):
            self.talk.ask(key, said)
        else:
            self.talk.wake(key)

    def _reply(self, message: Record, said: str, blocks: list[Record], key: str) -> None:
        talk = self.talk
        if not self.subagent and message.get("visibility") != "user_only":
            talk.model = text(message.get("modelId")) or talk.model
            talk.say(said)
        for block in blocks:
            if block.get("type") == "tool_use":
                ref, tool = text(block.get("id")), text(block.get("name"))
                tool = "apply_patch" if tool == "ApplyPatch" else tool
                add_call(talk, TOOLS, ref, tool, block.get("input"), self.subagent, key)

    def _result(self, result: Record) -> None:
        if not (call := self.talk.awaited.get(text(result.get("tool_use_id")))):
            return
        output, code, outcome = joined(result.get("content")), None, Outcome.OK
        if is_command := call.action is Action.RUN:
            output = without(output, *_ADDED)
            code = last_number(r"\[Process exited with code (-?\d{1,10})\]$", output[-99:])
            if code is None:  # older releases end with no such line
                code = last_number(r"^Error: Command failed \(exit code: (\d{1,10})", output[:99])
        if result.get("is_error", output.startswith("Error: ")):
            outcome = Outcome.FAILED if code else error_outcome(output, ran=not is_command)
        elif is_command and code is None and output.startswith("Background process started"):
            outcome = Outcome.BACKGROUND
        elif is_command and code is None and output.startswith("Command timed out"):
            outcome = Outcome.INTERRUPTED
        self.talk.settle(call, outcome, output, code)


READER = LogReader(read, named=r"/\.factory/sessions/.+\.jsonl$", knows_record=recognises)
