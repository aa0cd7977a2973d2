"""Qwen Code's `projects/<folder>/chats/<session>.jsonl`, and a file for each subagent.

The records have Claude Code's envelope around Gemini's message parts.
"""

import re
from functools import partial

from muster.logs.error_outcome import error_outcome
from muster.logs.fields import joined, last_number, number, table, tables, text
from muster.logs.open_turns import DraftCall
from muster.logs.reader import LogReader
from muster.logs.record_tree import RecordTree
from muster.logs.salvage import Record
from muster.logs.tool_actions import add_call, tool_names
from muster.logs.transcript import Transcript
from muster.logs.turn import Action, Origin, Outcome

BOOKKEEPING = ("todo_write",)
TOOLS = tool_names(run="run_shell_command", edit="notebook_edit", read="read_many_files")

_MID_TURN = "mid_turn_user_message"
_ADDED = ("<qwen:", "<system-reminder>")
_REFERENCED = "--- Content from referenced files ---"


def recognises(record: Record) -> bool:
    own_body = "systemPayload" in record or "parts" in table(record.get("message"))
    return own_body and "sessionId" in record and "uuid" in record


def read(talk: Transcript) -> None:
    talk.bookkeeping, talk.session = BOOKKEEPING, talk.log.path.stem
    talk.log.feed(partial(_take, talk, RecordTree(talk), set()))


def _take(talk: Transcript, tree: RecordTree, background: set[str], record: Record) -> None:
    kind, uuid, parent = (text(record.get(field)) for field in ("type", "uuid", "parentUuid"))
    talk.time = record.get("timestamp")
    talk.session = text(record.get("sessionId")) or talk.session
    talk.folder = text(record.get("cwd")) or talk.folder
    subagent = text(record.get("agentId")) or "subagent" if record.get("isSidechain") else ""
    parts = [
        one for one in tables(table(record.get("message")).get("parts")) if not one.get("thought")
    ]
    if kind == "user" and not subagent:
        tree.go_to(parent)
        _prompt(talk, record, parts, uuid or f"{talk.session} {talk.time}")
    elif kind == "assistant" and not subagent:
        talk.model = text(record.get("model")) or talk.model
        talk.say("".join(text(part.get("text")) for part in parts))
    for part in parts:
        if made := table(part.get("functionCall")):
            ref, tool = text(made.get("id")), text(made.get("name"))
            add_call(talk, TOOLS, ref, tool, made.get("args"), subagent, scope=uuid)
            if table(made.get("args")).get("is_background"):
                background.add(ref)
        answer = table(part.get("functionResponse"))
        if answer and (call := talk.awaited.get(text(answer.get("id")))):
            about = table(record.get("toolCallResult"))
            _result(talk, call, table(answer.get("response")), about, call.ref in background)
    tree.add(uuid, parent, spoken=kind in ("user", "assistant"))


def _prompt(talk: Transcript, record: Record, parts: list[Record], key: str) -> None:
    subtype = text(record.get("subtype"))
    said = text(table(record.get("systemPayload")).get("displayText"))
    own = [part for part in parts if not text(part.get("text")).lstrip().startswith(_ADDED)]
    said = said or joined(own).partition(_REFERENCED)[0].strip()
    said = said or "[image]" * any("inlineData" in part for part in parts)
    # Older releases give no provenance.
    typed = record.get("provenance", "real_user") == "real_user" and subtype in ("", _MID_TURN)
    if said and subtype == "cron":
        talk.ask(key, said, origin=Origin.SCRIPT)
    elif said and typed:
        talk.ask(key, said, mid_turn=subtype == _MID_TURN)
    else:
        talk.wake(key)


def _result(
    talk: Transcript, call: DraftCall, response: Record, about: Record, background: bool
) -> None:
    """A subagent's log has the response alone, with nothing `about` it."""
    output, code = text(response.get("error") or response.get("output")), None
    shown = table(about.get("resultDisplay"))
    if call.action is Action.RUN:
        told = last_number(r"\nExit Code: (-?\d{1,10})\n", output[-1000:])
        code = number(shown.get("exitCode", told))
        if output.startswith("Command: ") and "\nOutput: " in output:
            output = output.partition("\nOutput: ")[2].rsplit("\nError: ", 1)[0]
    failed = "error" in response or about.get("status") == "error"
    if about.get("errorType") == "execution_denied":
        outcome = Outcome.DENIED
    elif about.get("status") == "cancelled":
        refused = re.search(r"User did not allow|declined|denied", output[:200])
        outcome = Outcome.DENIED if refused else Outcome.INTERRUPTED
    elif failed and code is None:
        outcome = error_outcome(output, ran="status" in about or call.action is not Action.RUN)
    elif background and not code:
        outcome, code = Outcome.BACKGROUND, None
    else:
        outcome = Outcome.FAILED if failed else Outcome.OK
    talk.settle(call, outcome, output, code)


READER = LogReader(
    read,
    named=r"/\.qwen/projects/[^/]+/(chats|subagents/[^/]+)/[^/]+\.jsonl$",
    knows_record=recognises,
)
