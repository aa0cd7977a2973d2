"""How lessons, gates and ledger changes read on the screen."""

from collections.abc import Iterable, Sequence

from muster.base.home import Home
from muster.base.project import project_name
from muster.base.text import one_line
from muster.ledger.entry import Cues, Lesson
from muster.ledger.reading import LedgerId, Listed
from muster.lessons.gates import GateGrade, GateResult
from muster.review.item import Line, Section, Tone, section

_TONES = {
    GateGrade.PASSED: Tone.GOOD,
    GateGrade.FAILED: Tone.BAD,
    GateGrade.DOUBTFUL: Tone.WARN,
    GateGrade.UNKNOWN: Tone.QUIET,
}


def lesson_section(heading: str, lesson: Lesson) -> Section:
    return section(heading, *(f"{name:<8}{text}" for name, text in lesson.fields.items()))


def gates_section(findings: Iterable[GateResult]) -> Section:
    lines = []
    for finding in findings:
        lines.append(Line(str(finding), _TONES[finding.standing]))
        lines += [Line(f"    {example}", Tone.QUIET, clip=True) for example in finding.examples]
    return section("Tried on your history", *lines)


def closest_section(ranked: Sequence[tuple[Listed, float]]) -> Section:
    lines = [
        Line(f"{one.label} {score:.0%} alike: {one_line(one.entry.lesson.when, 100)}")
        for one, score in ranked
    ]
    return section("Closest lessons", *(lines or [Line("None is close.", Tone.QUIET)]))


def cues_section(cues: Cues) -> Section:
    return section("What calls it up", *(cues.described or ["None: only its own words."]))


def diff_lines(lines: Iterable[str]) -> list[Line]:
    return [Line(line, {"+": Tone.GOOD, "-": Tone.BAD}.get(line[0], Tone.QUIET)) for line in lines]


def where(home: Home, ledger_id: LedgerId, *more: str) -> Section:
    return section("", Line(" · ".join([*more, home.short(ledger_id.path)]), Tone.QUIET, clip=True))


def project_of(ledger_id: LedgerId) -> str:
    return project_name(ledger_id.project) if ledger_id.project else ""
