"""A session's start, each prompt, and compaction: what the model is told, once each."""

from collections.abc import Sequence
from pathlib import Path

from muster.context.already_sent import CLIENT_CAP, COMPACTED, SAID, UNOPENED
from muster.context.briefing import ContextTier, Piece, brief
from muster.context.sources import Sources
from muster.hooks.event import Event
from muster.ledger.carrying import is_short


def start(event: Event) -> None:
    from muster.setup.heartbeat import announce

    sources = Sources(event.home, Path(event.folder))
    if event.source == "compact":
        compact(event)
    if event.heard:
        _tell(event, sources, _opening(event, sources), sources.budget)
    else:
        event.sent.mark(UNOPENED)
    with sources.looking():
        event.notice = announce(sources.home)
    event.sent.sweep()
    _report(event, sources)


def answer_prompt(event: Event, facts: list[str]) -> None:
    sources = Sources(event.home, Path(event.folder))
    if {COMPACTED, UNOPENED}.intersection(event.sent.so_far()):
        event.sent.forget([UNOPENED])
        _tell(event, sources, _opening(event, sources), sources.budget)
    if facts:
        from muster.hooks.remember import remember

        with sources.looking():
            remember(event, sources, facts)

    known, previous = event.sent.so_far(), ""
    if sources.clauses and is_short(event.prompt) and not facts:
        from muster.hooks.live_log import last_words

        previous = last_words(event)
    pieces = sources.fitting(event.prompt, previous, known) + sources.triggered(event.prompt)
    room = CLIENT_CAP - len(event.context.encode()) - 2
    _tell(event, sources, [piece for piece in pieces if piece.key not in known], room)
    if not facts and not event.subagent:
        lines = [piece for piece in sources.recalled(event.prompt) if piece.key not in known]
        room = (
            min(sources.budget - len(event.context), CLIENT_CAP - len(event.context.encode())) - 2
        )
        _tell(event, sources, lines, room)
    sources.prepare_reminders()  # for the tool calls that follow
    _report(event, sources)


def compact(event: Event) -> None:
    """This event cannot speak to the model, so the next start or prompt does."""
    event.sent.mark(COMPACTED)


def _opening(event: Event, sources: Sources) -> list[Piece]:
    """What a new, resumed or compacted session lacks. It is always told what is already done."""
    known, again = event.sent.so_far(), []
    if COMPACTED in known:
        again = [key for key in known if not key.startswith(SAID)]
        event.sent.forget(again)
        known = []
    pieces = sources.at_start(again=again)
    return [
        piece for piece in pieces if piece.key not in known or piece.tier is ContextTier.TASK_MEMORY
    ]


def _tell(event: Event, sources: Sources, pieces: Sequence[Piece], budget: int) -> None:
    briefing = brief(pieces, budget)
    event.tell(briefing.text)
    for piece in briefing.given:
        if event.sent.mark(piece.key) and piece.clause:
            event.log("carry", clause=piece.clause.ref, event=event.name)


def _report(event: Event, sources: Sources) -> None:
    for problem in sources.problems:
        event.fail(problem)
