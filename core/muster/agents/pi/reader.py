"""Pi's `sessions/<folder>/<time>_<id>.jsonl`: a tree of entries, which a fork copies."""

from muster.logs.error_outcome import error_outcome
from muster.logs.fields import joined, last_number, tables, text
from muster.logs.reader import LogReader
from muster.logs.record_tree import RecordTree
from muster.logs.salvage import Record
from muster.logs.tool_actions import add_call, tool_names
from muster.logs.transcript import Transcript, stamp
from muster.logs.turn import Action, Outcome

TOOLS = tool_names(read="find", delegate="subagent")


def recognises(record: Record) -> bool:
    return record.get("type") == "session" and {"id", "timestamp", "cwd"} <= record.keys()


def read(talk: Transcript) -> None:
    talk.session = talk.log.path.stem.rpartition("_")[2]
    talk.log.feed(_Entries(talk).take)


class _Entries:
    def __init__(self, talk: Transcript) -> None:
        self.talk, self.tree = talk, RecordTree(talk)
        self.replied = ""
        self.timed = False
        """This release gives a duration to every call that ran."""

    def take(self, entry: Record) -> None:
        talk, kind = self.talk, entry.get("type")
        own, parent = text(entry.get("id")), text(entry.get("parentId"))
        talk.time = entry.get("timestamp")
        key = f"{own} {talk.time}"  # an id is too short to be unique
        message = entry["message"] if kind == "message" else {}
        role = message.get("role")
        if kind == "session":
            talk.session, talk.folder = own or talk.session, text(entry.get("cwd"))
        elif role == "user":
            if "parentId" in entry and not parent:
                talk.previous = None
            self.tree.go_to(parent)
            self._prompt(message, key)
        elif role == "assistant":
            self._reply(message, key)
        elif role == "toolResult":
            self._result(message)
        elif kind == "custom_message" or role in ("custom", "hookMessage"):
            talk.wake(key)
        self.tree.add(own, parent, spoken=role in ("user", "assistant"))

    def _prompt(self, message: Record, key: str) -> None:
        content = message.get("content")
        said = joined(content).strip() or "[image]" * bool(tables(content))
        typed_at = stamp(message.get("timestamp")) or self.replied
        if said:
            self.talk.ask(key, said, mid_turn=typed_at < self.replied)

    def _reply(self, message: Record, key: str) -> None:
        talk, more = self.talk, False
        talk.model = text(message.get("model")) or talk.model
        self.replied, self.timed = stamp(talk.time), "durationMs" in message
        for block in tables(message.get("content")):
            if block.get("type") == "toolCall":
                ref, tool = text(block.get("id")), text(block.get("name"))
                add_call(talk, TOOLS, ref, tool, block.get("arguments"), scope=key)
            elif block.get("type") == "text":
                talk.say(text(block.get("text")), more=more)
                more = True

    def _result(self, message: Record) -> None:
        if not (call := self.talk.awaited.get(text(message.get("toolCallId")))):
            return
        output, is_command = joined(message.get("content")), call.action is Action.RUN
        if not message.get("isError"):
            own_shell = call.tool in ("bash", "powershell")
            self.talk.settle(call, Outcome.OK, output, 0 if own_shell else None)
        elif is_command and (
            code := last_number(r"exited with code (-?\d{1,10})\s*$", output[-99:])
        ):
            self.talk.settle(call, Outcome.FAILED, output, code)
        else:
            ran = "durationMs" in message or not (self.timed or is_command)
            self.talk.settle(call, error_outcome(output, ran=ran), output)


READER = LogReader(read, named=r"/sessions/--[^/]*--/[^/]+\.jsonl$", knows_record=recognises)
