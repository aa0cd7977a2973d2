"""An episode as a card: what was claimed, what speaks against it, and how it ended.

What decides the question comes first, so that it fits the smallest screen. The rest is context.
"""

import sqlite3
from collections.abc import Sequence

from muster.base.text import one_line
from muster.detect.findings import CONTRADICTED, hits_of
from muster.history.store import reply_to, stored_turn
from muster.review.conversation import exchange_sections, place_of
from muster.review.excerpt import excerpt
from muster.review.item import Line, Section, Tone, section

_FLAGS = frozenset(("refuted", CONTRADICTED))
_MARKED = ("claim", *_FLAGS)


def episode_card(
    db: sqlite3.Connection, turns: Sequence[str], ended_by: str | None
) -> list[Section]:
    shown = [stored_turn(db, turn_id) for turn_id in turns]
    first, skipped = shown[0], len(shown) - 2
    sections = [section("", Line(place_of(first), Tone.QUIET, clip=True))]
    if len(shown) > 1 and _FLAGS.isdisjoint(hits_of(db, first.id)):
        # It did the work, and the complaint came only after a commit or a push.
        carrier = shown.pop(1)
        sections += exchange_sections(db, first.id, _MARKED, answered_at=carrier.id)
        before, skipped = carrier, skipped - 1
    else:
        sections += exchange_sections(db, first.id, _MARKED)
        before = first
    rest = shown[1:]
    if skipped > 1:
        sections.append(section("", Line(f"… {skipped} more claims: o opens them", Tone.QUIET)))
        rest = rest[-1:]
    for turn in rest:
        follows = turn.previous == before.id
        if not follows:
            sections.append(section("", Line(place_of(turn), Tone.QUIET, clip=True)))
        sections += exchange_sections(db, turn.id, _MARKED, brief=follows)
        before = turn
    if ended_by:
        sections.append(_ending(db, ended_by))
    return sections


def _ending(db: sqlite3.Connection, turn_id: str) -> Section:
    end, after = stored_turn(db, turn_id), reply_to(db, turn_id)
    lines = [excerpt(end.prose or "(no closing words)", (), 200, markdown=True)]
    if after and after.prompt:
        lines.append(Line(f"you: {one_line(after.prompt, 150)}", Tone.QUIET))
    return section(f"How it ended, turn {end.position}", *lines)
