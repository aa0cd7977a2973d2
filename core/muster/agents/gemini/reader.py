"""Gemini CLI's `tmp/<project>/chats/`: a journal of edits, or in older releases one document.

Removals are not replayed: they describe what the model was shown, not what happened.
"""

import re
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain, pairwise
from pathlib import Path

from muster.logs import dialog_words, trimming
from muster.logs.fields import joined, last_number, table, tables, text, without
from muster.logs.log import Log, UnreadableLog
from muster.logs.message_document import header_and_messages
from muster.logs.reader import LogReader
from muster.logs.salvage import Record
from muster.logs.tool_actions import ARGUMENTS, action_of, add_call, tool_names
from muster.logs.transcript import Transcript
from muster.logs.turn import Action, Outcome

BOOKKEEPING = ("write_todos",)
TOOLS = tool_names(
    run="run_shell_command",
    read="read_many_files search_file_content",
    delegate="invoke_agent delegate_to_agent",
)

_NUDGES = (
    "<session_context>",
    "<state_snapshot>",
    "System: ",
    "I ran the following shell command:",
)
_AFTER_SUMMARY = "Got it. Thanks for the additional context!"
_NOT_PROSE = (_AFTER_SUMMARY, "[The previous response was interrupted")
_REFERENCED = "--- Content from referenced files ---"


@dataclass(frozen=True, slots=True)
class _Call:
    ref: str
    tool: str
    arguments: Record
    outcome: Outcome
    output: str
    exit_code: int | None
    typed: str


@dataclass(frozen=True, slots=True)
class _Message:
    """As little as will do: none is final until the whole journal has been read."""

    id: str
    time: object
    by_model: bool
    said: str
    shown: str
    model: str
    calls: list[_Call]


def recognises(record: Record) -> bool:
    return "sessionId" in record and "projectHash" in record


def recognises_document(head: bytes) -> bool:
    start = head[:2000].lstrip(b"\xef\xbb\xbf \r\n")
    return start.startswith(b"{") and b'"projectHash"' in start and b'"messages"' in start


def read(talk: Transcript) -> None:
    talk.bookkeeping = BOOKKEEPING
    log, journal = talk.log, _Journal()
    if b'"$set"' not in (head := log.head(2000)) and recognises_document(head):
        opening, messages = header_and_messages(log)
        log.give(journal.take, chain([opening], messages))
    else:
        log.feed(journal.take)
    header, subagent = journal.header, ""
    talk.session = text(header.get("sessionId")) or log.path.stem
    if header.get("kind") == "subagent":
        subagent, talk.session = talk.session, log.path.parent.name
    talk.folder = _project_folder(log.path, text(header.get("projectHash")), journal)
    talk.time = header.get("startTime")
    for message, following in pairwise([*journal.messages.values(), None]):
        if message and message.by_model:
            _reply(talk, message, subagent)
        elif message and not subagent and _typed(message, following):
            talk.time = message.time
            command = message.shown.startswith("/")  # the message is then its expansion
            typed = message.shown if command else message.said.partition(_REFERENCED)[0]
            talk.ask(f"{talk.session} {message.id}", typed)


class _Journal:
    def __init__(self) -> None:
        self.header: Record = {}
        self.messages: dict[str, _Message] = {}

    def take(self, record: Record) -> None:
        if "sessionId" in record:
            self.header = self.header or {**record, "messages": None}
        for message in tables(table(record.get("$set")).get("messages") or record.get("messages")):
            if message.get("id") not in self.messages:
                self.take(message)
        if record.get("type") in ("user", "gemini"):
            key = text(record.get("id")) or f"{record.get('timestamp')} {len(self.messages)}"
            self.messages[key] = _Message(
                key,
                record.get("timestamp"),
                record["type"] == "gemini",
                _said(record.get("content")),
                _said(record.get("displayContent")),
                text(record.get("model")),
                list(map(_call, tables(record.get("toolCalls")))),
            )


def _said(content: object) -> str:
    if isinstance(content, list):
        content = [part for part in content if not table(part).get("thought")]
    return without(joined(content), "hook_context")


def _typed(message: _Message, following: _Message | None) -> bool:
    said = message.said
    if not said or said.startswith(_NUDGES) or said == "Please continue.":
        return False
    if following and following.said == _AFTER_SUMMARY and not following.model:
        return False
    # A stop hook's reason is logged as a prompt, but displayed as the prompt before it.
    expanded = message.shown.startswith("/") or ("@" in message.shown and _REFERENCED in said)
    return not message.shown or expanded or said.startswith(message.shown)


