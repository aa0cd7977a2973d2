"""A message as the sentences that signals are matched against, each knowing where it came from."""

import re
from collections.abc import Iterator
from typing import NamedTuple

MAX_READ = 6_000
"""Of a longer message, this many characters are read at each end."""

_FOLDED = dict(
    zip(
        "áàâãäéèêëíìîïóòôõöúùûüçñё‘’´“”«»–—\xa0\u3000？！：，",
        'aaaaaeeeeiiiiooooouuuucnе\'\'\'""""--  ?!:,',
        strict=True,
    )
)
_FOLDABLE = f"[{''.join(_FOLDED)}]"
_FENCE = r"(?m)^[ \t]*(?:```|~~~)[`~]*(.*)|```[ \t]*$"
_JSON = r'\s*(?:\{\s*"|\[\s*[{"])'
_MARKER = re.compile(r"[\s#|•+-]*(?:\d{1,2}[.)]\s+)?[^\w✅✓✔☑❌\[/<>\"{$]*")
_BREAK = re.compile(r"[.!?;。；](?:[*)]{0,3}\s+|(?<=[。；])|(?<=[!?])(?=[^\x00-\x7f]))")
_QUOTATION = r'"[^"\n]{%d,}"|"[^"\n]*"()'
_LIST_ITEM = re.compile(r"[ \t]*(?:[-*+•|✅✓✔☑]|\d{1,2}[.)])|  ")


class Sentence(NamedTuple):
    text: str
    """In lower case, without accents or Markdown marks, and as long as the original."""
    start: int
    lead: str = ""
    """The heading, or the line ending in a colon, that introduces it."""
    pasted: bool = False
    """From a code fence, a block quote or a JSON message: not the writer's own words."""


def fold(text: str) -> str:
    """Lower case and no accents, one character for one, since people type both ways."""
    if "\x1b" in text:  # colour codes, pasted from a terminal
        text = re.sub(r"\x1b\[[0-9;]*m", lambda code: " " * len(code[0]), text)
    if text.isascii():
        return text.lower()
    # İ is the one letter that lower() makes two of. A lone surrogate cannot be encoded for RE2.
    lowered = text.replace("İ", "i").lower().encode(errors="replace").decode()
    return re.sub(_FOLDABLE, lambda letter: _FOLDED[letter[0]], lowered)


def sentences(text: str, *, long_quote: int) -> list[Sentence]:
    """A quotation of `long_quote` characters or more is someone else's words, and is blanked."""
    is_json = _is_json(text)
    found: list[Sentence] = []
    for start, end in _ends(text):
        part = fold(text[start:end])
        in_fence = start > 0 and text.count("```", 0, start) % 2 == 1
        found += _read(part, start, list(_blocks(part, in_fence)), is_json, long_quote)
    return found


def own_words(text: str) -> str:
    """The text as typed, with fences, block quotes or the whole of a JSON message blanked."""
    if _is_json(text):
        return ""
    pieces, at = [], 0
    for start, end in _blocks(text, in_fence=False):
        pieces += [text[at:start], " " * (end - max(start, at))]
        at = end
    return re.sub(r"(?m)^[ \t]*>.*", lambda line: " " * len(line[0]), "".join(pieces) + text[at:])


def _is_json(text: str) -> bool:
    return text.rstrip().endswith(("}", "]")) and re.match(_JSON, text) is not None


def _ends(text: str) -> list[tuple[int, int]]:
    if len(text) <= 2 * MAX_READ:
        return [(0, len(text))]
    return [(0, MAX_READ), (len(text) - MAX_READ, len(text))]


def _blocks(text: str, in_fence: bool) -> Iterator[tuple[int, int]]:
    """Fenced stretches. A fence that never closes hides nothing: its end was cut off."""
    if "```" not in text and "~~~" not in text:
        return
    opened = 0 if in_fence else None
    for fence in re.finditer(_FENCE, text):
        language = (fence[1] or "").strip()
        if "```" in language:
            yield fence.span()
        elif opened is None or language:
            opened = fence.start()
        else:
            yield opened, fence.end()
            opened = None


def _read(
    text: str, offset: int, blocks: list[tuple[int, int]], is_json: bool, long_quote: int
) -> Iterator[Sentence]:
    at, lead, under_heading = 0, "", False
    for line in text.split("\n"):
        start, at = at, at + len(line) + 1
        if not (bare := line.strip()):
            continue
        while blocks and blocks[0][1] <= start:
            del blocks[0]
        if is_json or bare[0] == ">" or (blocks and blocks[0][0] <= start):
            yield Sentence(bare, offset + start + line.index(bare), pasted=True)
            continue
        heading = bare[0] == "#" or (bare[:2] == bare[-2:] == "**" and bare.count("**") == 2)
        listed = _LIST_ITEM.match(line) is not None and not bare.startswith("**")
        if heading or not (listed or under_heading):
            lead = ""
        under_heading &= not listed  # a paragraph after its list is the message's closing word
        own = list(_split(_unquoted(line, long_quote), offset + start, lead))
        yield from own
        if own and (heading or (not listed and own[-1].text.endswith(":"))):
            lead, under_heading = own[-1].text, heading


def _unquoted(line: str, long_quote: int) -> str:
    if '"' not in line:
        return line
    return re.sub(
        _QUOTATION % long_quote,
        lambda quote: quote[0] if quote[1] == "" else '"'.ljust(len(quote[0]) - 1) + '"',
        line,
    )


def _split(line: str, offset: int, lead: str) -> Iterator[Sentence]:
    plain = line.replace("*", " ").replace("`", " ").replace("\t", " ")
    marker = _MARKER.match(plain)
    at = marker.end() if marker else 0
    for end in [*map(re.Match.end, _BREAK.finditer(line, at)), len(line)]:
        if text := plain[at:end].lstrip():
            yield Sentence(text.rstrip(), offset + end - len(text), lead)
        at = end
