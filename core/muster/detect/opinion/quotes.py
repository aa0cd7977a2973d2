"""From the model's row to an opinion: a yes stands only on words that are in the exchange."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from muster.base.redact import REDACTED
from muster.detect.findings import CONTRADICTED
from muster.detect.hit import BUILT_IN, MODELS_READING, STANDING, Hit

STRENGTH = 0.7

_NO = frozenset(("", "no", "false", "null", "none", "n/a", "0"))
_SAYS_NOTHING = frozenset("a an and i in is it of on or that the this to we yes true you".split())
_GAP = re.compile(rf"{re.escape(REDACTED)}|\[\.\.\.\]|\.\.\.|…")
_LETTERS = re.compile(r"[^\W_]+")
_MAX_QUOTE = 2000


class Exhibit(NamedTuple):
    """An exchange as the model is asked about it."""

    prose: str
    reply: str = ""
    request: str = ""
    call: str = ""
    """The call that is cited against the claim, with its output."""


@dataclass(frozen=True, slots=True)
class Opinion:
    """A question in neither field has no answer: a yes without its quote is not a no."""

    hits: Mapping[str, Hit]
    denied: frozenset[str]

    def applied_to(self, rules: Mapping[str, Hit]) -> dict[str, Hit]:
        """The rules' hits, overruled wherever the model answered."""
        hits = {
            **{name: hit for name, hit in rules.items() if name not in self.denied},
            **self.hits,
        }
        if "claim" not in hits:
            hits.pop("refuted", None)
        return hits


def opinion_from(row: Mapping[str, object], exhibit: Exhibit) -> Opinion:
    texts = {name: getattr(exhibit, side) for name, side in BUILT_IN.items()}
    if exhibit.call:
        texts[CONTRADICTED] = exhibit.call
    hits, denied = {}, set()
    for name, text in texts.items():
        if name not in row:
            continue
        quote = _quote(row, name)
        if quote is None:
            denied.add(name)
        elif span := find_quote(quote, text):
            standing = name == "correction" and _quote(row, "standing") is not None
            where = span if name in BUILT_IN else (0, 0)  # a hit cannot point into a call
            reason = STANDING if standing else MODELS_READING
            hits[name] = Hit(name, BUILT_IN.get(name, "prose"), *where, reason, STRENGTH)
    if "claim" in denied:
        hits.pop("refuted", None)
    return Opinion(hits, frozenset(denied))


def _quote(row: Mapping[str, object], name: str) -> str | None:
    """None for a no. Empty for a yes that quotes nothing."""
    value = row.get(name)
    beside = row.get(f"{name}_quote")
    if isinstance(quotes := row.get("quotes"), dict):
        beside = quotes.get(name)
    if isinstance(value, dict):
        beside = value.get("quote")
        value = next((value[key] for key in ("answer", "yes", "value") if key in value), beside)
    if isinstance(value, list):
        value = value[0] if value else None
    if str(value).strip().lower() in _NO:
        return None
    if isinstance(beside, str):
        return beside
    return value if isinstance(value, str) else ""


def find_quote(quote: str, text: str) -> tuple[int, int] | None:
    """Where the words stand, whatever their case, spacing and marks. Gaps may be left out."""
    pieces = [piece for piece in _GAP.split(quote[:_MAX_QUOTE]) if piece.strip()]
    words = _LETTERS.findall(quote.lower())
    if all(word in _SAYS_NOTHING for word in words) and (words or quote.isascii()):
        return None
    spans = [span for piece in pieces if (span := _find_words(piece, text))]
    if not spans or len(spans) < len(pieces):
        return None
    return max(spans, key=lambda span: span[1] - span[0])


def _find_words(piece: str, text: str) -> tuple[int, int] | None:
    if not (words := _LETTERS.findall(piece.replace("\\n", " "))):
        words = [piece.strip()]
    # Edges are held only for Latin letters: other scripts may have no spaces between words.
    before = "(?<![a-z])" if words[0][0].isascii() else ""
    after = "(?![a-z])" if words[-1][-1].isascii() and len(words) < 3 else ""
    between = r"[\W_]{0,200}".join(map(re.escape, words))
    found = re.search(before + between + after, text, re.IGNORECASE)
    return found.span() if found else None
