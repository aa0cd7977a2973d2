"""Is an accepted answer in this text? Tolerant of case and date spelling, strict on numbers."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

from muster.vault.dates import MONTHS

_MONTH_NUMBER = {spelt: n for n, name in enumerate(MONTHS, 1) for spelt in (name, name[:3])}
_MONTH_NUMBER["sept"] = 9

_MONTH = rf"(?P<month>{'|'.join(_MONTH_NUMBER)})(?![a-z])"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th)?"
_YEAR = r"(?P<year>(?:19|20)\d\d)"
_DATE_FORMS = tuple(
    re.compile(rf"(?i)(?<![a-z\d])(?<!\d[.,:]){form}(?!\d|[.:]\d)")
    for form in (
        rf"{_YEAR}[-/.](?P<month>\d\d?)[-/.]{_DAY}(?:T(?=\d\d:)\d\d:\d\d(?::\d\d)?)?",
        rf"(?:{_YEAR}年)?(?P<month>\d\d?)月{_DAY}日",
        rf"{_DAY}[-/.](?P<either>\d\d?)[-/.]{_YEAR}",
        rf"{_DAY}(?: of |\.? |-)?{_MONTH}(?:\.?,?[ -]{_YEAR})?",
        rf"{_MONTH}\.? (?:the )?{_DAY}(?![a-z])(?:,? {_YEAR})?",
        rf"{_MONTH}\.?,? (?:of )?{_YEAR}",
    )
)
_TOKEN = re.compile(
    r"""(?P<grouped>(?:(?<![\w-])-)?\d{1,3}(?:,\d{3})+(?!\d)(?:\.\d+)?)
    | \d{4}-\d\d-\d\d(?!\d)
    | 0?(?P<time>\d\d?:\d\d)(?!\d)
    | (?:(?<![\w-])-)?\d+(?:\.\d+)*
    | [\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]
    | [^\W\d_\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]+(?:\+\+|\#(?!\w))?
    | [%$€£¥]""",
    re.VERBOSE,
)
_NOT_A_MONTH, _NOT_A_DAY = r"(?!(?<=\b\d{4}-\d\d)-\d\d\b)", r"(?<!\b\d{4}-\d\d-\d\d)"
_ARTICLES = ("a", "an", "the")


@dataclass(frozen=True, slots=True)
class Day:
    """A date as people write one. A part that was left out is 0."""

    year: int
    month: int
    day: int

    def is_given_by(self, other: "Day") -> bool:
        # "14 January" in a note gives 2027-01-14; "January 2027" does not.
        same_year = self.year == other.year or (not other.year and self.day) or not self.year
        return bool(same_year) and self.month in (0, other.month) and self.day in (0, other.day)


def holds(text: str, accepted: Sequence[str]) -> bool:
    """Whether the text gives any of the accepted answers, as whole words in their order."""
    text = _folded(text)
    return any(_gives(text, answer) for answer in accepted if _has_clues(text, answer))


def lines_holding(text: str, accepted: Sequence[str]) -> list[int]:
    """Their numbers, from 1."""
    text = _folded(text)
    likely = [answer for answer in accepted if _has_clues(text, answer)]
    lines = enumerate(text.split("\n") if likely else (), start=1)
    return [number for number, line in lines if holds(line, likely)]


def is_gradable(answer: str) -> bool:
    return bool(_tokens(_folded(answer)))


def dates(text: str) -> list[tuple[int, int, Day]]:
    """Each date with its start and end. 03/04/2026 is none: it could be either month."""
    found: list[tuple[int, int, Day]] = []
    taken = bytearray(len(text))
    for form in _DATE_FORMS:
        for match in form.finditer(text):
            start, end = match.span()
            if 1 not in taken[start:end] and (day := _day(match.groupdict())):
                taken[start:end] = b"\1" * (end - start)
                found.append((start, end, day))
    return sorted(found, key=lambda date: date[0])


def _gives(text: str, answer: str) -> bool:
    text, answer = _unmarked(text), _unmarked(_folded(answer))
    if _within(_wanted(_tokens(answer)), _tokens(text)):
        return True
    wanted = _wanted(_dated_tokens(answer))
    return any(isinstance(t, Day) for t in wanted) and _within(wanted, _dated_tokens(text))


def _has_clues(folded: str, answer: str) -> bool:
    """A quick look, which rules out most of a vault and never a text that holds the answer."""
    return all(clue.search(folded) for clue in _clues(answer))


@lru_cache(maxsize=1000)
def _clues(answer: str) -> list[re.Pattern[str]]:
    """What every spelling of the answer has in it."""
    clues = []
    for token in _wanted(_dated_tokens(_unmarked(_folded(answer)))):
        if isinstance(token, Day):
            clues += [_alone(token.day or token.year)] if token.day or token.year else []
            clues += [f"{MONTHS[token.month - 1][:3]}|{_alone(token.month)}"] if token.month else []
        elif token.isdecimal() and len(token) <= 3:
            clues.append(_alone(token) + _NOT_A_MONTH + _NOT_A_DAY)
        elif token != "%":
            clues.append(re.escape(token if token.isalpha() else token[-3:]))
    return [re.compile(clue) for clue in clues]


def _alone(number: int | str) -> str:
    """With at most a zero before it. The digits lead, which makes a search ten times quicker."""
    return rf"{number}(?!\d)(?<![1-9]{number})(?<!\d0{number})"


def _day(parts: dict[str, str | None]) -> Day | None:
    spelt, day = (parts.get("month") or parts["either"] or "").lower(), int(parts.get("day") or 0)
    month = int(spelt) if spelt.isdecimal() else _MONTH_NUMBER.get(spelt, 0)
    if "either" in parts:
        if month != day and max(month, day) <= 12:
            return None
        month, day = sorted((month, day))
    valid = 1 <= month <= 12 and (1 <= day <= 31 or "day" not in parts)
    return Day(int(parts["year"] or 0), month, day) if valid else None


def _folded(text: str) -> str:
    if not text.isascii():
        text = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text))
        text = unicodedata.normalize("NFC", text).replace("\u2212", "-")
    return text.casefold()


def _unmarked(text: str) -> str:
    return re.sub(r"[ \t*_`]+", " ", text)


def _tokens(text: str) -> list[str]:
    return [
        match["time"] or ("%" if match[0] == "percent" else match[0].replace(",", ""))
        for match in _TOKEN.finditer(text)
    ]


def _dated_tokens(text: str) -> list[str | Day]:
    # A month or a year alone is a date only when it is all there is: "may" is also a verb.
    if (alone := text.strip()) in MONTHS:
        return [Day(0, _MONTH_NUMBER[alone], 0)]
    if re.fullmatch(_YEAR, alone):
        return [Day(int(alone), 0, 0)]
    return list(_pieces(text))


def _pieces(text: str) -> Iterator[str | Day]:
    at = 0
    for start, end, day in dates(text):
        yield from _tokens(text[at:start])
        yield day
        at = end
    yield from _tokens(text[at:])


def _wanted(tokens: Sequence[str | Day]) -> Sequence[str | Day]:
    return tokens[1:] if len(tokens) > 1 and tokens[0] in _ARTICLES else tokens


def _within(wanted: Sequence[str | Day], found: Sequence[str | Day]) -> bool:
    return bool(wanted) and any(
        all(map(_same, wanted, found[start : start + len(wanted)]))
        for start in range(len(found) - len(wanted) + 1)
        if _same(wanted[0], found[start])
    )


def _same(wanted: str | Day, found: str | Day) -> bool:
    if isinstance(wanted, Day) and isinstance(found, Day):
        return wanted.is_given_by(found)
    return wanted == found
