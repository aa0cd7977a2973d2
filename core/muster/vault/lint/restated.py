"""One fact with several homes: when it changes, all but one of them will be wrong."""

from collections.abc import Iterator, Mapping

from muster.base.text import count
from muster.vault.entry import FACT_TERMS, Contents
from muster.vault.lint.finding import Finding

Place = tuple[str, int]


def restated_findings(contents: Mapping[str, Contents]) -> Iterator[Finding]:
    """Lines match when they have the same terms in any order, or one of them has one word more."""
    homes: dict[int, list[Place]] = {}
    wordings: dict[int, tuple[int, ...]] = {}
    for file, inside in contents.items():
        for line, terms in inside.facts:
            homes.setdefault(key := sum(terms), []).append((file, line))
            wordings[key] = terms
    for key, terms in sorted(wordings.items(), key=lambda pair: -len(pair[1])):
        optional = (term for term in terms if not term & 1) if len(terms) > FACT_TERMS.start else ()
        if shorter := next((key - term for term in optional if key - term in homes), None):
            homes[shorter] += homes.pop(key)
    for places in homes.values():
        first_lines = dict(sorted(places, reverse=True))
        if len(first_lines) > 1:
            yield from _findings(sorted(first_lines.items()))


def _findings(places: list[Place]) -> Iterator[Finding]:
    for file, line in places:
        other = next(place for place in places if place[0] != file)
        more = f" and {count(len(places) - 2, 'more note')}" if len(places) > 2 else ""
        message = f"The same fact stands in {other[0]}{more}"
        fix = f"Keep it here or at {other[0]}:{other[1]}, and link to that note from the rest."
        yield Finding(file, line, "restated-fact", message, fix)
