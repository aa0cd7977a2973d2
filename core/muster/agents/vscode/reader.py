"""VS Code's `chatSessions/<session>.jsonl`, or `.json` before 1.109."""

import re

from muster.agents.vscode import calls
from muster.agents.vscode.saved_chats import saved_chat, workspace_folder
from muster.logs.fields import number, table, tables, text
from muster.logs.reader import LogReader
from muster.logs.salvage import Record
from muster.logs.transcript import Transcript
from muster.logs.uris import path_in

_OPENING = (
    rb'(?:\xef\xbb\xbf)?\s*\{\s*(?:"kind": ?0, ?"v": ?\{)?(?:"\w+": ?[^{\[,]{0,200},\s*){0,8}'
    rb'"(?:requesterUsername|responderUsername|initialLocation)"'
)
_BUTTONS = r"@\w+ (?:Try Again|Continue: .*)$"
_UNFINISHED = (0, 4)
"""Of `modelState`: working, and waiting for the person."""


def read(talk: Transcript) -> None:
    chat = saved_chat(talk.log)
    requests = tables(chat.get("requests"))
    talk.bookkeeping, talk.time = calls.BOOKKEEPING, chat.get("creationDate")
    talk.session = text(chat.get("sessionId")) or talk.log.path.stem
    talk.folder = workspace_folder(talk.log.path.parent.parent) or _folder_in(requests)
    talk.log.give(lambda request: _request(talk, request), requests)
    if not requests and not talk.log.damaged:
        talk.log.line = 1  # a chat that was only opened is no sign of an unknown format


def _folder_in(requests: list[Record]) -> str:
    parts = [part for request in requests for part in tables(request.get("response"))]
    places = [part.get("baseUri") for part in parts]
    places += (table(part.get("toolSpecificData")).get("cwd") for part in parts)
    return next(filter(None, map(path_in, places)), "")


def _request(talk: Transcript, request: Record) -> None:
    message, sent = request.get("message"), number(request.get("timestamp"))
    said = text(table(message).get("text")) or text(message)
    if re.match(r"/compact\b", said):  # its answer is the editor's, and closes no turn
        return
    talk.time, talk.model = sent, text(request.get("modelId")).rpartition("/")[2] or talk.model
    # A fork gives its copy of a request a new id and time, but keeps the response's time.
    began = number(request.get("responseTimestamp")) or sent
    key = f"{began} {said}" if began else f"{talk.session} {talk.previous} {said}"
    unasked = ("isSystemInitiated", "confirmation", "hiddenFromTranscript")
    if any(map(request.get, unasked)) or re.match(_BUTTONS, said):
        talk.wake(key)
    else:
        talk.ask(key, said.strip() or "[attachment]")
    metadata = table(table(request.get("result")).get("metadata"))
    if rounds := tables(metadata.get("toolCallRounds")):
        _as_asked(talk, request, rounds, table(metadata.get("toolCallResults")))
    else:
        _as_shown(talk, request)
    talk.time = table(request.get("modelState")).get("completedAt")
    last = text(rounds[-1].get("response")) if rounds and not rounds[-1].get("toolCalls") else ""
    talk.say(last or _closing(request))


def _as_asked(talk: Transcript, request: Record, rounds: list[Record], results: Record) -> None:
    """The rounds have every call of the main agent, and the window has the exit codes."""
    shown = calls.shown_calls(request)
    delegated = [part for part in shown if part.get("subAgentInvocationId")]
    own = {calls.call_id(p.get("toolCallId")): p for p in shown if p not in delegated}
    ids = {calls.call_id(one.get("id")) for r in rounds for one in tables(r.get("toolCalls"))}
    strays = [part for ref, part in own.items() if ref not in ids]
    for each in rounds:
        if each.get("toolCalls") or each is not rounds[-1]:
            talk.say(text(each.get("response")))
        for asked in tables(each.get("toolCalls")):
            ref = calls.call_id(asked.get("id"))
            part = own.get(ref) or _same_command(asked, strays)
            calls.add_asked(talk, asked, part, results.get(text(asked.get("id"))))
            for inner in [p for p in delegated if p["subAgentInvocationId"] == ref]:
                delegated.remove(inner)
                calls.add_shown(talk, inner)
    for inner in delegated:
        calls.add_shown(talk, inner)


def _same_command(asked: Record, strays: list[Record]) -> Record:
    """Older releases show a call under an id of their own."""
    command = text(table(asked.get("arguments")).get("command"))
    found = (n for n, part in enumerate(strays) if command and calls.command_in(part) == command)
    return {} if (at := next(found, None)) is None else strays.pop(at)


def _as_shown(talk: Transcript, request: Record) -> None:
    unfinished = table(request.get("modelState")).get("value") in _UNFINISHED
    shown, words = calls.shown_calls(request), ""
    for part in tables(request.get("response")):
        if part not in shown:
            words += _prose(part)
        # What a hook denied has another id here than it will have in the rounds.
        elif not (unfinished and calls.is_refused(part) and part.get("presentation") == "hidden"):
            talk.say(words)
            words = ""
            calls.add_shown(talk, part)


def _closing(request: Record) -> str:
    words = ""
    for part in tables(request.get("response")):
        is_work = part.get("toolId") and part["toolId"] not in calls.BOOKKEEPING
        words = "" if is_work else words + _prose(part)
    return re.sub(r"(?m)^`{3,}\s*\n`{3,}$", "", words)  # an edit is shown in an empty fence


def _prose(part: Record) -> str:
    if part.get("kind") == "inlineReference":
        target = table(part.get("inlineReference"))
        path = path_in(target.get("uri") or target).replace("\\", "/")
        return f"`{text(part.get('name') or target.get('name')) or path.rpartition('/')[2]}`"
    return "" if "kind" in part else text(part.get("value"))


READER = LogReader(
    read,
    named=r"/(?:chatSessions|emptyWindowChatSessions)/[^/]+\.jsonl?$",
    knows_file=lambda head: re.match(_OPENING, head) is not None,
    suffixes=(".jsonl", ".json"),
    skipped_folders=("chatEditingSessions",),
)
