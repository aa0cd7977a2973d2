"""A recurring failure as part of a card: how often, since when, an example and the fix."""

from muster.base import clock
from muster.lessons.recurring_failures import RecurringFailure
from muster.review.item import Line, Section, Tone, labelled, section


def failure_sections(failure: RecurringFailure) -> list[Section]:
    whose = (
        "A fault of this machine: a clause from it goes to every project."
        if failure.of_the_machine
        else "A fault of this project."
    )
    advice = [f"Advice: {failure.kind.advice}."] if failure.kind.advice else []
    return [
        section("What fails", Line(failure.title, Tone.BAD), *_extent(failure)),
        *_example(failure),
        section("", *advice, Line(whose, Tone.QUIET)),
    ]


def _extent(failure: RecurringFailure) -> list[str]:
    lately = failure.starts.lately(failure.sessions)
    return [
        f"{failure.extent}. First {clock.ago(failure.began)}, last {clock.ago(failure.last)}.",
        f"{failure.trend.capitalize()}: {lately.failed} of the last {lately.sessions}.",
    ]


def _example(failure: RecurringFailure) -> list[Section]:
    fix = [labelled("Fix", Line(f"✓ {failure.fix}", Tone.GOOD))] if failure.fix else []
    return [
        labelled("Call", Line(failure.example.step)),
        labelled("Error", Line(f"✗ {failure.example.error}", Tone.BAD)),
        *fix,
    ]
