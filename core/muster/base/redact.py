"""Taking secrets out of text before it is stored or sent to a model.

Each kind of secret has marks, and is looked for only where one stands. So the pre-tool hook seldom
loads `re`, and no pattern runs over a whole text. What is read from one mark is bounded.
"""

from muster.base.secrets.secret_marks import FINDERS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

REDACTED = "[redacted]"
_NAME_AND_JOIN = 40
"""A secret is not searched for others, but for its end, where the next one's name may stand."""

MARKS = tuple(FINDERS)
"""Text that holds none of these, in any letter case, holds no secret that is known here."""


def redact(text: str, marks: "Iterable[str]" = MARKS) -> str:
    """`marks` is for a caller that has a quicker way to tell which of them the text holds."""
    return _replaced(text, marks, keep_lines=False)


def redact_lines(text: str) -> str:
    """The same for a file, whose lines keep their numbers."""
    return _replaced(text, MARKS, keep_lines=True)


def _replaced(text: str, marks: "Iterable[str]", *, keep_lines: bool) -> str:
    parts, done = [], 0
    for start, end in sorted(secret_spans(text, marks)):
        if start >= done:
            parts += [text[done:start], REDACTED]
        if keep_lines:
            for line in text[max(start, done) : end].split("\n")[1:]:
                parts += ["\n", line[: len(line) - len(line.lstrip())], REDACTED]
        done = max(done, end)
    return "".join([*parts, text[done:]])


def secret_spans(text: str, marks: "Iterable[str]") -> list[tuple[int, int]]:
    # Marks are ASCII. This keeps every letter in its place, and is far quicker than `text.lower()`.
    lower = text.encode("ascii", "replace").lower().decode()
    found: list[tuple[int, int]] = []
    for mark in marks:
        at, finders, start, end = -1, FINDERS[mark], 0, 0
        while (at := lower.find(mark, at + 1)) >= 0:
            if start <= at < end - _NAME_AND_JOIN:
                at = end - _NAME_AND_JOIN
                continue
            for find in finders:
                if spans := find(text, at):
                    found += spans
                    start, end = spans[0]
    return [(start, end) for start, end in found if not text.startswith(REDACTED, start)]
