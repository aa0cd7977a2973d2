"""Dates as people type them. Strict on purpose: a guess could make a stale note look fresh."""

import re
from calendar import monthrange
from datetime import date, timedelta
from functools import cache, lru_cache
from typing import NamedTuple

MONTHS = (
    "january", "february", "march", "april", "may", "june",
    "july", "august", "september", "october", "november", "december",
)  # fmt: skip
_SHORT = [name[:3] for name in MONTHS]
_MONTH = f"(?a:{'|'.join([*MONTHS, 'sept', *_SHORT])})"
_PARTIAL = (
    rf"(?i)(?:\d\d?(?:st|nd|rd|th)? (?:of )?{_MONTH}(?: \d\d)?|{_MONTH}(?: \d\d?(?:st|nd|rd|th)?)?"
    r"|\d{1,4}(?:[/-]\d{1,4}){1,2}|\d\d\.\d\d\.\d\d)\b"
)
_YEARLESS = (
    rf"(?i)\b(?:(\d\d?)(?:st|nd|rd|th)? (?:of )?({_MONTH})|({_MONTH})\.? (\d\d?)(?:st|nd|rd|th)?)\b"
)
_DASH = "-‐‑–"
_AS_OF_ASIDE = re.compile(r"(?i) ?\(as[ -]of\b[^()]{0,40}\)")
_AS_OF = re.compile(
    r"(?i)\bas[\s_-]{1,3}of\b[\s:*_`\[]{0,8}(?:(?:the|[a-z]{3,6}day|[a-z]{3},),? )?"
)


class Dated(NamedTuple):
    """A date in a text, or something that was meant as one."""

    start: int
    end: int
    day: date | None
    problem: str = ""
    whole_month: bool = False

    @property
    def last_day(self) -> date | None:
        if self.day is None or not self.whole_month:
            return self.day
        return (self.day + timedelta(days=31)).replace(day=1) - timedelta(days=1)


@cache
def _pattern() -> re.Pattern[str]:
    return re.compile(
        rf"""(?ix)(?<![a-z\d])(?:
          (?P<year>[12]\d{{3}})[{_DASH}/.年](?P<month>\d\d?)[{_DASH}/.月](?P<day>\d\d?)日?
        | (?P<first>\d\d?)[{_DASH}/.](?P<second>\d\d?)[{_DASH}/.](?P<third>[12]\d{{3}})
        | (?:(?P<before>\d\d?)(?:st|nd|rd|th|\.)?(?:\s+of)?[\s-]{{1,3}})?(?P<name>{_MONTH})\b\.?
          (?:\s{{1,3}}(?P<after>\d\d?)(?:st|nd|rd|th)?\b)?[,\s-]{{1,4}}(?P<named_year>[12]\d{{3}})
        )(?!\d)"""
    )


def first_date(text: str) -> Dated | None:
    found = _pattern().search(text)
    return _dated(found) if found else None


@lru_cache(maxsize=1_000)  # a dated line is asked for its day and its fact in turn
def leading_date(text: str) -> Dated | None:
    """The date that a log or decision line starts with."""
    found = _pattern().match(text, len(text) - len(text.lstrip("*_[(` ")))
    return _dated(found) if found else None


def as_of_dates(text: str) -> list[Dated]:
    """Each date that follows the words "as of"."""
    dates = []
    for words in _AS_OF.finditer(text):
        at = words.end()
        if found := _pattern().match(text, at):
            dates.append(_dated(found))
        elif attempt := re.compile(_PARTIAL).match(text, at):
            problem = f"“{attempt[0]}” is not a whole date, with a year of four digits"
            dates.append(Dated(*attempt.span(), None, problem))
    return dates


def redated(text: str, day: date) -> str:
    """The text with its "as of" dates moved to this day, or with one added."""
    dates = as_of_dates(text)
    for dated in reversed(dates):
        text = f"{text[: dated.start]}{day}{text[dated.end :]}"
    if dates:
        return text
    # A block id has to stay last on its line, or links to it break.
    block = re.search(r" \^[A-Za-z0-9-]+$", text := text.rstrip())
    cut = block.start() if block else len(text)
    return f"{text[:cut]} (as of {day}){text[cut:]}"


def undated(text: str) -> str:
    """The text without "(as of …)"."""
    return (_AS_OF_ASIDE.sub("", text) if "(" in text else text).strip()


def _dated(found: re.Match[str]) -> Dated:
    day: str | int | None
    if found["year"]:
        year, month, day = found["year"], int(found["month"]), found["day"]
    elif found["name"]:
        year, day = found["named_year"], found["before"] or found["after"]
        month = _SHORT.index(found["name"][:3].casefold()) + 1
    else:
        year = found["third"]
        month, day = sorted((int(found["first"]), int(found["second"])))
        if 0 < month < day <= 12:
            problem = f"{found[0]} is ambiguous: either number could be the month"
            return Dated(*found.span(), None, problem)
    try:
        when = date(int(year), month, 1 if day is None else int(day))
    except ValueError:
        return Dated(*found.span(), None, f"{found[0]} is not a day in the calendar")
    return Dated(*found.span(), when, whole_month=day is None)


class LooseDate(NamedTuple):
    """A date in a person's own status, where the year is often left out."""

    start: int
    end: int
    year: int
    """0 when it is not written."""
    month: int
    number: int

    @property
    def day(self) -> date | None:
        return date(self.year, self.month, self.number) if self.year else None

    def latest(self, limit: date) -> date:
        """With no year, the last such day up to `limit`: it can be older, but never newer."""
        if self.day:
            return self.day
        year = limit.year - ((self.month, self.number) > (limit.month, limit.day))
        return date(year, self.month, 1) + timedelta(days=self.number - 1)


def loose_date(text: str) -> LooseDate | None:
    """The first date, with a year or without."""
    if dated := first_date(text[:300]):
        day = dated.last_day
        return LooseDate(dated.start, dated.end, day.year, day.month, day.day) if day else None
    if found := re.search(_YEARLESS, text[:300]):
        month = _SHORT.index((found[2] or found[3])[:3].casefold()) + 1
        if 0 < (number := int(found[1] or found[4])) <= monthrange(2024, month)[1]:
            return LooseDate(*found.span(), 0, month, number)
    return None
