"""The night's latest report, on Today when the night filed a fact."""

import re
from functools import partial
from pathlib import Path

from muster.base import clock
from muster.base.document import Document
from muster.base.home import Home
from muster.decisions.record import Answer, decide, latest
from muster.review.item import Choice, Done, Edit, Item, Kind, Line, Section, Tone, Urgency, section
from muster.review.marks import Mark

NAME = "night_report"
_ROUTINE = ("Failed", "Needs a decision", "Files changed", "Stages")


def reports_folder(home: Home) -> Path:
    return home.data / "reports"


def latest_report(home: Home) -> Path | None:
    reports, today = reports_folder(home).glob("????-??-??.md"), str(clock.today())
    return max((path for path in reports if path.stem <= today), default=None)


def report_sections(path: Path) -> list[Section]:
    """The report as plain text: the escapes that keep it inert as Markdown are taken out."""
    sections = []
    for part in Document.read(path).text.split("\n## ")[1:]:
        heading, *lines = part.strip().split("\n")
        tone = Tone.BAD if heading in ("NO ECHO", "Failed") else Tone.PLAIN
        plain = (Line(re.sub(r"\\(.)", r"\1", line), tone) for line in lines if line)
        sections.append(section(heading, *plain))
    return sections


def _has_news(path: Path) -> bool:
    """Most nights rewrite an index, and what a stage finds or fails at is an item of its own."""
    return any(part.heading not in _ROUTINE for part in report_sections(path))


def items(home: Home) -> list[Item]:
    if (path := latest_report(home)) is None:
        return []
    read = path.stem in latest(home, NAME)
    done = Choice("y", "Read", partial(_mark_read, home, path.stem), "Take it off Today.")
    edit = Choice("o", "Open", partial(Edit, path), "Open the Markdown file in your editor.")
    return [
        Item(
            path.stem,
            f"Night of {path.stem}",
            "What did the night do?",
            partial(report_sections, path),
            (edit,) if read else (done, edit),
            Urgency.LOW if not read and _has_news(path) else Urgency.NONE,
            mark=Mark.GOOD if read else "",
        )
    ]


def _mark_read(home: Home, day: str) -> Done:
    decide(home, f"Read the report of {day}", Answer(NAME, day, "read"))
    return Done("Marked as read.")


KIND = Kind(NAME, ("night report is unread", "night reports are unread"), "Read", items, seconds=20)
