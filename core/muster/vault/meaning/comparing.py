"""Whether two lines disagree: another number, date or name, or a denial, about one subject."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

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
    what: str
    """ "number", "date", "name", "denial", "wording", or "whole" when no part can be told."""
    old: Span
    """What the line says, and below, what the fact says in its place."""
    new: Span


def clash(fact: str, line: str, *, about: str = "", invariant: bool = False) -> Clash | None:
    """`about` is the line's heading and note. An invariant allows nothing else of its subject."""
    pairs = (
        _Pair(new, old, fact, line, terms_of(about), invariant)
        for new in assertions(fact)
        for old in assertions(line)
        if not new.terms.isdisjoint(old.terms) and not line.rstrip("*_ ").endswith("?")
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


def _is_named(text: str, said: list[Token]) -> bool:
    """A short answer such as a name, a path or an identifier, of which a thing has one."""
    start, end = _span(*said)
    marked = any(token.capital for token in said) or re.search(
        r"\w[./_]\w|[a-z]\d", text[start:end]
    )
    return bool(marked) and len(text[start:end].split()) <= 3


def _span(*tokens: Token) -> Span:
    return tokens[0].start, tokens[-1].end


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
        self.around = terms_of(self.line) | self.about
        self.shared = self.new.terms & self.old.terms
        self.fit = len(self.new.terms & self.around) / len(self.new.terms)
        self.covered = len(self.old.terms & (terms_of(self.fact) | self.about)) / len(
            self.old.terms
        )
        self.support = len(terms_of(self.fact) & self.around)

    def clashes(self) -> Iterator[Clash]:
        ours, theirs = ({t for t in one if "#" in t} for one in (self.new.terms, self.around))
        if ours and theirs and ours.isdisjoint(theirs) and not self.changed:
            return  # phase 2 and phase 3 are two subjects
        if self.changed or not self.new.is_event:
            yield from self._other_value()
            yield from self._other_name()
            yield from self._other_wording()
            yield from self._denial()
        yield from self._given_up()

    def _found(self, sure: bool, what: str, old: Span, new: Span, lift: float = 0) -> Clash:
        return Clash(sure, self.fit + self.covered / 2 + self.support / 10 + lift, what, old, new)

    def _fresh_values(self) -> list[Token]:
        known = _values(self.line)
        return [v for v in self.new.values if v.key not in known and v not in self.new.given_up]

    def _other_value(self) -> Iterator[Clash]:
        repeated = _values(self.fact) - {token.key for token in self.new.given_up}
        for new in self._fresh_values():
            for old in self.old.values:
                rival = old.part is new.part and old.key not in repeated
                if not rival or old in self.old.given_up or not (ties := self._ties(new, old)):
                    continue
                what = "number" if new.part is Part.NUMBER else "date"
                if (
                    sure := self._is_one_subject(ties) or self._are_versions(new, old)
                ) or self.fit >= 0.5:
                    yield self._found(sure, what, _span(old), _span(new), ties / 5)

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
        if unit and other and not same_unit and new.part is Part.NUMBER:
            return ties + bool(self.new.after(new, 2) & self.old.after(old, 2)) - 1 if ties else 0
        return ties or (new.part is not Part.NUMBER and len(self.shared) > 1)

    def _are_versions(self, new: Token, old: Token) -> bool:
        """ "Python 3.14" and "Python 3.13"."""
        named = self.new.before(new, 1) & self.old.before(old, 1)
        dotted = "." in new.key and "." in old.key and not self.new.unit(new)
        return dotted and any(
            name.key in named and name.end + 1 == new.start for name in self.new.names
        )

    def _is_one_subject(self, ties: int) -> bool:
        if self.fit == 1 and self.covered == 1:
            return True
        if self.support < 2 and not (self.fit == 1 and ties > 1):
            return False
        if ties > 1 and self.covered >= 0.66 and self.fit >= 0.5:
            return True
        if len(self.shared) >= 3 and self.fit >= 0.6:
            return True
        if self.changed:
            return self.fit >= (0.6 if ties == 1 else 0.45)
        return self.fit >= (0.75 if ties == 1 else 0.6) and (
            len(self.shared) > 1 or self.covered == 1 or self.support > 2
        )

    def _given_up(self) -> Iterator[Clash]:
        """The fact itself names what was true, and the line still says that."""
        gone = {token.key for token in self.new.given_up}
        said = [t for t in self.old.tokens if t.key in gone and t not in self.old.given_up]
        said = [token for token in said if token.key not in self.old.denied]
        fresh = [n for n in self.new.names if n.key not in self.around and n.key not in gone]
        unheard = self.new.terms - self.around - gone
        others = [token for token in reversed(self.new.tokens) if token.key in unheard]
        for old in said if (self.new.terms - gone) & self.around else ():
            news = [v for v in self._fresh_values() if v.part is old.part]
            if old.is_value and news and self.shared - gone:
                what = "number" if old.part is Part.NUMBER else "date"
                sure = self.support > 1 or self.old.unit(old) in self.shared
                yield self._found(sure, what, _span(old), _span(news[0]), 1)
            elif not old.is_value and old.key == self.new.given_up[0].key and (fresh or others):
                kept = self.new.terms - gone - {token.key for token in fresh or others[:1]}
                fit = len(kept & self.around) / len(kept) if kept else 0
                sure = (
                    fit >= 0.5
                    and len(kept & self.around) > 1
                    and 2 * len(gone - self.around) < len(gone)
                )
                if fresh and old.capital:
                    spans = self._name(self.old, old), self._name(self.new, fresh[0])
                    yield self._found(sure, "name", *spans)
                else:
                    yield self._found(
                        sure and self.changed, "wording", _span(old), _span((fresh or others)[0])
                    )

    def _other_name(self) -> Iterator[Clash]:
        olds = [name for name in self.old.names if name.key not in terms_of(self.fact) | self.about]
        news = [name for name in self.new.names if name.key not in self.around]
        rest = self.new.terms - {name.key for name in news}
        fit = len(rest & self.around) / len(rest) if rest else 0
        for new in news if fit >= 0.6 else ():
            for old in olds:
                if (role := self.new.before(new, 1)) and role == self.old.before(old, 1):
                    plain = self.old.terms - {name.key for name in olds}
                    whole = fit == 1 and plain <= terms_of(self.fact) | self.about
                    whole = whole and "`" not in self.new.text and "|" not in self.line
                    sure = self.support > 1 and (whole or (self.changed and fit >= 0.75))
                    spans = self._name(self.old, old), self._name(self.new, new)
                    yield self._found(sure, "name", *spans)

    @staticmethod
    def _name(assertion: Assertion, first: Token) -> Span:
        """With the capitalised words that follow it."""
        end = first.end
        for token in assertion.names:
            end = max(end, token.end) if first.start <= token.start <= end + 1 else end
        return first.start, end

    def _denial(self) -> Iterator[Clash]:
        if bool(self.new.denied) == _denies(self.line) or bool(self.old.denied) != _denies(
            self.line
        ):
            return
        denied = self.new.denied or self.old.denied
        if 2 * len(denied & self.shared) + (self.fit == 1) > len(denied) and self.fit >= 0.5:
            subject = self.support > len(denied & self.shared) or self.covered == 1
            whole = self.covered >= 0.5 or (self.fit == 1 and len(self.shared) > 2)
            whole = whole and len(assertions(self.fact)) <= 2
            sure = subject and self.fit >= 0.66 and whole and len(self.shared) > 1
            # "X, not only Y" and "do not do X" are as often emphasis as news.
            sure = sure and (
                self.changed or not _CONTRAST.search(f"{self.new.text} {self.old.text}")
            )
            spans = _span(*self.old.tokens), _span(*self.new.tokens)
            yield self._found(sure or (self.invariant and len(self.shared) > 1), "denial", *spans)

    def _other_wording(self) -> Iterator[Clash]:
        """ "Amounts are integer cents", and "amounts are decimal floats"."""
        (subject, says), (old_subject, said) = self.new.sides, self.old.sides
        ours, theirs = ({token.key for token in side} for side in (subject, old_subject))
        if not (ours & theirs and ours - self.about == theirs - self.about):
            return
        if bool(self.new.denied) != bool(self.old.denied):
            return
        ours, theirs = ({token.key for token in side} - self.about for side in (says, said))
        if ours - self.around and theirs - terms_of(self.fact):
            news = self.changed and not self.new.given_up and len(theirs) <= 4
            named = _is_named(self.fact, says) and _is_named(self.line, said)
            sure = self.invariant or ((news or named) and self.support > 1)
            yield self._found(sure, "wording", _span(*said), _span(*says), -0.5)
