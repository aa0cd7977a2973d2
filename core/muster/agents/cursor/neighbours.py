"""What a transcript does not say of itself, and the files around it do."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from muster.logs.fields import joined, table, tables, text
from muster.logs.log import Log, UnreadableLog
from muster.logs.salvage import Record

TRANSCRIPTS = "agent-transcripts"
_PATH_KEYS = ("path", "working_directory", "target_directory")


class _Mentions(NamedTuple):
    briefs: set[str]
    paths: set[str]
    opening: list[str]
    """Its first prompt, if it has one."""


def slug(folder: str) -> str:
    """Cursor's name for a project. It cannot be turned back."""
    return re.sub(r"[^A-Za-z0-9]+", "-", folder).strip("-")


def transcripts_folder(log: Path) -> Path:
    named = (up for up in log.parents[:3] if up.name == TRANSCRIPTS)
    return next(named, log.parent.parent if log.parent.name == log.stem else log.parent)


def briefed_by(transcripts: Path, prompt: str, session: str, since: float = 0) -> str:
    """The other session that gave a subagent these words. The subagent's own log has no mark."""
    others = (one for one in _each(transcripts, since) if one[0] != session)
    return next((other for other, found in others if prompt in found.briefs), "")


def started_by(transcripts: Path, prompt: str, session: str) -> str:
    """The person's session above a subagent, which another subagent may have briefed."""
    chain = [session]
    while prompt and (parent := briefed_by(transcripts, prompt, chain[-1])) not in ("", *chain):
        chain.append(parent)
        prompt = "".join(next((one.opening for s, one in _each(transcripts) if s == parent), []))
    return chain[-1] if chain[1:] else ""


def query_in(message: str) -> str:
    """Empty for a message that only the client's own tags make up."""
    _, wrapped, rest = message.partition("<user_query>")
    said = (rest.rpartition("</user_query>")[0] or rest if wrapped else message).strip()
    return said if wrapped or not said.startswith("<") else ""


def project_folder(log: Path) -> str:
    """One that is named nearby or exists, and has the project's slug."""
    if (transcripts := transcripts_folder(log)).name != TRANSCRIPTS:
        return ""
    project = transcripts.parent
    notes = [project / ".workspace-trusted"]
    for note in notes + list(project.parent.parent.glob(f"chats/*/{slug(log.stem)}/meta.json")):
        with suppress(OSError, UnreadableLog):
            facts = table(Log(note).text().strip()) if note.is_file() else {}
            if folder := text(facts.get("workspacePath") or facts.get("cwd")):
                return folder
    wanted = project.name.lower()
    if found := _on_disk(Path(project.absolute().anchor), wanted):
        return found
    for path in (path for _, found in _each(transcripts) for path in sorted(found.paths)):
        for end in re.finditer(r"[/\\]|$", path):
            if slug(path[: end.start()]).lower() == wanted:
                return path[: end.start()]
    return ""


def _on_disk(folder: Path, wanted: str) -> str:
    if (so_far := slug(str(folder)).lower()) == wanted:
        return str(folder)
    if so_far and not wanted.startswith(f"{so_far}-"):
        return ""
    with suppress(OSError):
        inside = (folder / name for name in sorted(os.listdir(folder)) if slug(name))
        near = (one for one in inside if wanted.startswith(slug(str(one)).lower()) and one.is_dir())
        return next(filter(None, (_on_disk(one, wanted) for one in near)), "")
    return ""


def _each(transcripts: Path, since: float = 0) -> Iterator[tuple[str, _Mentions]]:
    with suppress(OSError):
        for name in sorted(os.listdir(transcripts)):
            own = (name,) if name.endswith(".jsonl") else (name, f"{name}.jsonl")
            with suppress(OSError, UnreadableLog):
                status = os.stat(path := os.path.join(transcripts, *own))
                if status.st_mtime >= since and os.path.isfile(path):
                    found = _mentions(path, status.st_size, status.st_mtime_ns)
                    yield name.removesuffix(".jsonl"), found


@lru_cache(maxsize=10_000)
def _mentions(path: str, *stamp: int) -> _Mentions:
    found = _Mentions(set(), set(), [])

    def take(record: Record) -> None:
        content = table(record.get("message")).get("content")
        if record.get("role") == "user" and not any(found.opening):
            found.opening[:] = [query_in(joined(content))]
        for block in tables(content):
            given = table(block.get("input"))
            if block.get("name") in ("Task", "Subagent"):
                found.briefs.add(text(given.get("prompt")).strip())
            if len(found.paths) < 20:
                found.paths.update(text(given.get(key))[:500] for key in _PATH_KEYS)

    Log(Path(path), brief=True).feed(take)
    return found
