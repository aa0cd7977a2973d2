"""triggers.md: the documents to read when a keyword comes up or the agent touches something."""

import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from muster.base.errors import MusterError
from muster.base.inside import is_inside, read_inside
from muster.base.trigger_places import TRIGGERS
from muster.base.words import words

MAX_CHARACTERS = 100_000
MAX_ROW = 4_000

_CELL_END = re.compile(r"(?<!\\)\|")
_RULE = re.compile(r"[\s|:]*-[\s|:-]*")
_BULLET = re.compile(r"\s*(?:[-*+]|\d+[.)])\s+")
_BOLD = re.compile(r"^\*\*(?!/)|(?<=[^/*])\*\*(?=:|$)|(?<=:)\*\*(?!/)")
_ARROW = re.compile(r"->|=>|→")
_CONDITION = re.compile(r"(?:`[^`]*`|[^,;，、；])+")
_ACTION = re.compile(r"(?i)(path|file|touch|edit|command|run)s?\s*[:：]\s*(.+)")
_TARGET = re.compile(
    r"\[\[(?P<note>[^\[\]|]+)[^\[\]]{0,200}\]\]"
    r"|\[[^\[\]]*\]\((?:<(?P<spaced>[^<>]+)>|(?P<link>[^()\s]+))[^()]{0,200}\)"
    r"|`(?P<code>[^`]+)`"
    r"|(?P<word>[^\s,;，、`\[]+)"
)
_PATH_LIKE = re.compile(r"[/\\]$|[^.]\.[A-Za-z]\w{1,7}(?:#.*)?$")
_TARGET_HEADING = re.compile(r"(?i)\b(files?|doc(ument)?s?|load|read|targets?|notes?|open)\b")
_PROSE_OPENING = re.compile(r"(?i)^\W*(?:see|note|example|source|format|e\.g)\b|(?:[^\s,]+ ){6}")
_NO_TARGET = ("none", "nothing", "n/a", "tbd", "todo")
_ACTION_HEADING = re.compile(r"(?i)\s*actions?\s*")


class Trigger(NamedTuple):
    line: int
    keywords: tuple[str, ...]
    paths: tuple[str, ...]
    commands: tuple[str, ...]
    targets: tuple[str, ...]
    """Relative to the folder of triggers.md."""


class DeadTarget(NamedTuple):
    line: int
    target: str
    message: str


def read_triggers(file: Path) -> list[Trigger]:
    text = read_inside(file.parent, file).text
    if len(text) > MAX_CHARACTERS:
        raise MusterError(
            f"{file}: {len(text):,} characters is over the limit of {MAX_CHARACTERS:,}",
            hint="Every prompt is matched against it, so keep to the rows that matter.",
        )
    return parse_triggers(text)


def parse_triggers(text: str) -> list[Trigger]:
    """Table rows, and list items such as `- conditions -> targets`. Other lines are prose."""
    rows = (_trigger(number, conditions, targets) for number, conditions, targets in _rows(text))
    return [row for row in rows if row.targets]


def dead_targets(file: Path) -> list[DeadTarget]:
    """For lint. A missing triggers.md has none."""
    return [
        DeadTarget(trigger.line, target, f"the trigger's target {target} {fault}")
        for trigger in read_triggers(file)
        for target in trigger.targets
        if (fault := target_fault(file.parent, target))
    ]


def target_fault(root: Path, target: str) -> str:
    """Why an agent cannot be pointed at this; empty when it can."""
    if not is_inside(root, root / target):
        return f"is outside the folder of {TRIGGERS}"
    return "" if os.path.exists(root / target) else f"does not exist; give its path from {TRIGGERS}"


