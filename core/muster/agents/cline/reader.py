"""Cline's `sessions/<id>/<id>.messages.json`, and a file beside it for each subagent."""

import re
from contextlib import suppress
from functools import partial
from pathlib import Path

from muster.logs import trimming
from muster.logs.error_outcome import error_outcome
from muster.logs.fields import joined, last_number, table, tables, text, without
from muster.logs.log import Log, UnreadableLog
from muster.logs.message_document import header_and_messages
from muster.logs.open_turns import DraftCall
from muster.logs.reader import LogReader
from muster.logs.salvage import Record, value_at
from muster.logs.tool_actions import add_call, tool_names
from muster.logs.transcript import Transcript
from muster.logs.turn import Action, Outcome

TOOLS = tool_names(
    run="run_commands", edit="editor", read="read_files search_codebase", delegate="spawn_agent"
)

_TYPED = r"(?s)<user_input\b[^>]*>(.*)</user_input>"
_EXPANSION = r'(?s)<user_command slash="([^"]{1,100})">.*?(?:</user_command>|\Z)'
_NUDGES = ("[TASK RESUMPTION]", "The user approved switching to act mode.")


def recognises(head: bytes) -> bool:
    start = head[:2000].lstrip(b"\xef\xbb\xbf \r\n").partition(b'"messages"')[0]
    fields = (b'"updated_at"', b'"agent"', b'"sessionId"')
    return start.startswith(b"{") and all(field in start for field in fields)


def read(talk: Transcript) -> None:
    talk.bookkeeping = ("submit_and_exit",)
    header, messages = header_and_messages(talk.log)
    own, subagent = text(header.get("sessionId")) or talk.log.path.parent.name, ""
    talk.session = own
    if header.get("agent", "lead") != "lead":
        parent = text(table(header.get("origin")).get("parentThreadId")) or own
        talk.session, subagent = parent.partition("__")[0], own.rpartition("__")[2]
    with suppress(OSError, ValueError, UnreadableLog):
        about = table(Log(talk.log.path.with_name(f"{Path(talk.session).name}.json")).text())
        talk.folder = text(about.get("cwd") or about.get("workspace_root"))
        talk.began = about.get("started_at")
    talk.log.give(partial(_message, talk, subagent), messages)


def _message(talk: Transcript, subagent: str, message: Record) -> None:
    talk.time, content = message.get("ts"), message.get("content")
    key, blocks = f"{message.get('id')} {talk.time}", tables(content)
    said = joined([one for one in blocks if one.get("type") == "text"] if blocks else content)
    about = table(message.get("metadata"))
    shown = about.get("displayRole") not in ("system", "status", "error")
    if message.get("role") == "assistant":
        if not subagent and shown:
            talk.model = text(table(message.get("modelInfo")).get("id")) or talk.model
            talk.say(said)
        for block in blocks:
            if block.get("type") == "tool_use":
                _call(talk, block, subagent, key)
        return
    for block in blocks:
        if call := talk.awaited.get(text(block.get("tool_use_id"))):
            _result(talk, call, block)
    if subagent or not said:
        return
    if shown and (typed := _typed(said, blocks)):
        talk.ask(key, typed, mid_turn=about.get("userRunSpan") == 0)
    else:
        talk.wake(key)


def _typed(said: str, blocks: list[Record]) -> str:
    said = without(said, "mode_notice")
    if wrapped := re.match(_TYPED, said):
        said = wrapped[1].strip() or "[image]" * any(one.get("type") == "image" for one in blocks)
    elif not said.startswith("<user_command"):
        return ""
    return "" if said.startswith(_NUDGES) else re.sub(_EXPANSION, r"/\1", said)


def _call(talk: Transcript, block: Record, subagent: str, scope: str) -> None:
    tool, given = text(block.get("name")), table(block.get("input"))
    if tool == "run_commands":
        given = {"command": _commands(given.get("commands", given or block.get("input")))}
    elif tool == "editor":
        given = given | {"old_string": given.get("old_text"), "new_string": given.get("new_text")}
    elif tool == "submit_and_exit" and not subagent:
        talk.say(text(given.get("summary")))
    call = add_call(
        talk, TOOLS, text(block.get("id")), tool, given or block.get("input"), subagent, scope
    )
    if tool == "read_files":
        paths = [text(file.get("path")) for file in tables(given.get("files"))]
        call.paths = trimming.message("\n".join(paths))


def _commands(given: object) -> str:
    """As one command that succeeds only if each does, which is how the call is judged."""
    commands = []
    for one in given if isinstance(given, list) else [given]:
        if isinstance(one, dict):
            arguments = one["args"] if isinstance(one.get("args"), list) else []
            one = " ".join(map(text, [one.get("command"), *arguments]))
        commands.append(text(one).strip())
    chainable = not any(re.search(r"[\n#]|[&;]$", command) for command in commands)
    return (" && " if chainable else "\n").join(filter(None, commands))


def _result(talk: Transcript, call: DraftCall, block: Record) -> None:
    content = block.get("content")
    if isinstance(content, str) and content.startswith(("{", "[{")):
        with suppress(ValueError):
            content = value_at(content)[0]
    results = tables(content if isinstance(content, list) else [content])
    said = (text(one.get("result") or one.get("error") or one.get("text")) for one in results)
    output = "\n".join(filter(None, said)) or text(content)
    errors = [text(one.get("error")) for one in results if one.get("success") is False]
    if block.get("is_error"):
        talk.settle(call, error_outcome(output, ran=False), output)
    elif errors:
        code = last_number(r"exited with code (-?\d{1,10})", "\n".join(errors))
        why = errors[-1].removeprefix("Command failed: ")
        talk.settle(call, error_outcome(why, ran=True), output, code)
    else:
        ran = call.action is Action.RUN and any(one.get("success") for one in results)
        talk.settle(call, Outcome.OK, output, 0 if ran else None)


READER = LogReader(
    read,
    named=r"/sessions/[^/]+/[^/]+\.messages\.json$",
    knows_file=recognises,
    suffixes=(".json",),
)
