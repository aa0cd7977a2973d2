"""Lines of instruction files that the repository contradicts: an item for each move behind them."""

import zlib
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from muster.base.change import Change
from muster.base.document import diff_of
from muster.base.errors import MusterError
from muster.base.home import Home
from muster.base.inside import read_inside, work_root
from muster.base.project import project_name
from muster.base.text import at_most, count, one_line
from muster.decisions.record import Answer, answers, decide
from muster.instructions.last_checks import last_checks
from muster.instructions.mending import mended, plan_mending
from muster.instructions.stale_line import NO_KNOWN_FIX, ProjectCheck, StaleLine
from muster.lessons.recurring_failures import RecurringFailure, all_failures
from muster.review.clauses import failure_card
from muster.review.clauses.budget_lines import budget_lines
from muster.review.clauses.line_form import line_form
from muster.review.item import (
    Choice,
    Confirm,
    Done,
    Edit,
    Item,
    Kind,
    Line,
    Option,
    Pick,
    Section,
    Step,
    Tone,
    Urgency,
    diff_section,
    section,
)
from muster.review.marks import Mark
from muster.review.pace import answered
from muster.triage.failing_lines import failures_behind
from muster.triage.mended_failures import watch_for

SHOWN, ON_TODAY, AROUND = 12, 2, 70
"""Lines on a card, cards of one project on Today, and characters around the stale words."""
IN_A_FORM = 4


@dataclass(frozen=True, slots=True)
class StaleGroup:
    project: str
    check: ProjectCheck
    findings: tuple[StaleLine, ...]
    failures: tuple[RecurringFailure, ...] = ()
    """Those about a thing that the lines name."""

    @property
    def folder(self) -> Path:
        return Path(self.check.folder)

    @property
    def id(self) -> str:
        return f"{self.project} {_cause(self.findings[0], self.failures)}"

    @property
    def failed_calls(self) -> int:
        return sum(len(one.calls) for one in self.failures)

    @property
    def lines(self) -> list[list[StaleLine]]:
        found: dict[tuple[str, int], list[StaleLine]] = {}
        for one in self.findings:
            found.setdefault((one.file, one.line), []).append(one)
        return list(found.values())


def items(home: Home) -> list[Item]:
    found, groups = [], stale_groups(home)
    done = answered(home, KIND.name) - {group.id for group in groups} if groups else set()
    projects = {group.project for group in groups}
    places = Counter(name for name in projects for id in done if id.startswith(f"{name} "))
    for group in groups:
        places[group.project] += 1
        urgency = Urgency.NORMAL if places[group.project] <= ON_TODAY else Urgency.OPTIONAL
        if group.failures and group.failures[0].is_live:
            urgency = Urgency.HIGH
        found.append(_item(home, group, urgency))
    return sorted(found, key=lambda item: item.urgency)


def stale_groups(home: Home, among: Sequence[RecurringFailure] | None = None) -> list[StaleGroup]:
    """Most important first, without the lines that the person chose to leave.

    `among` saves reading the failures again, for a caller that has all that it cares about.
    """
    left = {mark for answer in answers(home, KIND.name) for mark in answer.detail.get("left", ())}
    groups = []
    for project, check in last_checks(home).items():
        by_cause: dict[str, list[StaleLine]] = {}
        failures = [one for one in among or () if one.project == project]
        if among is None and check.findings:
            failures = all_failures(home, project)
        of_line: dict[tuple[str, int], str] = {}  # a line with two stale names is on one card
        for one in check.findings:
            if _mark(check, one) not in left:
                cause = _cause(one, failures_behind([one], failures))
                if one.rule != "drifted-twin":
                    cause = of_line.setdefault((one.file, one.line), cause)
                by_cause.setdefault(cause, []).append(one)
        for findings in by_cause.values():
            behind = tuple(failures_behind(findings, failures))
            groups.append(StaleGroup(project, check, tuple(sorted(findings, key=_depth)), behind))
    return sorted(groups, key=lambda x: (-x.failed_calls, _depth(x.findings[0]), -len(x.findings)))


