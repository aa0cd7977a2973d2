"""Where an inbox item ends: it may be wrapped, and have a list or a code fence under it."""

import re
from collections.abc import Callable, Sequence
from textwrap import dedent

_MARK = re.compile(r"\s*(?:[-+*•]|\d{1,9}[.)])\s")
_FENCE = re.compile(r"\s*(`{3,}(?=[^`]*$)|~{3,})")
_OPENS_MID_SENTENCE = re.compile(
    r"(?:and|but|or|only|unless|until|except|because|when|if|so|which|that|with|without|to|of)\b"
)
_ENDS_MID_SENTENCE = re.compile(r"(?:[,:;(]|\b(?:a|an|and|but|or|of|the|to|with|when|if|is|are))$")


def item_end(lines: Sequence[str], first: int, is_captured: Callable[[str], bool]) -> int:
    """The index after the item's last line. A captured line always starts an item."""
    head, end, fence = lines[first], first + 1, ""
    introduces_list = head.rstrip().endswith(":") and not _MARK.match(head)
    for at in range(first + 1, len(lines)):
        if not (line := lines[at]).strip():
            continue
        if not line[0].isspace() and is_captured(line):
            break
        if fence:
            # An indented fence ends with its item, closed or not.
            if fence[0].isspace() and not line[0].isspace():
                break
            fence = "" if line.strip().startswith(fence.strip()) else fence
        elif opened := _FENCE.match(line):
            fence = opened[0]
        elif not (
            _indent(line) > _indent(head)
            or (at == end and introduces_list and _MARK.match(line))
            or (at == end and not is_captured(head) and _runs_on(head, lines[at - 1], line))
        ):
            break
        end = at + 1
    return end


def unwrapped(text: str) -> tuple[str, list[str]]:
    """The opening sentence as one line, and the list or code below it, line for line."""
    head, *rest = text.split("\n")
    if _FENCE.match(head):
        head, rest = "Code:", [head, *rest]
    blocks = (n for n, line in enumerate(rest) if _MARK.match(line) or _FENCE.match(line))
    start = next(blocks, len(rest))
    below = dedent("\n".join(line.rstrip() for line in rest[start:])).strip("\n")
    return " ".join(" ".join([head, *rest[:start]]).split()), below.split("\n") if below else []


def indented(below: Sequence[str]) -> list[str]:
    """As lines inside a list item."""
    return [f"  {line}" if line else "" for line in below]


def _indent(line: str) -> int:
    line = line.expandtabs(4)
    return len(line) - len(line.lstrip(" "))


def _runs_on(head: str, above: str, line: str) -> bool:
    """Bare lines are facts of their own, as `echo >>` writes them, unless a sentence goes on."""
    if _MARK.match(line) or _FENCE.match(above) or line.lstrip().startswith(("#", "<!--", "--")):
        return False
    if _MARK.match(head) and line[0].islower() and not above.rstrip().endswith((".", "!", "?")):
        return True
    return bool(_OPENS_MID_SENTENCE.match(line) or _ENDS_MID_SENTENCE.search(above.rstrip()[-9:]))
