"""A question made from a fact with no model, by blanking out its date, number or name."""

import re
from collections.abc import Sequence

from muster.base.words import STOP_WORDS, terms
from muster.golden.answers import dates as dates_in
from muster.golden.answers import holds
from muster.vault.dates import undated

BLANK = "____"
MOST_TERMS = 6

_CLAUSE_END = re.compile(r"; |\. | [—–] |,? (?:because|since|so|but) ")
_LINK = re.compile(r"!?\[\[(?:[^][|]*[|/])?([^][|/]*)\]\]|\[([^][]*)\]\([^()]*\)")
_NUMBER = re.compile(r"(?<![\w.:/#-])[$€£]?[A-Za-z-]{0,20}\d(?:[\w.,:-]{0,40}\w)?%?", re.ASCII)
_CODE = re.compile(r"(?<=`)[^`\s]{3,60}(?=`)")
_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")


def blanked(fact: str, names: Sequence[str]) -> tuple[str, str] | None:
    """A question and its answer. `names` are the owner note's, its title first."""
    fact = _LINK.sub(lambda link: link[1] or link[2] or "", undated(fact))
    dates = [(start, end) for start, end, _ in dates_in(fact)]
    values = [match.span() for form in (_NUMBER, _CODE) for match in form.finditer(fact)]
    others = [(a, b) for a, b in values + _names(fact) if all(b <= c or d <= a for c, d in dates)]
    for start, end in dates + others:
        # Only its own clause: a question that repeats a long fact cannot fail to find it.
        before, after = _CLAUSE_END.split(fact[:start])[-1], _CLAUSE_END.split(fact[end:])[0]
        answer, rest = fact[start:end], f"{before}{BLANK}{after}"
        asked = terms(rest) - terms(" ".join(names))
        given_away = holds(" ".join([rest, *names]), [answer])
        if 0 < len(asked) <= MOST_TERMS and holds(fact, [answer]) and not given_away:
            return titled(rest, names), answer
    return None


def titled(question: str, names: Sequence[str]) -> str:
    """With the note's title in front, unless it names the note."""
    return question if holds(question, names) else f"{names[0][:100]}: {question}"


def _names(fact: str) -> list[tuple[int, int]]:
    """Runs of capitalised words. One alone at the start of a sentence may be any word."""
    runs: list[tuple[int, int]] = []
    for word in _WORD.finditer(fact):
        if word[0] != word[0].lower() and word[0].lower() not in STOP_WORDS:
            joins = runs and fact[runs[-1][1] : word.start()] == " "
            runs.append((runs.pop()[0] if joins else word.start(), word.end()))
    return [
        (start, end)
        for start, end in runs
        if fact[:start].rstrip()[-1:] not in ("", ".", ":", "!", "?")
        or not fact[start + 1 : end].islower()
    ]