def _depth(finding: StaleLine) -> tuple[bool, int]:
    """A file at the root is loaded into every session, and a deep one seldom."""
    return finding.rule == "drifted-twin", finding.file.count("/")


def _cause(finding: StaleLine, failures: Sequence[RecurringFailure]) -> str:
    """Lines that lead to the same failure make one card, whichever files they are in."""
    if failures:
        return failures[0].id
    if finding.rule == "drifted-twin":
        return "twins"
    return finding.cause.id if finding.cause else f"{finding.rule} {finding.file}"


def _mark(check: ProjectCheck, finding: StaleLine) -> int:
    return zlib.crc32(ascii((check.folder, finding.file, finding.target, finding.text)).encode())


def _item(home: Home, group: StaleGroup, urgency: Urgency) -> Item:
    first, lines = group.findings[0], group.lines
    choices = [
        Choice("o", "Open", partial(_open, group), "Open the file in your editor, at that line."),
        Choice("n", "Leave", partial(_leave, home, group), "It is right as it is. Ask no more."),
    ]
    verb, meaning = "Mend", "See the diff, and then apply it."
    if first.rule != "drifted-twin":
        if all(mended(line) is None for line in lines):
            verb, meaning = "Reword", "Type what it should say, and then see the diff."
        choices.insert(0, Choice("y", verb, partial(_mend, home, group), meaning))
    more = f", and {len(lines) - 1} more" if lines[1:] else ""
    more += f", {count(group.failed_calls, 'failed call')}" if group.failures else ""
    what = f"names {first.target}"
    question = f"these {len(lines)} lines" if lines[1:] else "this line"
    if first.rule == "drifted-twin":
        what, question = f"is behind {first.target}", "these copies" if lines[1:] else "this copy"
    return Item(
        group.id,
        one_line(f"{first.file} {what}{more} · {project_name(group.project)}", 120),
        f"{verb} {question}?",
        partial(_card, home, group),
        tuple(choices),
        urgency,
        project=group.project,
        can_wait=True,
    )


def _card(home: Home, group: StaleGroup) -> list[Section]:
    lines, cause = group.lines, group.findings[0].cause
    head = [Line(home.short(group.folder), Tone.QUIET, clip=True)]
    if cause and group.findings[0].rule != "drifted-twin" and not group.failures:
        head.append(Line(f"Stale since {cause.label}: {cause.subject}", Tone.QUIET, clip=True))
    sections = [section("", *head), *map(line_section, lines[:SHOWN])]
    if group.findings[0].rule == "drifted-twin":
        sections.append(_twin_diff(group.folder, group.findings[0]))
    if lines[SHOWN:]:
        sections.append(section(f"{len(lines) - SHOWN:,} more", "o lists them all."))
    if group.failures:
        sections.append(failure_card.failure_section(group.failures[0]))
        if others := [f"{one.title}: {one.extent}" for one in group.failures[1:]]:
            sections.append(section("Also", *at_most(others, 3)))
        sections += failure_card.onset_sections(group.check, group.findings, group.failures)
    files = [group.folder / one.file for one in group.findings]
    if sizes := budget_lines(home, group.folder, files):
        sections.append(section("Size", *sizes))
    if group.check.limits:
        sections.append(section("Not judged", *(Line(x, Tone.QUIET) for x in group.check.limits)))
    return sections


def line_section(findings: Sequence[StaleLine]) -> Section:
    """One line as it stands, as it would be mended, and why."""
    first, new = findings[0], mended(findings)
    lines = []
    if first.rule != "drifted-twin":
        # A minus with no plus would say that the line is to go.
        sign, tone = ("│", Tone.PLAIN) if new is None else ("-", Tone.BAD)
        lines.append(_excerpt(sign, first.text, first.written or first.target, tone))
    if new:
        replacement = next(one.replacement for one in findings if one.replacement)
        lines.append(_excerpt("+", new, replacement, Tone.GOOD))
    for one in findings:
        lines.append(Line(f"{one.message}. {_advice(one, new)}".rstrip(), Tone.QUIET))
    return section(f"{first.file}:{first.line}", *lines)


