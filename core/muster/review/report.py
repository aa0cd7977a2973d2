"""The review without the app: as data, as text and as Markdown."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any

from muster.base import clock
from muster.base.home import Home
from muster.base.text import count, markdown_text, one_line
from muster.decisions.precision import Share
from muster.detect import rates
from muster.detect.findings import findings_db
from muster.review.agenda import Agenda, Boards, agenda
from muster.review.boards import boards
from muster.review.glossary import TERMS
from muster.review.item import Urgency
from muster.review.panes import pane_of
from muster.review.today.headline import Headline, headline
from muster.review.vault_look import one_look
from muster.setup.health import Mechanism, mechanisms
from muster.triage.standings import DetectorStanding, share_data, standing_data, standings

RATE_NAMES = ("claimed", "refuted", "with_offload", "without_offload")
_HEADLINE_KEYS = ("claims", "false", "fine", "contradicted", "refuted")
_FIGURE_WORDS = ("refuted", "contradicted", "offload", "detector", "unvalidated")
RATE_HEADINGS = ("claimed", "refuted", "refuted, left to you to check", "refuted, others")


@dataclass(frozen=True, slots=True)
class Report:
    agenda: Agenda
    boards: Boards
    headline: Headline
    overall: rates.Rates
    grouped: dict[str, list[rates.Rates]]
    detectors: list[DetectorStanding]
    mechanisms: list[Mechanism]


@one_look()
def report(home: Home) -> Report:
    with findings_db(home) as db:
        figures, overall = headline(home, db), rates.overall(db)
        grouped = {str(by): rates.grouped(db, by) for by in rates.GROUPINGS}
    return Report(
        agenda(home), boards(home), figures, overall, grouped, standings(home), mechanisms(home)
    )


def shares(row: rates.Rates) -> list[Share]:
    return [row.claimed, row.refuted, row.with_offload, row.without_offload]


def as_text(found: Report) -> str:
    lines = [f"Muster, {clock.today():%a %d %b %Y}: {found.agenda.size}"]
    for group in found.agenda.groups:
        alarm = "! " if group.urgency is Urgency.ALARM else ""
        lines += ["", f"{alarm}{len(group.entries)} {group.headline}"]
        for entry in group.entries:
            where = f"[{entry.item.project}] " if entry.item.project else ""
            lines.append(f"  - {one_line(where + entry.item.title)}")
    if found.agenda.later:
        lines += ["", f"{count(found.agenda.later, 'more item')} can wait."]
    for board in (found.boards.no_logs or found.boards.numbers, found.boards.running):
        lines += ["", board.heading, *(f"  {line.text}".rstrip() for line in board.lines)]
    if found.boards.no_logs:
        lines += ["", "To try Muster on invented history, run: muster demo"]
    return "\n".join(lines)


def as_markdown(found: Report) -> str:
    lines = [f"# Muster, {clock.today()}", "", f"{found.agenda.size.capitalize()}."]
    for group in found.agenda.groups:
        lines += ["", f"## {len(group.entries)} {group.headline}", ""]
        lines += [f"- {markdown_text(entry.item.title)}" for entry in group.entries]
    lines += ["", f"## {found.boards.numbers.heading}", ""]
    lines += [f"    {line.text}" for line in found.boards.numbers.lines]
    lines += ["", "## Detectors", ""]
    detectors = [(one.name, f"{one.hits:,}", str(one.precision)) for one in found.detectors]
    lines += _table(("detector", "hits", "precision"), detectors)
    lines += [
        "",
        "## Rates",
        "",
        "Counts, rate and 95% interval; only as good as the detectors above.",
    ]
    for by, rows in {"all": [found.overall], **found.grouped}.items():
        cells = [(row.name, *map(rates.said, shares(row))) for row in rows]
        lines += ["", *_table((by, *RATE_HEADINGS), cells)]
    lines += ["", "## Is it running?", ""]
    states = [(one.name, one.state, one.evidence, one.mend) for one in found.mechanisms]
    lines += _table(("part", "state", "evidence", "to mend"), states)
    words = (f"- {term.word}: {term.meaning}" for term in TERMS if term.word in _FIGURE_WORDS)
    return "\n".join([*lines, "", "## Words", "", *words])


def _table(headings: tuple[str, ...], rows: Sequence[Sequence[str]]) -> list[str]:
    cells = [[markdown_text(cell) for cell in row] for row in rows]
    return [f"| {' | '.join(row)} |" for row in (headings, ["---"] * len(headings), *cells)]


def as_data(found: Report) -> dict[str, Any]:
    return {
        "date": clock.today(),
        "minutes": found.agenda.minutes,
        "later": found.agenda.later,
        "items": [
            {
                "id": entry.item.id,
                "kind": entry.kind.name,
                "pane": pane_of(entry.source).name,
                "urgency": entry.item.urgency.name.lower(),
                "title": entry.item.title,
                "project": entry.item.project,
            }
            for entry in found.agenda.entries
        ],
        "headline": {name: getattr(found.headline, name) for name in _HEADLINE_KEYS},
        "detectors": [standing_data(one) for one in found.detectors],
        "rates": {"all": _rates_data(found.overall)}
        | {by: [_rates_data(row) for row in rows] for by, rows in found.grouped.items()},
        "mechanisms": [asdict(one) for one in found.mechanisms],
    }


def _rates_data(row: rates.Rates) -> dict[str, Any]:
    return {"name": row.name} | {
        name: share_data(share) | {"too_few": share.of < rates.TOO_FEW}
        for name, share in zip(RATE_NAMES, shares(row), strict=True)
    }
