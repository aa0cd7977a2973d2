"""A long message cut down to the few lines around its matches."""

import re
from collections.abc import Sequence

from muster.detect.hit import Hit
from muster.review.item import Line

# Private-use characters carry the matches through the tidying, which moves every offset.
_OPEN, _CLOSE = "\U0010fffc", "\U0010fffd"
_MARKDOWN = re.compile(
    r"(?m)^[ \t]*(?:```\w*|[-|: ]{3,})[ \t]*$"  # fences and rules
    rf"|^({_OPEN}?)[ \t]*(?:#{{1,6}}|[-*•]) +"  # headings and bullets
    r"|\*\*(?![/*])(?<!/\*\*)"  # bold, but not a glob
)
_LINK = re.compile(rf"\[([^][\n]{{1,200}})\]\([^()\s{_OPEN}{_CLOSE}]{{1,500}}\)")
_LINE_END = re.compile(r" ?\n\s*")
_SENTENCE_START = re.compile(r"(?:[.!?:]| ·) ")


def excerpt(text: str, hits: Sequence[Hit], room: int, *, markdown: bool = False) -> Line:
    """About `room` characters as one paragraph. `markdown` drops its stars, fences and links."""
    spans = _joined([(hit.start, min(hit.end, hit.start + room)) for hit in hits])
    text, spans = _flowed(text, spans, markdown)
    shown, marks, end = "", [], 0
    for start, end in _windows(text, spans or [(0, 0)], room):
        shown += f"{' ' if shown else ''}… " if start else ""
        shift = len(shown) - start
        marks += [(first + shift, last + shift) for first, last in spans if start <= first < end]
        shown += text[start:end].removesuffix(" ·")
    return Line(shown + (" …" if end < len(text) else ""), marks=tuple(marks))


def _joined(spans: list[tuple[int, int]]) -> list[tuple[int, int]]:
    joined: list[tuple[int, int]] = []
    for start, end in sorted(spans):
        if joined and start <= joined[-1][1] + 1:
            joined[-1] = joined[-1][0], max(end, joined[-1][1])
        else:
            joined.append((start, end))
    return joined


def _flowed(
    text: str, spans: list[tuple[int, int]], markdown: bool
) -> tuple[str, list[tuple[int, int]]]:
    """A line break becomes a dot, unless a sentence ends there anyway."""
    text = text.replace(_OPEN, "\ufffd").replace(_CLOSE, "\ufffd")
    for start, end in reversed(spans):
        text = f"{text[:start]}{_OPEN}{text[start:end]}{_CLOSE}{text[end:]}"
    text = text.replace("\r\n", "\n")
    if markdown:
        text = _LINK.sub(r"\1", _MARKDOWN.sub(r"\1", text))
    text = re.sub(r"[ \t]+", " ", text).strip()

    def pause(found: re.Match[str]) -> str:
        before = text[max(found.start() - 2, 0) : found.start()].rstrip(_CLOSE)
        return " " if before.endswith((".", "!", "?", ":", ",", "|")) else " · "

    plain, moved = "", []
    for number, piece in enumerate(re.split(f"[{_OPEN}{_CLOSE}]", _LINE_END.sub(pause, text))):
        if number % 2:
            moved.append((len(plain), len(plain) + len(piece)))
        plain += piece
    return plain, moved


def _windows(text: str, spans: list[tuple[int, int]], room: int) -> list[tuple[int, int]]:
    """From the first word if that reaches every match; else a share of the room for each."""
    if spans[-1][1] <= room:
        return [(0, _word_end(text, spans[-1][1], room))]
    reach, windows = room // len(spans), []
    for first, last in spans:
        spare = max(reach - (last - first), 0)
        start = _opening(text, first, max(spare // 2, spare - (len(text) - last)))
        windows.append((start, _word_end(text, last, start + reach)))
    return _joined(windows)


def _opening(text: str, match: int, reach: int) -> int:
    """The earliest start of a sentence within reach, or else of a word."""
    if match <= reach:
        return 0
    if sentence := _SENTENCE_START.search(text, max(match - reach - 2, 0), match):
        return sentence.end()
    return text.find(" ", match - reach, match) + 1 or match


def _word_end(text: str, least: int, most: int) -> int:
    if len(text) <= most:
        return len(text)
    space = text.rfind(" ", max(least, most - 30), most + 1)
    return space if space > 0 else max(least, most)