def _advice(finding: StaleLine, new: str | None) -> str:
    if new == "":
        return "The line can go."
    return "" if finding.fix == NO_KNOWN_FIX or (new and finding.replacement) else finding.fix


def _twin_diff(folder: Path, finding: StaleLine) -> Section:
    """From the copy to the file that it fell behind."""
    root = work_root(folder)
    copy, other = read_inside(root, folder / finding.file), read_inside(root, root / finding.target)
    changed = [x for x in diff_of(Change(copy.path, copy.raw, other.raw), 0) if x[1:].strip()]
    added, taken = ({x[1:].strip() for x in changed if x[0] == sign} for sign in "+-")
    respaced = added & taken
    rows = at_most([x for x in changed if x[0] != "@" and x[1:].strip() not in respaced], SHOWN)
    tones = {"+": Tone.GOOD, "-": Tone.BAD}
    lines = (Line(row, tones.get(row[0], Tone.QUIET), clip=True) for row in rows)
    return section(f"To match {finding.target}", *lines)


def _excerpt(sign: str, text: str, words: str, tone: Tone) -> Line:
    text = " ".join(text.split())
    at = max(text.find(words), 0)
    start, end = max(at - AROUND, 0), at + len(words) + AROUND
    shown = f"{sign} {'…' * (start > 0)}{text[start:end]}{'…' * (end < len(text))}"
    at = shown.find(words)
    return Line(shown, tone, ((at, at + len(words)),) if at >= 0 else ())


def _mend(home: Home, group: StaleGroup) -> Step:
    """Straight to the diff where history gives a mend. Otherwise the person words the lines."""
    known = {line[0]: new for line in group.lines if (new := mended(line)) is not None}
    if known and plan_mending(group.folder, group.findings):
        return _confirm(home, group, known)
    lines = [line[0] for line in group.lines[:IN_A_FORM]]
    why = section("", *dict.fromkeys(f"{one.message}." for one in lines))
    return line_form(lines, why, partial(_confirm, home, group))


def _confirm(home: Home, group: StaleGroup, texts: dict[StaleLine, str]) -> Step:
    if not (changes := plan_mending(group.folder, list(texts), lambda line: texts[line[0]])):
        hint = "Reword a line. One that others hang from cannot be taken out."
        raise MusterError("Nothing would change", hint=hint)
    said = f"Mended {count(len(texts), 'line')} in {project_name(group.project)}"
    rest = len(group.lines) - len(texts)

    def accept() -> Step:
        watched = watch_for(group.failures, *next(iter(texts.items())))
        decide(home, said, Answer(KIND.name, group.id, "mended"), *watched, changes=changes)
        return Done(f"{said}; {rest:,} more to word.", "") if rest else Done(f"{said}.")

    diffs = tuple(diff_section(home, change) for change in changes)
    return Confirm("Apply this change?", diffs, accept, verb="Mend")


def _leave(home: Home, group: StaleGroup) -> Step:
    marks = {"left": [_mark(group.check, one) for one in group.findings]}
    said = f"Left {count(len(group.lines), 'line')} in {project_name(group.project)}"
    decide(home, said, Answer(KIND.name, group.id, "left", marks))
    return Done(f"{said}.", Mark.DROPPED)


def _open(group: StaleGroup) -> Step:
    options = tuple(
        Option(
            one_line(f"{line[0].file}:{line[0].line}  {line[0].target}"),
            partial(Edit, group.folder / line[0].file, line[0].line),
            (line_section(line),),
        )
        for line in group.lines
    )
    return options[0].run() if len(options) == 1 else Pick("Open which?", options)


KIND = Kind(
    "stale-lines",
    ("instruction has gone stale", "instructions have gone stale"),
    "Mend",
    items,
    seconds=15,
)
