"""Copilot CLI's `session-state/<session>/events.jsonl`."""

import re

from muster.agents.copilot.store_reader import workspace_folder
from muster.logs import dialog_words
from muster.logs.fields import last_number, number, table, text
from muster.logs.log import Shape
from muster.logs.open_turns import DraftCall
from muster.logs.reader import LogReader
from muster.logs.salvage import Record
from muster.logs.tool_actions import add_call, tool_names
from muster.logs.transcript import Transcript
from muster.logs.turn import Action, Outcome

BOOKKEEPING = ("task_complete",)
TOOLS = tool_names(edit="str_replace_editor")

_SHAPE: Shape = (
    *("type", "id", "timestamp", "agentId"),
    (
        "data",
        (
            *("sessionId", "context", "cwd", "selectedModel", "newModel", "model"),
            *("content", "source", "delivery", "isAutopilotContinuation", "attachments"),
            *("chunkIndex", "parentToolCallId", "toolCallId", "toolName", "arguments", "success"),
            *("error", "shellExecution", "summary", "hookType", "kind"),
            ("result", ("content",)),
            ("output", ("reason",)),
        ),
    ),
)
_EXIT = r"<(?:[\w ]{1,20}: \S{1,100} )?(?:completed|exited) with exit code (-?\d{1,10})>"
_RUNNING = r"<command (?:started in|with)[^>\n]{0,40}[iI]d: ([^\s>]{1,100})"


def recognises(record: Record) -> bool:
    kinds = ("session.", "user.message", "assistant.", "tool.execution_")
    return text(record.get("type")).startswith(kinds) and "data" in record


def read(talk: Transcript) -> None:
    talk.bookkeeping = BOOKKEEPING
    path = talk.log.path
    talk.session = talk.session or (path.parent.name if path.stem == "events" else path.stem)
    talk.folder = talk.folder or workspace_folder(path.parent)
    talk.log.feed(_Reading(talk).take, _SHAPE)


class _Reading:
    def __init__(self, talk: Transcript) -> None:
        self.talk = talk
        self.stop_reason = ""
        self.shells: dict[str, DraftCall] = {}
        """Commands that were left running, by shell id."""
        self.polls: dict[str, str] = {}

    def take(self, event: Record) -> None:
        talk, data = self.talk, table(event.get("data"))
        talk.time = event.get("timestamp")
        subagent = text(event.get("agentId") or data.get("parentToolCallId"))
        key = text(event.get("id")) or f"{talk.time} {talk.previous}"
        match event.get("type"):
            case "tool.execution_start":
                ref, arguments = text(data.get("toolCallId")), data.get("arguments")
                add_call(talk, TOOLS, ref, text(data.get("toolName")), arguments, subagent)
                if shell := table(arguments).get("shellId"):
                    self.polls[ref] = str(shell)
            case "tool.execution_complete":
                if call := talk.awaited.get(text(data.get("toolCallId"))):
                    self._result(call, data)
            case kind if not subagent:
                self._main_agent(kind, data, key)

    def _main_agent(self, kind: object, data: Record, key: str) -> None:
        talk = self.talk
        match kind:
            case "user.message":
                self._message(data, f"{talk.session} {key}" if len(key) < 20 else key)
            case "assistant.message":
                talk.model = text(data.get("model")) or talk.model
                talk.say(text(data.get("content")), more=bool(data.get("chunkIndex")))
            case "session.task_complete":
                talk.say(text(data.get("summary")), more=True)
            case "session.start" | "session.resume" | "session.context_changed":
                self._context(data)
            case "session.model_change":
                talk.model = text(data.get("newModel")) or talk.model
            case "hook.end" if data.get("hookType") == "agentStop":
                self.stop_reason = text(table(data.get("output")).get("reason")).strip()
            case "system.notification":
                notice = table(data.get("kind"))
                self._shell_ended(str(notice.get("shellId")), "", number(notice.get("exitCode")))
                talk.wake(key)
            case "abort":
                for call in list(talk.awaited.values()):
                    if call.outcome is Outcome.NO_RESULT and call.turn == talk.previous:
                        talk.settle(call, Outcome.INTERRUPTED)

    def _context(self, data: Record) -> None:
        talk, context = self.talk, table(data.get("context")) or data
        talk.session = text(data.get("sessionId")) or talk.session
        talk.folder = text(context.get("cwd")) or talk.folder
        talk.model = text(data.get("selectedModel")) or talk.model
        if not talk.remote and context.get("hostType", "github") == "github":
            host = text(context.get("repositoryHost")) or "github.com"
            repository = text(context.get("repository"))
            talk.remote = f"{host}/{repository}".lower() if repository else ""

    def _message(self, data: Record, key: str) -> None:
        talk, said, source = self.talk, text(data.get("content")).strip(), text(data.get("source"))
        from_stop_hook = said and said == self.stop_reason
        self.stop_reason = ""
        if from_stop_hook or data.get("isAutopilotContinuation") or source == "autopilot":
            talk.go_on()
        elif source not in ("", "user"):
            talk.wake(key)
        elif said or data.get("attachments"):
            mid_turn = data.get("delivery") in ("queued", "steering")
            talk.ask(key, said or "[image]", mid_turn=mid_turn)

    def _result(self, call: DraftCall, data: Record) -> None:
        """`success` is true for a command that exited 1."""
        talk, output = self.talk, text(table(data.get("result")).get("content"))
        polled = self.polls.pop(call.ref, "")
        if data.get("success") is False:
            error = table(data.get("error"))
            denied = error.get("code") in ("denied", "rejected")
            outcome = Outcome.DENIED if denied else Outcome.FAILED
            talk.settle(call, outcome, text(error.get("message")) or output)
            talk.break_in(dialog_words.in_refusal(text(error.get("message"))))
            return
        code = number(table(data.get("shellExecution")).get("exitCode"))
        code = last_number(_EXIT, output) if code is None else code
        if call.action is not Action.RUN:
            self._shell_ended(polled, output, code)
            talk.settle(call, Outcome.OK, output)
            if call.tool in dialog_words.QUESTION_TOOLS:
                talk.break_in(dialog_words.in_response(output))
        elif code is not None:
            talk.settle(call, Outcome.OK, re.sub(_EXIT, "", output), code)
        elif running := re.search(_RUNNING, output):
            self.shells[running[1]] = call
            talk.settle(call, Outcome.BACKGROUND, output)
        else:
            talk.settle(call, Outcome.NO_RESULT, output)

    def _shell_ended(self, shell: str, output: str, code: int | None) -> None:
        if code is not None and (call := self.shells.get(shell)):
            self.talk.settle(call, Outcome.OK, output, code)


READER = LogReader(
    read,
    named=r"/session-state/[^/]+/events\.jsonl$",
    knows_record=recognises,
    skipped_folders=("rewind-file-snapshots",),
    resumes=True,
)
