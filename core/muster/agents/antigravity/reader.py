"""Antigravity's `brain/<id>/.system_generated/logs/transcript.jsonl`: numbered steps.

A call has no id. Its result is a later step of the same source, in the order of the calls.
"""

import re
from contextlib import suppress

from muster.agents.antigravity.conversations import conversation_folder, starter, workspace
from muster.logs.error_outcome import error_outcome
from muster.logs.fields import number, table, tables, tagged, text
from muster.logs.open_turns import DraftCall
from muster.logs.reader import LogReader
from muster.logs.salvage import Record, value_at
from muster.logs.tool_actions import add_call, tool_names
from muster.logs.transcript import Transcript
from muster.logs.turn import Action, Outcome

TOOLS = tool_names(
    run="run_command",
    edit="write_to_file replace_file_content multi_replace_file_content",
    read="view_file view_file_outline view_code_item find_by_name codebase_search",
    delegate="invoke_subagent browser_subagent",
)

_FULL = "transcript_full.jsonl"
_ARGUMENTS = {"CommandLine": "command", "Cwd": "cwd", "CodeContent": "content"}
_ARGUMENTS |= {"TargetContent": "old_string", "ReplacementContent": "new_string"}
_ARGUMENTS |= dict.fromkeys(("TargetFile", "AbsolutePath", "DirectoryPath", "SearchPath"), "path")
_ENDING = r"The command (?:failed with exit code: (-?\d{1,10})|completed successfully)"
_MODEL = r"setting `Model Selection` from .{0,80}? to (.{1,80}?)\.(?:\s|$)"


def recognises(record: Record) -> bool:
    return {"step_index", "source", "type"} <= record.keys()


def read(talk: Transcript) -> None:
    path = talk.log.path
    if path.name == "transcript.jsonl" and path.with_name(_FULL).is_file():
        talk.log.path = path = path.with_name(_FULL)  # the same steps, with nothing cut
    lines = {}
    for step in talk.log.records():
        if (index := number(step.get("step_index"))) is not None:
            lines[index] = step  # a step is written again when its status changes
    steps = [lines[index] for index in sorted(lines)]
    talk.session, subagent = path.stem, ""
    if conversation := conversation_folder(path):
        talk.session = starter(conversation, path.stat().st_mtime)
        subagent = "" if talk.session == conversation.name else conversation.name
        talk.folder = workspace(conversation, next(filter(None, map(_typed, steps)), ""))
    talk.folder = talk.folder or _first_folder(steps)
    talk.log.give(_Steps(talk, subagent).take, steps)


def _typed(step: Record) -> str:
    if (step.get("type"), step.get("source")) != ("USER_INPUT", "USER_EXPLICIT"):
        return ""
    content = text(step.get("content"))
    if "<USER_REQUEST>" in content:
        return tagged(content, "USER_REQUEST")
    return content.partition("<ADDITIONAL_METADATA>")[0].strip()


def _first_folder(steps: list[Record]) -> str:
    """Where its first command ran, unless that is the client's own scratch folder."""
    calls = (call for step in steps for call in tables(step.get("tool_calls")))
    folders = (text(_arguments(call.get("args")).get("cwd")) for call in calls)
    return next((one for one in folders if one and ".gemini" not in one), "")


def _arguments(given: object) -> Record:
    """Under their usual names. `transcript.jsonl` encodes each value as JSON once more."""
    arguments = {}
    for name, value in table(given).items():
        if isinstance(value, str) and value.startswith(('"', "[{")):
            with suppress(ValueError):
                inner, end = value_at(value)
                if end == len(value) and (isinstance(inner, str) or name == "ReplacementChunks"):
                    value = inner
        arguments[_ARGUMENTS.get(name, name)] = value
    arguments["edits"] = [
        {_ARGUMENTS.get(name, name): value for name, value in chunk.items()}
        for chunk in tables(arguments.get("ReplacementChunks"))
    ]
    return arguments


class _Steps:
    def __init__(self, talk: Transcript, subagent: str) -> None:
        self.talk, self.subagent = talk, subagent
        self.waiting: list[DraftCall] = []

    def take(self, step: Record) -> None:
        talk, kind, content = self.talk, step.get("type"), text(step.get("content"))
        talk.time = step.get("created_at")
        key = f"{self.subagent} {talk.time} {step['step_index']}"
        if kind == "PLANNER_RESPONSE":
            self._reply(step, key)
        elif step.get("source") == "MODEL" or kind == "ERROR_MESSAGE":
            self._result(step, content or text(step.get("error")))
        elif self.subagent:
            return
        elif typed := _typed(step):
            if model := re.search(_MODEL, tagged(content, "USER_SETTINGS_CHANGE")):
                talk.model = model[1]
            talk.ask(f"{key} {typed}", typed)
        elif kind in ("SYSTEM_MESSAGE", "USER_INPUT"):
            talk.wake(f"{key} {content}")

    def _reply(self, step: Record, key: str) -> None:
        talk, self.waiting = self.talk, []
        if not self.subagent:
            talk.say(text(step.get("content")))
        for place, made in enumerate(tables(step.get("tool_calls"))):
            given = _arguments(made.get("args"))
            call = add_call(
                talk, TOOLS, f"{key} {place}", text(made.get("name")), given, self.subagent
            )
            call.folder = text(given.get("cwd")) or call.folder
            self.waiting.append(call)

    def _result(self, step: Record, content: str) -> None:
        kind, status = step.get("type"), text(step.get("status"))
        # Should a call have left no step, a command's result must still go to a command.
        fitting = [
            call
            for call in self.waiting
            if kind in ("GENERIC", "ERROR_MESSAGE")
            or (call.action is Action.RUN) == (kind == "RUN_COMMAND")
        ]
        if not fitting:
            return
        self.waiting.remove(call := fitting[0])
        output = re.sub(r"\A(?:\w+ At: .*\n)+", "", content)
        output = re.sub(r"(?m)^\t+", "", output).strip()
        code, outcome = None, Outcome.OK
        if call.action is Action.RUN and (ending := re.search(_ENDING, output[:300])):
            code = int(ending[1] or 0)  # the status is DONE for a failure too
        elif status == "ERROR" or kind == "ERROR_MESSAGE":
            outcome = error_outcome(output, ran=True)
        elif status.startswith("CANCEL"):
            outcome = Outcome.INTERRUPTED
        elif status == "RUNNING":
            outcome = Outcome.BACKGROUND
        elif status != "DONE" or call.action is Action.RUN:
            outcome = Outcome.NO_RESULT
        self.talk.settle(call, outcome, output, code)


READER = LogReader(
    read,
    named=r"/\.system_generated/logs/transcript(_full)?\.jsonl$",
    knows_record=recognises,
)