def _reply(talk: Transcript, message: _Message, subagent: str) -> None:
    talk.time = message.time
    if not subagent and not message.said.startswith(_NOT_PROSE):
        talk.model = message.model or talk.model
        talk.say(message.said)
    for made in message.calls:
        scope = f"{talk.session} {message.id}"
        call = add_call(talk, TOOLS, made.ref, made.tool, made.arguments, subagent, scope)
        talk.settle(call, made.outcome, made.output, made.exit_code)
        if not subagent:
            talk.break_in(made.typed)


def _call(record: Record) -> _Call:
    tool, given = text(record.get("name")), table(record.get("args"))
    results = (table(part.get("functionResponse")) for part in tables(record.get("result")))
    response = table(next(results, {}).get("response"))
    output, code = text(response.get("error") or response.get("output")), None
    if output.endswith("</hook_context>"):  # a hook's words, after the lines that give the outcome
        output = without(output, "hook_context")
    typed = dialog_words.in_refusal(output) if tool == "exit_plan_mode" else ""
    if tool in dialog_words.QUESTION_TOOLS:
        typed = dialog_words.in_answers(given, table(output))
    outcome = {
        "success": Outcome.OK,
        "error": Outcome.FAILED,
        "cancelled": Outcome.INTERRUPTED,
    }.get(text(record.get("status")), Outcome.NO_RESULT)
    if re.match(r"Tool execution (blocked|.{0,80}denied)|.{0,40}User (denied|did not)", output):
        outcome = Outcome.DENIED
    elif action_of(tool, TOOLS) is Action.RUN and outcome is Outcome.OK:
        outcome, output, code = _command_result(output, bool(given.get("is_background")))
    elif outcome is Outcome.OK:
        output = (
            trimming.output(output, summaries=False)[0]
            if action_of(tool, TOOLS) is Action.OTHER
            else ""
        )
    arguments = {key: given[key] for key in ARGUMENTS if key in given}
    return _Call(text(record.get("id")), tool, arguments, outcome, output, code, typed)


def _command_result(said: str, background: bool) -> tuple[Outcome, str, int | None]:
    """The status is "success" for a command that exited 1: the lines after its output tell."""
    said = said.removeprefix("<untrusted_context>").removesuffix("</untrusted_context>").strip()
    lines = said.split("\n")
    trailer: dict[str, str] = {}
    # Each comes once at most, in this order from the end.
    for name in ("Process Group PGID", "Background PIDs", "Signal", "Exit Code", "Error"):
        if lines and lines[-1].startswith(f"{name}: "):
            trailer[name] = lines.pop().removeprefix(f"{name}: ")
    failure = trailer.get("Error", "(none)")
    output = "\n".join(lines if failure == "(none)" else [*lines, f"Error: {failure}"])
    output = output.partition("Output: ")[2] or output
    code = last_number(r"^(-?\d{1,10})$", trailer.get("Exit Code", "0"))
    if said.startswith(("Command was cancelled", "Command was automatically cancelled")):
        return Outcome.INTERRUPTED, output, None
    if background and not code:
        return Outcome.BACKGROUND, output, None
    if failure != "(none)" or trailer.get("Signal", "0") not in ("0", "(none)"):
        return Outcome.FAILED, output, code or None
    return Outcome.OK, output, code


def _project_folder(log: Path, project_hash: str, journal: _Journal) -> str:
    """No record names the folder: the header has only a hash of it."""
    from hashlib import sha256

    project = next((up.parent for up in log.parents if up.name == "chats"), log.parent)
    with suppress(OSError, UnreadableLog):
        return Log(project / ".project_root").text().strip()
    guesses: list[str] = []
    with suppress(OSError, UnreadableLog):
        listed = Log(project.parent.parent / "projects.json").text()
        guesses += table(table(listed).get("projects"))
    for message in journal.messages.values():
        for call in message.calls:
            path = text(call.arguments.get("file_path") or call.arguments.get("absolute_path"))
            guesses += (path[: slash.start()] for slash in re.finditer(r"[/\\]", path[:500]))
    for folder in dict.fromkeys(guesses):
        if sha256(folder.encode()).hexdigest() == project_hash:
            return folder
    return f"gemini-{project_hash[:8]}" if project_hash else ""


READER = LogReader(
    read,
    named=r"/chats/(session-[^/]+\.jsonl?|[^/]+/[^/]+\.jsonl)$",
    knows_file=recognises_document,
    knows_record=recognises,
    suffixes=(".jsonl", ".json"),
)
