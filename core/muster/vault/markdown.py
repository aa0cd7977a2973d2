"""What each line of a Markdown text is: prose, a heading, code or a comment.

This follows CommonMark's block rules, and the tests hold it to markdown-it's reading. That parser
is not used here because importing it would take most of the session-start hook's time, and
running it would take as long as all the rest of a first lint.
"""

import re
from enum import Enum
from typing import NamedTuple

MAX_NESTING = 40

_QUOTE = re.compile(r" {0,3}> ?")
_ITEM = re.compile(r" {0,3}(?:[-+*]|(\d{1,9})[.)])(?: {1,4}(?=[^ ])| |$)")
_FENCE = re.compile(r" {0,3}(`{3,}+(?=[^`]*$)|~{3,})")
_HEADING = re.compile(r" {0,3}(#{1,6})(?: |$)")
_UNDERLINE = re.compile(r" {0,3}(?:=+|-+) *$")
_RULE = re.compile(r" {0,3}([-*_])(?: *+\1){2,}+ *$")
_COMMENT = re.compile(r" {0,3}<!--")
_BULLET = re.compile(r"[ \t>]*+(?:(?:[-+*•]|\d{1,9}[.)])(?:\s+|$)(?:\[[ xX]\]\s+)?)?")
_QUOTED = 0  # in place of a list item's width


class LineRole(Enum):
    BLANK = "blank"
    """Also a rule, or the line under a heading."""
    FRONTMATTER = "frontmatter"
    HEADING = "heading"
    PROSE = "prose"
    CODE = "code"
    COMMENT = "comment"


class Heading(NamedTuple):
    line: int
    level: int
    text: str


def scan(lines: list[str], start: int = 0) -> tuple[list[LineRole], list[Heading]]:
    """A role for every line, and the headings. The first `start` lines are frontmatter."""
    scanner = _Scanner([LineRole.FRONTMATTER] * start)
    for line in lines[start:]:
        scanner.roles.append(scanner.read_plain(line) or scanner.read(line.expandtabs(4)))
    return scanner.roles, scanner.headings


def without_bullet(line: str) -> str:
    return (line if line[:1].isalpha() else line[len(bullet(line)) :]).strip()


def bullet(line: str) -> str:
    """The indent, quote marks, list marker and checkbox that a line starts with."""
    found = _BULLET.match(line)
    return found[0] if found else ""


class _Scanner:
    def __init__(self, roles: list[LineRole]) -> None:
        self.roles = roles
        self.headings: list[Heading] = []
        self.containers: list[int] = []  # the width of each open list item or quote
        self.fence = ""
        self.in_comment = False
        self.paragraph = ""  # the last line of the open paragraph

    def read_plain(self, line: str) -> LineRole | None:
        """A short cut for most lines: empty, or an unindented sentence, heading or list item."""
        if self.fence or self.in_comment:
            return None
        if not line and _QUOTED not in self.containers:
            self.paragraph = ""
            return LineRole.BLANK
        if line[:3] == "## " and "\t" not in line:
            self.containers, self.paragraph = [], ""
            return self._leaf(line, continues=False)
        if line[:2] == "- " and (line[2:3].isalpha() or (line[6:7] == "-" and line[2:6].isdigit())):
            self.containers, self.paragraph = [2], line[2:].strip()
        elif line[:1].isalpha():
            self.containers = self.containers if self.paragraph else []
            self.paragraph = line.strip()
        else:
            return None
        return LineRole.PROSE

    def read(self, line: str) -> LineRole:
        rest, depth = self._continue_containers(line) if self.containers else (line, 0)
        inside = depth == len(self.containers)
        if inside and self.fence:
            if rest.lstrip(" ").startswith(self.fence) and not rest.startswith("    "):
                self.fence = self.fence if rest.strip(" ").strip(self.fence[0]) else ""
            return LineRole.CODE
        if inside and self.in_comment:
            self.in_comment = "-->" not in rest
            return LineRole.COMMENT
        self.fence, self.in_comment = "", False
        if inside and self.paragraph and _UNDERLINE.match(rest):
            self.headings.append(Heading(len(self.roles), 1 if "=" in rest else 2, self.paragraph))
            self.roles[-1], self.paragraph = LineRole.HEADING, ""
            return LineRole.BLANK
        rest, opened = self._open_containers(rest, depth, inside)
        role = self._leaf(rest, continues=bool(self.paragraph) and not opened)
        # A paragraph may run on without its quote marks or indent.
        if opened or role is not LineRole.PROSE or not self.paragraph:
            self.containers[depth:] = opened
        self.paragraph = rest.strip() if role is LineRole.PROSE else ""
        return role

    def _continue_containers(self, line: str) -> tuple[str, int]:
        for depth, width in enumerate(self.containers):
            if width == _QUOTED:
                if not (quote := _QUOTE.match(line)):
                    return line, depth
                line = line[quote.end() :]
            elif line[:width].strip(" "):
                return line, depth
            else:
                line = line[width:]
        return line, len(self.containers)

    def _open_containers(self, rest: str, depth: int, inside: bool) -> tuple[str, list[int]]:
        opened: list[int] = []
        while rest and not rest[0].isalpha() and depth + len(opened) < MAX_NESTING:
            if found := _QUOTE.match(rest):
                opened.append(_QUOTED)
            elif (found := _ITEM.match(rest)) and not _RULE.match(rest):
                interrupts = inside and self.paragraph and not opened
                if interrupts and (found[1] not in (None, "1") or not rest[found.end() :].strip()):
                    break
                opened.append(found.end() + (not found[0].endswith(" ")))
            else:
                break
            rest = rest[found.end() :]
        return rest, opened

    def _leaf(self, rest: str, *, continues: bool) -> LineRole:
        if not rest or rest.isspace():
            return LineRole.BLANK
        if rest[0].isalpha():
            return LineRole.PROSE
        if rest.startswith("    "):
            return LineRole.PROSE if continues else LineRole.CODE
        if heading := _HEADING.match(rest):
            text = rest[heading.end() :].strip()
            text = text.rstrip("#").strip() if text.rstrip("#")[-1:] in ("", " ") else text
            self.headings.append(Heading(len(self.roles) + 1, len(heading[1]), text))
            return LineRole.HEADING
        if fence := _FENCE.match(rest):
            self.fence = fence[1]
            return LineRole.CODE
        if _COMMENT.match(rest):
            _, closed, after = rest.partition("-->")
            self.in_comment = not closed
            return LineRole.PROSE if after.strip() else LineRole.COMMENT
        return LineRole.BLANK if _RULE.match(rest) else LineRole.PROSE
