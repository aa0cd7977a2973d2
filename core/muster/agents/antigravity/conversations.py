"""What a transcript does not say of its own conversation: its folder, and who started it."""

import re
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from muster.logs.fields import text
from muster.logs.log import Log, Shape, UnreadableLog
from muster.logs.salvage import Record

_LOGS = Path(".system_generated", "logs")
_CLOCK_STEP = 0.05
"""Seconds by which a file's time may lag."""

_looks: dict[Path, tuple[float, dict[str, str]]] = {}


def conversation_folder(log: Path) -> Path | None:
    """`brain/<id>`, unless the log was moved out of it."""
    return log.parents[2] if log.parent.parts[-2:] == _LOGS.parts else None


def starter(conversation: Path, written: float) -> str:
    """The id of the top conversation above a subagent's, or else its own."""
    brain = conversation.parent
    # One look at all the logs serves for every log that was `written` before it.
    if brain not in _looks or _looks[brain][0] <= written + _CLOCK_STEP:
        _looks[brain] = time.time(), _parents(brain)
    parents, chain = _looks[brain][1], [conversation.name]
    while (parent := parents.get(chain[-1])) and parent not in chain:
        chain.append(parent)
    return chain[-1]


def workspace(conversation: Path, first_prompt: str) -> str:
    """The list of typed prompts gives a conversation's id only from its second prompt on."""
    prompts = list(_records(conversation.parent.parent / "history.jsonl"))
    own = [one for one in prompts if one.get("conversationId") == conversation.name][:1]
    alike = [one for one in prompts if text(one.get("display")).strip() == first_prompt]
    folders = {text(one.get("workspace")) for one in own or alike}
    return folders.pop() if len(folders) == 1 else ""


def _parents(brain: Path) -> dict[str, str]:
    parents = {}
    for log in brain.glob(f"*/{_LOGS.as_posix()}/transcript*.jsonl"):
        for step in _records(log, ("type", "content")):
            if step.get("type") == "INVOKE_SUBAGENT":
                for child in re.findall(
                    r'"conversationId":\s*"([^"]+)"', text(step.get("content"))
                ):
                    parents[child] = log.parents[2].name
    return parents


def _records(path: Path, shape: Shape = ()) -> Iterator[Record]:
    with suppress(OSError, UnreadableLog):
        if path.is_file():
            yield from Log(path).records(shape)
