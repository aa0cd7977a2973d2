"""A chat as VS Code saves it: one document, or a journal of edits to one."""

import re
from contextlib import suppress
from pathlib import Path
from typing import Any

from muster.logs.fields import number, table
from muster.logs.log import Log, UnreadableLog
from muster.logs.salvage import Record, salvage
from muster.logs.uris import path_in

_WHOLE, _SET, _EXTEND, _DELETE = range(4)


def saved_chat(log: Log) -> Record:
    if log.path.suffix != ".jsonl" and not re.match(rb'\W*"kind"', log.head(200)):
        documents, fault = salvage(log.text())
        if fault:
            raise UnreadableLog(fault)
        return documents[0] if documents else {}
    chat: Record = {}
    log.feed(lambda edit: _apply(chat, edit))
    return chat


def _apply(chat: Record, edit: Record) -> None:
    if edit["kind"] == _WHOLE:
        chat.clear()
        chat.update(edit["v"])
        return
    *trail, last = edit["k"]
    holder: Any = chat
    for step in trail:
        holder = holder[step]
    if edit["kind"] == _SET:
        holder[last] = edit.get("v")
    elif edit["kind"] == _EXTEND:
        before = holder.get(last) if isinstance(holder, dict) else holder[last]
        holder[last] = (before or [])[: number(edit.get("i"))] + (edit.get("v") or [])
    elif edit["kind"] == _DELETE and isinstance(holder, dict):
        holder.pop(last, None)


def workspace_folder(storage: Path) -> str:
    """Empty for a window with no folder, or with several."""
    with suppress(OSError, UnreadableLog):
        if (described := storage / "workspace.json").is_file():
            return path_in(table(Log(described).text().strip()).get("folder"))
    return ""
