"""A failure as part of a card: how often, since when, an example, the fix, and what followed."""

from collections.abc import Sequence

from muster.base import clock
from muster.base.project import project_name
from muster.base.text import one_line
from muster.instructions.stale_line import ProjectCheck, StaleLine
from muster.lessons.recurring_failures import SESSIONS_NEEDED, RecurringFailure
from muster.review.item import Line, Section, Tone, section
from muster.triage.failing_lines import onset
from muster.triage.mended_failures import AfterMending

_MOVED = {"rising": "grown", "falling": "eased", "stopped": "stopped"}


def failure_section(failure: RecurringFailure) -> Section:
    lately = failure.starts.lately(failure.sessions)
    moving = "" if failure.trend == "steady" else f", so it has {_MOVED[failure.trend]}"
    trend = f" It hit {lately.failed} of the last {lately.sessions} sessions{moving}."
    return section(
        f"What fails in {project_name(failure.project)}",
        Line(failure.title, Tone.BAD),
        f"{failure.extent}.{trend if len(failure.sessions) >= SESSIONS_NEEDED else ''}",
        Line(f"First {clock.ago(failure.began)}, last {clock.ago(failure.last)}.", Tone.QUIET),
        f"Failed: {failure.example.step}",
        Line(f"With:   {failure.example.error}", Tone.QUIET),
        *([Line(f"Worked: {failure.fix}", Tone.GOOD)] if failure.fix else []),
    )


def whose_section(failure: RecurringFailure) -> Section:
    whose = (
        "It can happen anywhere on this machine, so a lesson goes to every project."
        if failure.of_the_machine
        else "A lesson from it stays in this project."
    )
    advice = [f"Advice: {failure.kind.advice}."] if failure.kind.advice else []
    return section("", *advice, Line(whose, Tone.QUIET))


def onset_sections(
    check: ProjectCheck, lines: Sequence[StaleLine], failures: Sequence[RecurringFailure]
) -> list[Section]:
    """Asks git, so it belongs in a card's detail."""
    if (found := onset(check, lines, failures)) is None:
        return []
    rates = f"{found.before} before it, {found.since} since."
    if not found.before.sessions:
        rates = "No stored session is from before it."
    commit = f"{found.commit.label}, which {found.did}: {one_line(found.commit.subject, 72)}"
    return [section("Began after", commit, rates)]


def verdict(after: AfterMending) -> str:
    return "fell" if after.fell else "did not fall" if after.did_not_fall else "too early to tell"


def after_section(after: AfterMending) -> Section:
    (before, since), (file, old, new) = after.rates, after.line
    tone = Tone.GOOD if after.fell else Tone.BAD if after.did_not_fall else Tone.PLAIN
    return section(
        f"You mended {file} {clock.ago(after.at)}",
        Line(f"- {one_line(old)}", Tone.QUIET),
        *([Line(f"+ {one_line(new)}")] if new else []),
        Line(f"{verdict(after).capitalize()}: {before} before, {since} since.", tone),
        Line("Counted from its first failure. These are counts, not proof of cause.", Tone.QUIET),
    )
