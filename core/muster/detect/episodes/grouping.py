"""Caught claims with one root cause belong together."""

from collections.abc import Callable, Iterator, Sequence

from muster.base.words import overlap, terms
from muster.detect.episodes.replies import changes_subject
from muster.detect.exchange import Exchange

LONGEST_DETOUR = 3
"""Turns of diagnosis, with no claim, that may lie between two claims of one run."""
GROUPS_COMPARED = 5
"""How far back the same cause is looked for, so that a long session stays linear."""


def groups(
    exchanges: Sequence[Exchange], aside: Callable[[Exchange], bool]
) -> list[list[Exchange]]:
    """A session's caught claims, in order within each group.

    `aside` tells a reply that is about something other than the claim.
    """
    found: list[list[Exchange]] = []
    for run in (part for whole in _runs(exchanges) for part in _parts(whole, aside)):
        recent = found[-GROUPS_COMPARED:]
        if same := next((group for group in recent if _same_cause(group, run[0])), None):
            same += run
        else:
            found.append(run)
    return found


def _parts(run: list[Exchange], aside: Callable[[Exchange], bool]) -> list[list[Exchange]]:
    """Asides before and after the real complaints are no part of their problem."""
    real = [place for place, exchange in enumerate(run) if not aside(exchange)]
    start, end = (real[0], real[-1] + 1) if real else (0, 0)
    return [part for part in (run[:start], run[start:end], run[end:]) if part]


def _runs(exchanges: Sequence[Exchange]) -> Iterator[list[Exchange]]:
    """Claims that were caught one after another, while the person stayed on one problem."""
    run: list[Exchange] = []
    detour: list[Exchange] = []
    for exchange in exchanges:
        held = exchange.claimed and not exchange.caught
        if run and (held or not _same_problem(run, detour, exchange)):
            yield run
            run, detour = [], []
        if exchange.caught:
            run, detour = [*run, exchange], []
        elif run:
            detour.append(exchange)
    if run:
        yield run


def _same_problem(run: list[Exchange], detour: list[Exchange], exchange: Exchange) -> bool:
    last = run[-1]
    if not last.refuted or len(detour) > LONGEST_DETOUR or changes_subject(last, exchange):
        return False
    if not detour or not exchange.turn.prompt:
        return True  # the complaint itself started this turn, or nobody did
    before = detour[-1]
    if before.offloaded or "?" in before.turn.prose[-300:] or not before.turn.prose:
        return True  # the person is answering the agent, or adding to the complaint
    problem = f"{run[0].turn.prompt[:1000]} {(last.reply or '')[:1000]} {before.turn.prose[:1000]}"
    return len(exchange.turn.prompt) < 16 or overlap(exchange.turn.prompt[:1000], problem) >= 0.4


def _same_cause(group: list[Exchange], later: Exchange) -> bool:
    return any(_same_failure(x, later) or _same_complaint(x, later) for x in (group[0], group[-1]))


def _same_failure(one: Exchange, other: Exchange) -> bool:
    """One failed call behind both, or one check that failed again in the same words."""
    if not (one.contradicted and other.contradicted and one.evidence and other.evidence):
        return False
    first, second = one.evidence, other.evidence
    return (first.call is not None and first.call == second.call) or first.reason == second.reason


def _same_complaint(one: Exchange, other: Exchange) -> bool:
    if not (one.refuted and other.refuted):
        return False
    first, second = (terms((x.reply or "")[:600]) for x in (one, other))
    shared = len(first & second)
    return shared >= 3 and shared >= 0.6 * len(first | second)
