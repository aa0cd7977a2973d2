"""A sentence taken apart: what it is about, the values that it gives, and what it denies."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum
from functools import cached_property, lru_cache
from typing import NamedTuple

from muster.base.words import STOP_WORDS, stem, terms, words
from muster.vault.dates import MONTHS, leading_date

MAX_CHARACTERS = 1_500

SAYS_CHANGED = re.compile(
    r"(?i)\b(?:now|no longer|any ?more|instead|rather than|replace[sd]|postponed|delayed"
    r"|cancell?ed|rescheduled|stopped|actually|correction"
    r"|(?:moved|changed|raised|lowered|increased|reduced|bumped|slipped|pushed|switched|renamed"
    r"|extended|updated|upgraded"
    r"|migrated|downgraded|grown|cut|dropped|grew|went)(?: \S+){0,5} (?:to|from|until))\b"
    r"|[改换][为成到]|调整|推迟|延期|提前|不再"
)
_MONTH = "(?a:" + "|".join(f"{name[:3]}(?:{name[3:]})?" for name in MONTHS) + "|sept)"
_DAY = r"\d\d?(?:st|nd|rd|th)?"
_SPELT = "two three four five six seven eight nine ten eleven twelve".split()
_TOKEN = re.compile(
    rf"""(?ix)
      (?P<skipped>\(as[ -]of\b[^()]{{0,40}}\)|(?<=\])\([^()\s]*\)|<!--.*?-->|§\d+
        |\b(?:more|less|fewer)\ than\ \w+
        |\b(?:these\ days|after\ all|as\ of\ today|from\ now\ on|(?:last|this)\ (?:week|month))\b)
    | \b(?P<label>(?:phase|step|chapter|week|sprint|pillar|track|tier|era|session|part|day
        |option|vol|volume
        |stage|level|wave|round|issue|pr|adr|epic|milestone|episode)
        [ -](?:\#?\d+[a-z]?|(?-i:[A-H]))\b(?![.,]\d))
    | \b(?P<date>\d{{4}}-\d\d-\d\d|{_DAY}\ (?:of\ )?{_MONTH}\b(?:,?\ \d{{4}})?
        |{_MONTH}\.?\ (?:\d{{4}}|{_DAY}\b(?:,?\ \d{{4}})?))
    | \b(?P<weekday>(?:mon|tues|wednes|thurs|fri|satur|sun)day)s?\b
    | (?<![a-z\d])(?P<number>v?\d+(?:[.,:]\d+)*|(?:{"|".join(_SPELT)})\b)
    | (?P<word>[^\W\d_][^\W_]*(?:['’]t\b)?)
    | (?P<pause>[,()]|[:=|](?=[\s*]|$))"""
)
_CLAUSE_END = re.compile(
    r"[;；，。]|(?<![A-Z])[.!?][*_]*\s|\s[—–]\s"
    r"|,? (?:because|since|so|but|now that|due to|after the) "
)
_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")
_DENIES = re.compile(r"(?i)not?|never|cannot|stopped|\w+n['’]t")
_GIVES_UP = re.compile(
    r"(?i)\b(?:instead of|rather than|no longer|not|replac(?:es|ed|ing)|(?:up|down|away) from"
    r"|previously|formerly|used to be|(?<=[(,])\s?was|from(?=(?: \S+){1,4} to )"
    r"|(?<=\d )from)\b"
)
_LINKING = {"is", "are", "be", "uses", "use", "equals", ":", "=", "|"}
_PAST = re.compile(
    r"(?i)\w{2,}[a-df-z]ed|read|met|wrote|sent|ran|saw|went|bought|made|had|took|got"
)
_PRESENT = {"is", "are", "has", "have", "be", "must", "should", "will"}
# Words for saying that something changed, and others that tell nothing of the subject.
_PASSING = terms(
    "now today still instead longer anymore new changed moved updated raised lowered increased"
    " reduced bumped switched rather actually currently only always must per each every set"
    " use get down correction replaced take last need upgraded extended pushed"
    " downgraded went grown called lives target"
)
_UNITS = {"s": "second", "sec": "second", "min": "minute", "h": "hour", "hr": "hour", "d": "day"}


class Part(Enum):
    TERM = "term"
    NUMBER = "number"
    DATE = "date"
    WEEKDAY = "weekday"
    DENIAL = "denial"
    GLUE = "glue"


class Token(NamedTuple):
    part: Part
    key: str
    start: int
    end: int
    capital: bool = False

    @property
    def is_value(self) -> bool:
        return self.part in (Part.NUMBER, Part.DATE, Part.WEEKDAY)


@dataclass(frozen=True)
class Assertion:
    """One clause. Its tokens' places count from the start of the whole text."""

    text: str
    start: int
    tokens: tuple[Token, ...]

    @cached_property
    def terms(self) -> frozenset[str]:
        return frozenset(token.key for token in self.tokens if token.part is Part.TERM)

    @cached_property
    def values(self) -> list[Token]:
        return [token for token in self.tokens if token.is_value]

    @cached_property
    def names(self) -> list[Token]:
        """Capitalised in mid-sentence."""
        return [token for token in self.tokens[1:] if token.part is Part.TERM and token.capital]

    @cached_property
    def denied(self) -> frozenset[str]:
        """The terms that follow "not", "never" and the like."""
        ends = (token.end for token in self.tokens if token.part is Part.DENIAL)
        return frozenset(token.key for end in ends for token in self._following(end)[:2])

    @cached_property
    def given_up(self) -> list[Token]:
        """What it names as the old truth: "instead of X", "from X to"."""
        ends = (self.start + found.end() for found in _GIVES_UP.finditer(self.text))
        return [token for end in ends for token in self._following(end, stop="to")]

    @cached_property
    def sides(self) -> tuple[list[Token], list[Token]]:
        """What stands before and after its last "is" or colon that has words on both sides."""
        said = [token for token in self.tokens if token.part is Part.TERM or token.is_value]
        for link in reversed([t for t in self.tokens if t.part is Part.GLUE and t.key in _LINKING]):
            if said and said[0].start < link.start < said[-1].start:
                before = [token for token in said if token.start < link.start]
                return before, said[len(before) :]
        return [], []

    @property
    def is_event(self) -> bool:
        """ "Ana read chapter 4" tells of one occasion, and leaves "chapter 3" true."""
        said = self.text.lower().split()
        return _PRESENT.isdisjoint(said) and any(map(_PAST.fullmatch, said[:8]))

    def unit(self, value: Token) -> str:
        after = self.tokens[self.tokens.index(value) + 1 :]
        return after[0].key if after and after[0].part is Part.TERM else ""

    def before(self, token: Token, most: int) -> set[str]:
        earlier = [t.key for t in self.tokens if t.part is Part.TERM and t.end <= token.start]
        return set(earlier[-most:])

    def after(self, token: Token, most: int) -> set[str]:
        return {t.key for t in self._following(token.end)[:most] if t.part is Part.TERM}

    def _following(self, at: int, stop: str = "") -> list[Token]:
        found: list[Token] = []
        for token in (token for token in self.tokens if token.start >= at):
            if len(found) == 3 or (token.part is Part.GLUE and token.key in (stop, *",():|")):
                break
            found += [token] if token.part is Part.TERM or token.is_value else []
        return found


@lru_cache(maxsize=4_000)
def assertions(text: str) -> tuple[Assertion, ...]:
    """A line's clauses, without the date that a log line starts with."""
    text = text[:MAX_CHARACTERS]
    start = dated.end if (dated := leading_date(text)) else 0
    found = []
    for end, following in [*(m.span() for m in _CLAUSE_END.finditer(text, start)), (len(text), 0)]:
        tokens = tuple(_tokens(text, start, end))
        # "Monday — batch day" is one assertion: a piece with no subject joins the next.
        if any(token.part is Part.TERM for token in tokens):
            found.append(Assertion(text[start:end], start, tokens))
            start = following
    return tuple(found)


def terms_of(text: str) -> frozenset[str]:
    return frozenset(term for one in assertions(text) for term in one.terms)


def _tokens(text: str, start: int, end: int) -> Iterator[Token]:
    opening = True
    for found in _TOKEN.finditer(text, start, end):
        said, kind = found[0].lower(), found.lastgroup
        if kind == "word":
            yield from _word(found)
        elif kind == "label":
            yield Token(Part.TERM, re.sub(r"[ #-]+", "#", said), *found.span())
        elif kind == "date":
            yield Token(Part.DATE, _day(said), *found.span())
        elif kind == "weekday":
            yield Token(Part.WEEKDAY, said[:3], *found.span())
        elif kind == "number":
            yield Token(Part.NUMBER, _number(said), *found.span())
        elif kind == "pause" and not opening:
            yield Token(Part.GLUE, said, *found.span())
        opening = opening and kind == "pause"


def _word(found: re.Match[str]) -> Iterator[Token]:
    said = found[0].lower()
    if said in _UNITS and found.string[: found.start()].rstrip()[-1:].isdigit():
        yield Token(Part.TERM, stem(_UNITS[said]), *found.span())
    elif _DENIES.fullmatch(said):
        yield Token(Part.DENIAL, said, *found.span())
    elif said in STOP_WORDS or stem(said) in _PASSING:
        yield Token(Part.GLUE, said, *found.span())
    else:  # `MaxHealth` is about the max health
        for word in words(_HUMP.sub(" ", found[0])):
            yield Token(Part.TERM, stem(word), *found.span(), capital=found[0][0].isupper())


def _number(said: str) -> str:
    if said in _SPELT:
        return str(_SPELT.index(said) + 2)
    return re.sub(r"^v|,(?=\d{3}\b)|(?<=\d)\.0+$", "", said)


def _day(said: str) -> str:
    """Month and day, since people leave the year out; the month and year when it has no day."""
    if said[4:5] == "-":
        return said[5:]
    month = next(n for n, name in enumerate(MONTHS, 1) if name[:3] in said)
    number = int(re.findall(r"\d+", said)[0])
    return f"{month:02}-{number:02}"
