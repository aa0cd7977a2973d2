"""An episode as a card: what was claimed, what speaks against it, and how it ended."""

import sqlite3
from collections.abc import Sequence

from muster.base.text import one_line
from muster.detect.findings import CONTRADICTED
from muster.history.store import reply_to
from muster.review.conversation import excerpt, exchange_sections, place_of, stored_turn
from muster.review.item import Line, Section, Tone, section


def episode_card(
    db: sqlite3.Connection, turns: Sequence[str], ended_by: str | None
) -> list[Section]:
    first = stored_turn(db, turns[0])
    sections = [section("", Line(place_of(first), Tone.QUIET, clip=True))]
    before = None
    for turn_id in turns:
        follows = before is not None and stored_turn(db, turn_id).previous == before
        sections += exchange_sections(
            db, turn_id, ("claim", "refuted", CONTRADICTED), brief=follows
        )
        before = turn_id
    if ended_by:
        end, after = stored_turn(db, ended_by), reply_to(db, ended_by)
        lines = [excerpt(end.prose or "(no closing words)", (), 200)]
        if after and after.prompt:
            lines.append(Line(f"you: {one_line(after.prompt, 150)}", Tone.QUIET))
        sections.append(section(f"How it ended, turn {end.position}", *lines))
    return sections