def _rows(text: str) -> Iterator[tuple[int, str, str]]:
    text = re.sub(r"(?s)<!--.*?(?:-->|\Z)", lambda comment: "\n" * comment[0].count("\n"), text)
    lines = [line[:MAX_ROW] for line in text.split("\n")]
    column: int | None = 1
    fenced = False
    for number, (line, below) in enumerate(zip(lines, [*lines[1:], ""], strict=True), start=1):
        fenced ^= line.lstrip().startswith(("```", "~~~"))
        if fenced or _is_rule(line):
            continue
        cells = _CELL_END.split(line.strip().removeprefix("|"))
        if (bullet := _BULLET.match(line)) and (sides := _sides(line[bullet.end() :])):
            yield number, *sides
        elif _is_rule(below):
            column = _target_column(cells)
        elif not line.strip():
            continue
        elif len(cells) == 1 and (sides := _bare_sides(line)):
            yield number, *sides
        elif column is not None and len(cells) > column:
            yield number, cells[0], cells[column].replace("\\|", "|")


def _sides(item: str) -> tuple[str, str] | None:
    """Prose has colons too, so a colon is an arrow only when nothing but documents follow it."""
    if bold := re.fullmatch(r"\s*(\*\*|__)((?:(?!\1).)+)\1\s*", item):
        item = bold[2]
    if arrow := _ARROW.search(item):
        return item[: arrow.start()], item[arrow.end() :]
    conditions, colon, targets = item.replace(":** ", "**: ").rpartition(": ")
    if colon and all(map(_target, _TARGET.finditer(targets))) and "|" not in conditions:
        return conditions, targets
    return None


def _bare_sides(line: str) -> tuple[str, str] | None:
    """With no bullet to mark it as a row, a line must end in nothing but documents."""
    sides = None if line.startswith(("#", ">")) else _sides(line)
    if not sides or _PROSE_OPENING.search(sides[0]):
        return None
    found = [_target(one) for one in _TARGET.finditer(sides[1]) if one[0].strip("*_")]
    return sides if found and all(found) else None


def _is_rule(line: str) -> bool:
    return "|" in line and _RULE.fullmatch(line) is not None


def _target_column(headings: list[str]) -> int | None:
    """None for a table of what to write rather than what to read."""
    named = [n for n, heading in enumerate(headings) if n and _TARGET_HEADING.search(heading)]
    if named:
        return named[0]
    return None if any(map(_ACTION_HEADING.fullmatch, headings[1:2])) else 1


def _trigger(line: int, conditions: str, targets: str) -> Trigger:
    keywords: list[str] = []
    paths: list[str] = []
    commands: list[str] = []
    for typed in _CONDITION.findall(conditions.replace("<br>", ",")):
        condition = _BOLD.sub("", typed.strip()).replace("`", "").strip()
        condition = condition.strip("\"'“”‘’")
        if action := _ACTION.fullmatch(condition):
            if action[1].lower() in ("command", "run"):
                commands.append(action[2].rstrip("*"))
            else:
                paths.append(action[2])
        elif " " not in condition and re.search(r"/$|/\*|\*\.|/[^/]*\.\w+$", condition):
            paths.append(condition)
        elif words(condition):
            keywords.append(condition.strip("*"))
    return Trigger(line, tuple(keywords), tuple(paths), tuple(commands), _targets(targets))


def _targets(cell: str) -> tuple[str, ...]:
    """A lone word is meant as a file, such as Makefile. If it is none, lint will say so."""
    found = dict.fromkeys(filter(None, map(_target, _TARGET.finditer(cell.replace("<br>", ",")))))
    word = cell.strip().strip("`")
    lone = re.fullmatch(r"\w[\w/-]*", word, re.ASCII) and word.lower() not in _NO_TARGET
    return (word,) if lone and not found else tuple(found)


def _target(found: re.Match[str]) -> str:
    """Empty for prose, a web address, or a pattern such as `projects/[name].md`."""
    kind = found.lastgroup or ""
    text = found[kind].strip()
    if kind == "word":
        text = text.strip("*()\"'“”‘’").rstrip(".:")
    if kind in ("word", "code") and not (
        _PATH_LIKE.search(text) or (kind == "code" and "/" in text)
    ):
        return ""
    if re.search(r"://|[\[\]<>{}*]", text):
        return ""
    path = (unquote(text) if kind == "link" else text).partition("#")[0].strip("\\")
    path = path.replace("\\", "/").removeprefix("./")
    return f"{path}.md" if kind == "note" and path and not _PATH_LIKE.search(path) else path
