"""What OpenCode's messages mean, in either major version and wherever they were stored."""

import re
from collections.abc import Iterable
from heapq import merge
from operator import attrgetter
from typing import NamedTuple

from muster.logs import dialog_words
from muster.logs.error_outcome import error_outcome
from muster.logs.fields import joined, number, table, tables, text
from muster.logs.salvage import Record
from muster.logs.tool_actions import add_call, tool_names
from muster.logs.transcript import SHORTEST_UNIQUE_ID, Transcript
from muster.logs.turn import Action, Outcome

BOOKKEEPING = ("todowrite", "todoread")
TOOLS = tool_names(edit="multiedit patch", read="list", delegate="subagent")

_OWN_COMMAND = "The following tool was executed by the user"
_FEEDBACK = (
    "The user rejected permission to use this specific tool call with the following feedback:"
)
_CUT_OFF = r"User aborted the command|terminated command after exceeding timeout"


class SessionMessage(NamedTuple):
    id: str
    created: int
    """A fork's copy has a new id, but the same time."""
    role: str
    data: Record
    parts: list[Record]
    subagent: str = ""


def session_message(
    key: str, role: str, data: Record, parts: list[Record], stored_at: object = None
) -> SessionMessage:
    created = number(table(data.get("time")).get("created")) or number(stored_at) or 0
    return SessionMessage(key, created, role, data, parts)


def in_time_order(*lists: Iterable[SessionMessage]) -> Iterable[SessionMessage]:
    return merge(*lists, key=attrgetter("created"))


def tell(talk: Transcript, session: str, folder: str, messages: Iterable[SessionMessage]) -> None:
    """One conversation, with its subagents' messages among its own."""
    talk.bookkeeping = BOOKKEEPING
    talk.begin_session(session, folder)
    asked, replied, by_hand, overflowed = "", 0, False, False
    for message in messages:
        talk.time = message.created
        if message.subagent:
            _reply(talk, message)
        elif message.role == "assistant":
            if not by_hand and message.data.get("summary") is not True:
                _reply(talk, message)
                replied = number(table(message.data.get("time")).get("completed")) or 0
            by_hand = False
        elif message.role in ("user", "synthetic"):
            typed = _typed(message.parts) if message.role == "user" else ""
            by_hand = joined(message.parts) == _OWN_COMMAND
            # When a prompt overflows the context, the client sends it again after the summary.
            if typed and not (overflowed and typed == asked):
                talk.ask(f"{message.created} {typed}", typed, mid_turn=message.created < replied)
                asked = typed
            else:
                talk.wake(f"opencode {message.created}")
            overflowed = any(part.get("overflow") for part in message.parts)


def _typed(parts: list[Record]) -> str:
    own = [part for part in parts if not (part.get("synthetic") or part.get("ignored"))]
    said = joined([part for part in own if part.get("type") == "text"]).strip()
    # `opencode run` puts quotes around an argument that holds a space.
    if " " in said and said[0] == said[-1] == '"' and '"' not in said[1:-1].replace('\\"', ""):
        return said[1:-1].replace('\\"', '"')
    return said or "[image]" * any(text(part.get("mime")).startswith("image/") for part in own)


def _reply(talk: Transcript, message: SessionMessage) -> None:
    data, more = message.data, False
    if not message.subagent:
        talk.model = text(data.get("modelID") or table(data.get("model")).get("id")) or talk.model
    for part in message.parts:
        if part.get("type") == "tool":
            _call(talk, part, message)
        elif part.get("type") == "text" and not (message.subagent or part.get("synthetic")):
            talk.say(text(part.get("text")), more=more)
            more = more or bool(text(part.get("text")).strip())


def _call(talk: Transcript, part: Record, message: SessionMessage) -> None:
    state, tool = table(part.get("state")), text(part.get("tool") or part.get("name"))
    given, details = table(state.get("input")), table(state.get("metadata"))
    if "patchText" in given:
        tool, given = "apply_patch", {"patch": given["patchText"]}
    ref, scope = text(part.get("callID") or part.get("id")), str(message.created)
    if message.subagent and len(ref) < SHORTEST_UNIQUE_ID:
        ref = f"{message.id} {ref}"  # or it would be numbered among calls that a fork copies
    call = add_call(talk, TOOLS, ref, tool, given, message.subagent, scope)
    if re.match(r"/|[A-Za-z]:", folder := text(given.get("workdir"))):
        call.folder = folder
    output, code = text(state.get("output")) or joined(state.get("content")), None
    if state.get("status") == "error":
        fault = table(state.get("error"))
        output = text(fault.get("message") or state.get("error"))
        # A command that ran is "completed", whatever its exit code.
        ran = fault.get("type") == "tool.execution" if fault else call.action is not Action.RUN
        refused = fault.get("type") == "permission.rejected"
        outcome = Outcome.DENIED if refused else error_outcome(output, ran=ran)
    elif state.get("status") != "completed":
        return
    elif tool == "invalid":  # stands in for a tool that does not exist
        outcome = Outcome.FAILED
    elif details.get("status") == "running":
        outcome = Outcome.BACKGROUND
    else:
        code = number(details.get("exit"))
        # Only early releases leave the exit code out for a command that ran to its end.
        cut_off = tool == "shell" or "exit" in details or re.search(_CUT_OFF, output[-500:])
        stopped = call.action is Action.RUN and code is None and cut_off
        outcome = Outcome.INTERRUPTED if stopped else Outcome.OK
    talk.settle(call, outcome, output, code)
    if message.subagent:
        return
    if outcome is Outcome.DENIED and output.startswith(_FEEDBACK):
        talk.break_in(output.removeprefix(_FEEDBACK).strip())
    elif tables(given.get("questions")) and isinstance(answers := details.get("answers"), list):
        talk.break_in(dialog_words.in_answers(given, {"answers": dict(enumerate(answers))}))
