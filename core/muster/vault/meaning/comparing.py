"""Whether two lines disagree: another number, date or name, or a denial, about one subject."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from typing import Final, Literal, NamedTuple

from muster.vault.meaning.assertion import (
    SAYS_CHANGED,
    Assertion,
    Part,
    Token,
    assertions,
    terms_of,
)

Span = tuple[int, int]

_CONTRAST = re.compile(r"(?i),\s*(?:not|never)\b|\(not\b|\bnot (?:just|only)\b")


class Clash(NamedTuple):
    sure: bool
    """Otherwise it is a hard pair, for a model or the person to judge."""
    fit: float
    """How much of the fact's subject the line shares, for putting clashes in order."""
    what: Literal["number", "date", "name", "denial", "wording", "whole"]
    """What differs: the whole, when no part can be told."""
    old: Span
    """Where the line says it."""
    new: Span
    """Where the fact says otherwise."""


def clash(fact: str, line: str, *, about: str = "", invariant: bool = False) -> Clash | None:
    """`about` is the line's heading and note. An invariant allows nothing else of its subject."""
    if line.rstrip("*_ ").endswith("?"):
        return None
    pairs = (
        _Pair(new, old, fact, line, terms_of(about), invariant)
        for new in assertions(fact)
        for old in assertions(line)
        if not new.terms.isdisjoint(old.terms)
    )
    return max((found for pair in pairs for found in pair.clashes()), default=None)


def whole_clash(fact: str, line: str) -> Clash:
    """For a pair that someone else has found to disagree."""
    return Clash(False, 0, "whole", (0, len(line)), (0, len(fact)))


def restates(one: str, other: str) -> bool:
    """The same values and denials, and nearly the same words."""
    ours, theirs = terms_of(one), terms_of(other)
    alike = len(ours & theirs) >= max(3, 0.75 * len(ours | theirs))
    return alike and _values(one) == _values(other) and _denies(one) == _denies(other)


def _values(text: str) -> set[str]:
    return {value.key for one in assertions(text) for value in one.values}


def _denies(text: str) -> bool:
    return any(one.denied for one in assertions(text))


def _keys(tokens: list[Token]) -> frozenset[str]:
    return frozenset(token.key for token in tokens)


def _share(part: frozenset[str], whole: frozenset[str]) -> float:
    return len(part & whole) / len(part) if part else 0


def _span(*tokens: Token) -> Span:
    return tokens[0].start, tokens[-1].end


def _name_span(assertion: Assertion, first: Token) -> Span:
    """With the capitalised words that follow it."""
    end = first.end
    for token in assertion.names:
        if first.start <= token.start <= end + 1:
            end = max(end, token.end)
    return first.start, end


def _is_named(text: str, said: list[Token]) -> bool:
    """A short answer such as a name, a path or an identifier, of which a thing has one."""
    answer = text[slice(*_span(*said))]
    marked = any(token.capital for token in said) or re.search(r"\w[./_]\w|[a-z]\d", answer)
    return bool(marked) and len(answer.split()) <= 3


