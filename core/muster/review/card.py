"""An episode as a card: what was claimed, what speaks against it, and how it ended.

What decides the question comes first, so that it fits the smallest screen. The rest is context.
"""

import sqlite3
from collections.abc import Sequence

from muster.base.text import one_line
from muster.detect.findings import CONTRADICTED, claim_of
from muster.history.store import reply_to
from muster.review.calls import last_calls
from muster.review.conversation import exchange_sections, place_of, stored_turn
from muster.review.excerpt import excerpt
from muster.review.item import Line, Section, Tone, section

_LAST_CALLS = 5


def episode_card(
    db: sqlite3.Connection, turns: Sequence[str], ended_by: str | None
) -> list[Section]:
    sections, before = [], None
    for turn in (stored_turn(db, turn_id) for turn_id in turns):
        follows = before is not None and turn.previous == before.id
        if not follows:
            sections.append(section("", Line(place_of(turn), Tone.QUIET, clip=True)))
        marked = ("claim", "refuted", CONTRADICTED)
        sections += exchange_sections(db, turn.id, marked, brief=follows)
        before = turn
    if ended_by:
        sections.append(_ending(db, ended_by))
    first, claim = stored_turn(db, turns[0]), claim_of(db, turns[0])
    if claim and claim.call and any(call.id != claim.call for call in first.calls):
        calls = last_calls(first, _LAST_CALLS)
        sections.append(section(f"The last calls of turn {first.position}", *calls))
    return sections


def _ending(db: sqlite3.Connection, turn_id: str) -> Section:
    end, after = stored_turn(db, turn_id), reply_to(db, turn_id)
    lines = [excerpt(end.prose or "(no closing words)", (), 200, markdown=True)]
    if after and after.prompt:
        lines.append(Line(f"you: {one_line(after.prompt, 150)}", Tone.QUIET))
    return section(f"How it ended, turn {end.position}", *lines)
