"""Lines that a harness or a habit puts in every prompt. They say nothing about the work in hand.

A refrain is a line or sentence of a session's first prompt that nearly all its others repeat.
It is a template once enough prompts hold it, in whatever order their sessions were imported.
"""

import re
import sqlite3
from collections import Counter
from collections.abc import Iterator

from muster.base.database import writing
from muster.history import store
from muster.history.saving import mark_changed
from muster.logs.transcript import digest

IN_ONE_SESSION, IN_ALL = 3, 4
"""Prompts that make a template. What was said once in each of three sessions is not one."""

_NEARLY_ALL = 0.75
_SHORTEST, _SHORTEST_ALONE = 16, 80
_LINES_AT_EACH_END = 40
_BLOCK = r"(?ms)^<([a-z]+[-_][\w-]{1,60})(?: [^<>\n]{0,500})?>.{0,20000}?</\1>"

_TEMPLATES = f"""
    SELECT digest FROM refrains r WHERE session = ? AND (prompts >= {IN_ONE_SESSION} OR {IN_ALL} <=
        (SELECT sum(prompts) FROM
            (SELECT prompts FROM refrains WHERE digest = r.digest LIMIT {IN_ALL})))
"""
# The rest of a divided turn was typed into a dialog, which no harness wraps.
_PROMPTS = """
    SELECT prompt FROM turns t WHERE session = ? AND origin = 'person' AND prompt NOT LIKE '/%'
    AND NOT EXISTS (SELECT 1 FROM turns p WHERE p.id = t.previous AND p.part_of IS NOT NULL)
    ORDER BY position
"""


def count(db: sqlite3.Connection) -> None:
    """Count in the sessions that changed, and mark as changed any other that this concerns."""
    reached = int(store.recall(db, "templates.revision") or 0)
    if not (changed := store.changed_sessions(db, reached)):
        return
    with writing(db):
        concerned: set[str] = set()
        for session in changed:
            found = _refrains([prompt for (prompt,) in db.execute(_PROMPTS, [session])])
            query = "SELECT digest, prompts FROM refrains WHERE session = ?"
            if found == (before := dict(db.execute(query, [session]).fetchall())):
                continue
            db.execute("DELETE FROM refrains WHERE session = ?", [session])
            # With more others than these, it was a template before and still is.
            others = f"SELECT session FROM refrains WHERE digest = ? LIMIT {IN_ALL}"
            for line in found.keys() | before.keys():
                if len(sessions := db.execute(others, [line]).fetchall()) < IN_ALL:
                    concerned.update(other for (other,) in sessions)
            rows = [(session, *counted) for counted in found.items()]
            db.executemany("INSERT INTO refrains VALUES (?, ?, ?)", rows)
        mark_changed(db, concerned.difference(changed))
        store.remember(db, "templates.revision", store.revision(db))


def blanked(db: sqlite3.Connection, session: str, prompt: str) -> str:
    """With spaces for the session's templates, so that every other word keeps its place."""
    if templates := {name for (name,) in db.execute(_TEMPLATES, [session])}:
        for name, start, end in list(_pieces(prompt, sentences=True)):
            if name in templates:
                prompt = prompt[:start] + " " * (end - start) + prompt[end:]
    return prompt


def _refrains(prompts: list[str]) -> dict[str, int]:
    # A short prompt that was sent again counts once.
    prompts = [*{p if len(p) < _SHORTEST_ALONE else n: p for n, p in enumerate(prompts)}.values()]
    if not prompts:
        return {}
    # In a lone prompt, only a line or a block to itself looks like something added.
    opening = _names(prompts[0], sentences=len(prompts) > 1)
    held: Counter[str] = Counter(opening)
    for seen, prompt in enumerate(prompts[1:], start=2):
        held.update(opening & _names(prompt, sentences=True))
        if seen - max(held.values(), default=0) > len(prompts) * (1 - _NEARLY_ALL):
            return {}
    return {name: n for name, n in held.items() if n >= len(prompts) * _NEARLY_ALL}


def _names(prompt: str, *, sentences: bool) -> set[str]:
    """A short prompt that is only ever itself, such as "still broken", is no template."""
    pieces = _pieces(prompt, sentences=sentences)
    if len(prompt) < _SHORTEST_ALONE:
        return {name for name, start, end in pieces if end - start < len(prompt)}
    return {name for name, _, _ in pieces}


def _pieces(prompt: str, *, sentences: bool) -> Iterator[tuple[str, int, int]]:
    """A name for each piece, and where it lies. A tag names its block, whatever that holds."""
    if "</" in prompt:
        for block in re.finditer(_BLOCK, prompt[:30_000]):
            if block.end() - block.start() < len(prompt):
                yield digest("block", block[1]), *block.span()
    lines = list(re.finditer(r"\S[^\n]*", prompt))
    if len(lines) > 2 * _LINES_AT_EACH_END:
        del lines[_LINES_AT_EACH_END:-_LINES_AT_EACH_END]
    for line in lines:
        spans = {line.span()}
        if sentences and len(line[0]) < 2_000:
            within = re.finditer(r"\S.*?(?:[.!?](?=\s)|$)", line[0])
            spans |= {(line.start() + one.start(), line.start() + one.end()) for one in within}
        for start, end in spans:
            if end - start >= _SHORTEST:
                yield digest(re.sub(r"\d+", "0", prompt[start:end].strip())), start, end