@dataclass
class _Pair:
    """One clause of the fact against one of the line."""

    new: Assertion
    old: Assertion
    fact: str
    line: str
    about: frozenset[str]
    invariant: bool

    def __post_init__(self) -> None:
        self.changed = SAYS_CHANGED.search(self.new.text) is not None
        # The terms of each whole side. The line's heading and note count for both.
        self.in_line = terms_of(self.line) | self.about
        self.in_fact = terms_of(self.fact) | self.about
        self.shared = self.new.terms & self.old.terms
        # How much of each clause the other side holds, from 0 to 1.
        self.new_held = _share(self.new.terms, self.in_line)
        self.old_held = _share(self.old.terms, self.in_fact)
        # How many terms of the whole fact the line holds.
        self.support = len(terms_of(self.fact) & self.in_line)

    def clashes(self) -> Iterator[Clash]:
        ours, theirs = ({t for t in one if "#" in t} for one in (self.new.terms, self.in_line))
        if ours and theirs and ours.isdisjoint(theirs) and not self.changed:
            return  # phase 2 and phase 3 are two subjects
        if self.changed or not self.new.is_event:
            yield from self._other_value()
            yield from self._other_name()
            yield from self._other_wording()
            yield from self._denial()
        yield from self._given_up()

    def _fit(self, lift: float = 0) -> float:
        return self.new_held + self.old_held / 2 + self.support / 10 + lift

    def _value_clash(self, sure: bool, old: Token, new: Token, lift: float) -> Clash:
        what: Final = "number" if old.part is Part.NUMBER else "date"
        return Clash(sure, self._fit(lift), what, _span(old), _span(new))

    def _name_clash(self, sure: bool, old: Token, new: Token) -> Clash:
        return Clash(
            sure, self._fit(), "name", _name_span(self.old, old), _name_span(self.new, new)
        )

    def _fresh_values(self) -> list[Token]:
        known = _values(self.line)
        return [v for v in self.new.values if v.key not in known and v not in self.new.given_up]

    def _other_value(self) -> Iterator[Clash]:
        """Port 8080, and port 9090."""
        repeated = _values(self.fact) - _keys(self.new.given_up)
        for new in self._fresh_values():
            for old in self.old.values:
                rival = old.part is new.part and old.key not in repeated
                if not rival or old in self.old.given_up or not (ties := self._ties(new, old)):
                    continue
                sure = self._is_one_subject(ties) or self._are_versions(new, old)
                if sure or self.new_held >= 0.5:
                    yield self._value_clash(sure, old, new, ties / 5)

    def _ties(self, new: Token, old: Token) -> int:
        """How many signs there are that two values measure the same thing."""
        dots = sorted(min(value.key.count("."), 2) for value in (new, old))
        if dots == [0, 2]:
            return 0  # a count, and a version
        if dots == [2, 2] and self.new.before(new, 2) & self.old.before(old, 3):
            return 2
        unit, other = self.new.unit(new), self.old.unit(old)
        near = self.new.before(new, 4) | self.new.after(new, 2)
        same_unit = bool(unit) and unit == other
        ties = same_unit + len((near & self.old.before(old, 2)) - {unit if same_unit else ""})
        if new.part is not Part.NUMBER:
            return ties or len(self.shared) > 1
        if ties and unit and other and not same_unit:  # 5 rows and 5 columns
            return ties if self.new.after(new, 2) & self.old.after(old, 2) else ties - 1
        return ties

    def _are_versions(self, new: Token, old: Token) -> bool:
        """Python 3.14, and Python 3.13."""
        named = self.new.before(new, 1) & self.old.before(old, 1)
        dotted = "." in new.key and "." in old.key and not self.new.unit(new)
        return dotted and any(
            name.key in named and name.end + 1 == new.start for name in self.new.names
        )

    def _is_one_subject(self, ties: int) -> bool:
        held = self.new_held
        if held == 1 and self.old_held == 1:
            return True
        if self.support < 2 and not (held == 1 and ties > 1):
            return False
        if ties > 1 and self.old_held >= 0.66 and held >= 0.5:
            return True
        if len(self.shared) >= 3 and held >= 0.6:
            return True
        if self.changed:
            return held >= (0.6 if ties == 1 else 0.45)
        return held >= (0.75 if ties == 1 else 0.6) and (
            len(self.shared) > 1 or self.old_held == 1 or self.support > 2
        )

    def _given_up(self) -> Iterator[Clash]:
        """The fact itself names what was true ("instead of X"), and the line still says that."""
        gone = _keys(self.new.given_up)
        if self.in_line.isdisjoint(self.new.terms - gone):
            return
        for old in self.old.tokens:
            if old.key not in gone or old in self.old.given_up or old.key in self.old.denied:
                continue
            if old.is_value:
                news = [value for value in self._fresh_values() if value.part is old.part]
                if news and self.shared - gone:
                    sure = self.support > 1 or self.old.unit(old) in self.shared
                    yield self._value_clash(sure, old, news[0], 1)
            elif old.key == self.new.given_up[0].key:
                yield from self._word_given_up(old, gone)

    def _word_given_up(self, old: Token, gone: frozenset[str]) -> Iterator[Clash]:
        """What takes its place is a name that the line lacks, or else the last such word."""
        unheard = self.new.terms - self.in_line - gone
        names = [name for name in self.new.names if name.key in unheard]
        news = names or [token for token in self.new.tokens if token.key in unheard][-1:]
        if not news:
            return
        subject = self.new.terms - gone - _keys(news)
        same_subject = _share(subject, self.in_line) >= 0.5 and len(subject & self.in_line) > 1
        sure = same_subject and _share(gone, self.in_line) > 0.5
        if names and old.capital:
            yield self._name_clash(sure, old, news[0])
        else:
            yield Clash(sure and self.changed, self._fit(), "wording", _span(old), _span(news[0]))

    def _other_name(self) -> Iterator[Clash]:
        """The host is Fly, and the host is Digital Ocean."""
        olds = [name for name in self.old.names if name.key not in self.in_fact]
        news = [name for name in self.new.names if name.key not in self.in_line]
        if (held := _share(self.new.terms - _keys(news), self.in_line)) < 0.6:
            return
        only_names_differ = held == 1 and self.old.terms - _keys(olds) <= self.in_fact
        is_prose = "`" not in self.new.text and "|" not in self.line
        sure = (only_names_differ and is_prose) or (self.changed and held >= 0.75)
        for new, old in product(news, olds):
            if (role := self.new.before(new, 1)) and role == self.old.before(old, 1):
                yield self._name_clash(sure and self.support > 1, old, new)

    def _denial(self) -> Iterator[Clash]:
        """One side says "not" of what the other says."""
        line_denies = _denies(self.line)
        if bool(self.new.denied) == line_denies or bool(self.old.denied) != line_denies:
            return
        denied, held = self.new.denied or self.old.denied, self.new_held
        contested = len(denied & self.shared)
        if held < 0.5 or 2 * contested + (held == 1) <= len(denied):
            return
        has_subject = self.support > contested or self.old_held == 1
        whole = self.old_held >= 0.5 or (held == 1 and len(self.shared) > 2)
        plain = has_subject and whole and held >= 0.66 and len(assertions(self.fact)) <= 2
        # "X, not only Y" and "do not do X" are as often emphasis as news.
        emphasis = not self.changed and _CONTRAST.search(f"{self.new.text} {self.old.text}")
        sure = len(self.shared) > 1 and (self.invariant or (plain and not emphasis))
        yield Clash(sure, self._fit(), "denial", _span(*self.old.tokens), _span(*self.new.tokens))

    def _other_wording(self) -> Iterator[Clash]:
        """Amounts are integer cents, and amounts are decimal floats."""
        (subject, says), (old_subject, said) = self.new.sides, self.old.sides
        ours, theirs = _keys(subject), _keys(old_subject)
        same_subject = ours & theirs and ours - self.about == theirs - self.about
        if not same_subject or bool(self.new.denied) != bool(self.old.denied):
            return
        if _keys(says) <= self.in_line | _values(self.line):
            return  # the fact adds nothing
        if _keys(said) <= self.in_fact | _values(self.fact):
            return  # the fact only adds
        news = self.changed and not self.new.given_up and len(_keys(said) - self.about) <= 4
        named = _is_named(self.fact, says) and _is_named(self.line, said)
        # Of the note's own subject many things are true at once, whichever section says one.
        bound = self.invariant and not ours <= self.about
        sure = bound or ((news or named) and self.support > 1)
        yield Clash(sure, self._fit(-0.5), "wording", _span(*said), _span(*says))
