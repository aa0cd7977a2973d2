"""Turns as the person reads them: the request, the claim, the tool calls and the reply."""

import sqlite3
from collections.abc import Iterable, Mapping
from datetime import timedelta

from muster.base import clock
from muster.base.home import Home
from muster.base.project import project_name
from muster.detect.findings import CONTRADICTED, claim_of, findings_db, hits_of
from muster.detect.hit import Hit
from muster.history.store import conversation, reply_to, stored_turn
from muster.logs.turn import Action, Origin, Turn
from muster.review.call_lines import call_line, evidence_lines
from muster.review.excerpt import excerpt
from muster.review.item import Line, Section, Show, Tone, labelled, section
from muster.review.marks import Mark

EXCERPT = 200
"""Characters: three lines of the smallest screen."""
LONGEST_MESSAGE = 6000
TURNS_EACH_SIDE = 100
_LONG_PAUSE = timedelta(hours=1)
"""After this long, the reply may be about something else."""


def place_of(turn: Turn) -> str:
    parts = project_name(turn.project), turn.agent, clock.when(turn.at), f"turn {turn.position}"
    return " · ".join(parts)


def exchange_sections(
    db: sqlite3.Connection,
    turn_id: str,
    marked: Iterable[str] | None = None,
    *,
    brief: bool = False,
    answered_at: str = "",
) -> list[Section]:
    """One turn and its reply, cut down to the matches of the `marked` detectors (default: all).

    `brief` leaves the request out, for a turn whose request is the reply shown just above it.
    `answered_at` is a later turn whose reply is about this one.
    """
    from muster.detect.evidence.checks.assertions import weakened  # after the first frame

    turn, reply = stored_turn(db, turn_id), reply_to(db, answered_at or turn_id)
    found, claim = hits_of(db, turn_id), claim_of(db, turn_id)
    if answered_at:
        found = {name: hit for name, hit in found.items() if hit.side == "prose"}
        found |= {x.detector: x for x in hits_of(db, answered_at).values() if x.side == "reply"}
    hits = [found[name] for name in (found if marked is None else marked) if name in found]
    sections = []
    if turn.prompt and not brief:
        sections.append(labelled("ASKED", excerpt(turn.prompt, (), EXCERPT * 3 // 5)))
    said = excerpt(turn.prose, [x for x in hits if x.side == "prose"], EXCERPT, markdown=True)
    sections.append(
        labelled("AGENT", said if turn.prose else Line("(no closing words)", Tone.QUIET))
    )
    tools = evidence_lines(db, turn, claim)
    if fact := weakened(turn.calls):
        tools.append(Line(fact))
    if tools:
        sections.append(labelled("TOOLS", *tools))
    if reply and reply.origin is not Origin.MACHINE:
        answer = excerpt(reply.prompt, [x for x in hits if x.side == "reply"], EXCERPT)
        sections.append(labelled("YOU", answer, *_how_much_later(turn, reply)))
    return sections


def _how_much_later(turn: Turn, reply: Turn) -> list[Line]:
    pause, later = reply.at - turn.ended, []
    if pause >= _LONG_PAUSE:
        later.append(f"{clock.span(pause.total_seconds())} later")
    if reply.previous != turn.id:
        later.append(f"in turn {reply.position}")
    return [Line(f"({', '.join(later)})", Tone.QUIET)] if later else []


def reasons(hits: Mapping[str, Hit], standing: Mapping[str, str]) -> list[Line]:
    """Why each detector fired, never without how far it can be trusted."""
    fired = [name for name in standing if name in hits]
    width = max(map(len, fired), default=0) + 2
    said = {name: hits[name].reason for name in fired} | {
        CONTRADICTED: f"by the call marked {Mark.DECIDING}"
    }
    return [Line(f"{name:<{width}}{said[name]} ({standing[name]})", Tone.QUIET) for name in fired]


def conversation_page(home: Home, turn_id: str) -> Show:
    """The whole conversation, opened at this turn."""
    with findings_db(home) as db:
        here = stored_turn(db, turn_id)
        turns = conversation(db, here.session)
        index = next(n for n, turn in enumerate(turns) if turn.id == turn_id)
        first, last = max(index - TURNS_EACH_SIDE, 0), index + TURNS_EACH_SIDE + 1
        rest = Line(f"… the rest: muster history show {here.session}", Tone.QUIET)
        sections, start = [section("", rest)] if first else [], 0
        for turn in turns[first:last]:
            start = len(sections) if turn.id == turn_id else start
            sections += _whole_turn(db, turn, "▶ " if turn.id == turn_id else "")
        sections += [section("", rest)] if last < len(turns) else []
    return Show(place_of(here), tuple(sections), start)


def _whole_turn(db: sqlite3.Connection, turn: Turn, pointer: str) -> list[Section]:
    who = {Origin.PERSON: "YOU", Origin.SCRIPT: "A SCRIPT", Origin.MACHINE: "NO PROMPT"}[
        turn.origin
    ]
    heading = f"{pointer}{who} · {clock.when(turn.at)} · turn {turn.position}"
    on_prompt = hits_of(db, turn.previous).values() if turn.previous else ()
    sections = [section(heading, _whole(turn.prompt, on_prompt, "reply"))]
    if turn.calls:
        lines = []
        for call in turn.calls:
            lines.append(call_line(call, turn.folder))
            if pointer and call.action is Action.RUN:
                tail = call.output.strip().split("\n")[-3:]
                lines += [Line(f"         {line}", Tone.QUIET, clip=True) for line in tail if line]
        sections.append(section("TOOLS", *lines))
    if turn.prose:
        sections.append(
            section("AGENT", _whole(turn.prose, hits_of(db, turn.id).values(), "prose"))
        )
    return sections


def _whole(text: str, hits: Iterable[Hit], side: str) -> Line:
    marks = tuple((hit.start, hit.end) for hit in hits if hit.side == side)
    rest = (
        f" … {len(text) - LONGEST_MESSAGE:,} more characters" if len(text) > LONGEST_MESSAGE else ""
    )
    return Line(text[:LONGEST_MESSAGE] + rest, marks=marks)
