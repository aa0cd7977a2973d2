"""The Cursor editor's `state.vscdb`. Its other table holds the sign-in, and is never read."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from muster.agents.cursor import calls
from muster.agents.cursor.reader import NOT_TYPED
from muster.logs.fields import number, table, tables, text
from muster.logs.open_turns import DraftCall
from muster.logs.reader import LogReader
from muster.logs.salvage import Record
from muster.logs.sqlite_log import SQLITE_START, opened
from muster.logs.transcript import Transcript
from muster.logs.turn import Action, Outcome
from muster.logs.uris import path_in

if TYPE_CHECKING:
    from sqlite3 import Connection

_PERSON = 1
_CHATS = """
    SELECT key, CAST(value AS TEXT) FROM cursorDiskKV
    WHERE key > 'composerData:' AND key < 'composerData;' AND value IS NOT NULL
"""
_BUBBLE = "SELECT CAST(value AS TEXT) FROM cursorDiskKV WHERE key = ?"
_ENDS = {"error": Outcome.FAILED, "cancelled": Outcome.INTERRUPTED}


def read(talk: Transcript) -> None:
    talk.lossy, talk.rank, talk.bookkeeping = True, 2, calls.BOOKKEEPING
    with opened(talk.log.path) as db:
        for key, value in db.execute(_CHATS):
            if chat := table(value):
                _chat(talk, db, key.partition(":")[2], chat)
            else:
                talk.log.skip(f"{key} is not a JSON object")


def _chat(talk: Transcript, db: "Connection", own: str, chat: Record) -> None:
    parent = text(table(chat.get("subagentInfo")).get("parentComposerId"))
    folder = path_in(table(chat.get("workspaceIdentifier")).get("uri"))
    talk.begin_session(parent or own, folder)
    talk.time = chat.get("createdAt")
    talk.model = text(table(chat.get("modelConfig")).get("modelName"))
    made: list[DraftCall] = []

    def take(bubble: Record) -> None:
        talk.time = bubble.get("createdAt") or talk.time
        said, key = text(bubble.get("text")).strip(), text(bubble.get("bubbleId"))
        places = bubble.get("workspaceUris")
        if not talk.folder and isinstance(places, list) and places:
            talk.folder = path_in(places[0])
        key = key if len(key) > 20 else f"{own} {talk.previous} {said}"
        if parent or bubble.get("type") != _PERSON:
            talk.say("" if parent or bubble.get("isThought") else said)
            if (tool := table(bubble.get("toolFormerData"))).get("name"):
                made.append(_call(talk, key if len(key) == 36 else "", tool, parent and own))
        elif bubble.get("isSimulatedMsg") or said.startswith(NOT_TYPED):
            talk.wake(key)
        elif said or bubble.get("images"):
            talk.ask(key, said or "[image]")

    talk.log.give(take, _bubbles(talk, db, own, chat))
    calls.settle_as_hooked(talk, made, own)


def _bubbles(talk: Transcript, db: "Connection", own: str, chat: Record) -> Iterator[Record]:
    headers = tables(chat.get("fullConversationHeadersOnly"))
    yield from () if headers else tables(chat.get("conversation"))
    for header in headers:
        key = f"bubbleId:{own}:{header.get('bubbleId')}"
        (value,) = db.execute(_BUBBLE, [key]).fetchone() or (None,)
        if bubble := table(value):
            yield header | bubble
        elif value:
            talk.log.skip(f"{key} is not a JSON object")


def _call(talk: Transcript, ref: str, tool: Record, subagent: str) -> DraftCall:
    arguments = table(tool.get("params")) | table(tool.get("rawArgs"))
    call = calls.add(talk, ref, text(tool["name"]), arguments, subagent)
    result, status = table(tool.get("result")), text(tool.get("status"))
    output, code = text(result.get("output")), result.get("exitCodeV2", result.get("exitCode"))
    if call.action is Action.RUN and (
        result.get("rejected") or tool.get("userDecision") == "rejected"
    ):
        talk.settle(call, Outcome.DENIED)
    elif status in _ENDS:
        talk.settle(call, _ENDS[status], output or text(tool.get("error")), number(code))
    elif status == "completed":
        unknown = call.action is Action.RUN and number(code) is None
        talk.settle(call, Outcome.NO_RESULT if unknown else Outcome.OK, output, number(code))
    return call


READER = LogReader(
    read,
    named=r"/Cursor/User/globalStorage/state\.vscdb$",
    knows_file=lambda head: head.startswith(SQLITE_START) and b"cursorDiskKV" in head,
    suffixes=(".vscdb",),
)
