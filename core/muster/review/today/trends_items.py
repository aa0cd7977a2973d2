"""The rates by week, project, agent and model, as a page that opens from Today."""

import sqlite3
from functools import partial
from math import ceil
from typing import Literal

from muster.base.home import Home
from muster.detect import rates
from muster.detect.findings import findings_db
from muster.detect.sample import Sample
from muster.review.item import Choice, Item, Kind, Line, Section, Show, Tone, section
from muster.review.today.headline import HEADING, headline, heights

ROWS, BAR = 12, 24
_COMPARED: dict[str, Literal["agent", "model"]] = {"Agents": "agent", "Models": "model"}

MEANINGS = {
    "said done": "turns that ended with a claim of success",
    "refuted": "answered claims that your reply said were false",
    "“test it”": "refuted, of claims that left the check to you",
    "otherwise": "refuted, of the other claims",
}


def page(home: Home) -> Show:
    with findings_db(home) as db:
        sample = Sample(home, db)
        counted = [name for name in ("claim", "refuted") if name in sample.versions]
        standing = ", ".join(f"{name} {sample.precision(name).in_words}" for name in counted)
        groups = {f"By {by}": rates.grouped(db, by)[:ROWS] for by in rates.GROUPINGS}
        compared = _comparisons(db)
        overall, weeks = rates.overall(db), headline(home, db).weeks
    legend = [f"{name:<11}{meaning}" for name, meaning in MEANINGS.items()]
    notes = [*legend, "In brackets: the 95% interval.", f"Accuracy: {standing or 'not run yet'}."]
    bars = ("▇" * ceil(height * BAR) for height in heights([share for _, share in weeks]))
    charted = [
        f"{week}  {bar:<{BAR}}  {rates.said(share)}"
        for bar, (week, share) in zip(bars, weeks, strict=True)
    ]
    sections = [
        section("Claims in doubt: false, contradicted or refuted", *charted[::-1] or ["None yet."]),
        section("", *(Line(note, Tone.QUIET) for note in notes)),
        section("All history", *_pairs(overall)),
        *compared,
    ]
    for heading, rows in groups.items():
        sections.append(section(heading, *(line for row in rows for line in _lines(row))))
    return Show(HEADING, tuple(sections))


def _comparisons(db: sqlite3.Connection) -> list[Section]:
    """A project's agents stand next to its models, and the busiest project comes first."""
    projects: dict[str, list[Section]] = {}
    found = [(kind, one) for kind, by in _COMPARED.items() for one in rates.side_by_side(db, by)]
    for kind, rivals in sorted(found, key=lambda pair: -pair[1].answered):
        sections = projects.setdefault(rivals.project, [])
        sections.append(_comparison(kind, rivals))
    busiest = list(projects.values())[:ROWS]
    return [one for sections in busiest for one in sorted(sections, key=lambda x: x.heading)]


def _comparison(kind: str, rivals: rates.Rivals) -> Section:
    lines = []
    for row in rivals.rates[:ROWS]:
        weeks = " to ".join(dict.fromkeys(rivals.weeks[row.name]))
        lines += [
            Line(f"{row.name}  {weeks}", marks=((0, len(row.name)),), clip=True),
            Line(
                f"  refuted {rates.said(row.refuted):<26} said done {rates.said(row.claimed)}",
                clip=True,
            ),
        ]
    if apart := rivals.apart:
        more, less = (one.name for one in apart)
        verdict = Line(f"{more} is refuted more often than {less}. Their tasks may differ.")
    elif len(rivals.measured) > 1:
        verdict = Line("No clear difference in refuted claims: the intervals overlap.", Tone.QUIET)
    else:
        verdict = Line("Too few answered claims to compare.", Tone.QUIET)
    return section(f"{kind} in {rivals.project}", verdict, *lines)


def _lines(row: rates.Rates) -> list[Line]:
    pairs = (Line(f"  {pair}", clip=True) for pair in _pairs(row))
    return [Line(row.name, marks=((0, len(row.name)),), clip=True), *pairs]


def _pairs(row: rates.Rates) -> list[str]:
    said = rates.said
    return [
        f"said done {said(row.claimed):<30} “test it” {said(row.with_offload)}",
        f"refuted   {said(row.refuted):<30} otherwise {said(row.without_offload)}",
    ]


def _no_items(home: Home) -> list[Item]:
    return []


def actions(home: Home) -> list[Choice]:
    meaning = "The chart's weeks, and rates by week, project, agent and model."
    return [Choice("t", "Trends", partial(page, home), meaning)]


KIND = Kind("trends", ("trend", "trends"), "Read", _no_items, actions=actions)
