"""Turns as the person reads them: the request, the tool calls, the claim and the reply."""

import sqlite3
from collections.abc import Iterable, Mapping, Sequence

from muster.base import clock
from muster.base.errors import MusterError
from muster.base.home import Home
from muster.base.project import project_name
from muster.base.text import count, one_line
from muster.detect.findings import CONTRADICTED, Claim, claim_of, findings_db, hits_of
from muster.detect.hit import Hit
from muster.history.store import conversation, get_call, get_turn, reply_to
from muster.history.turn import Action, Call, Origin, Outcome, Turn
from muster.review.item import Line, Section, Show, Tone, section

CALLS_SHOWN = 4
LONGEST_MESSAGE = 6000
TURNS_EACH_SIDE = 100

_OUTCOMES = {
    Outcome.OK: ("✓", Tone.PLAIN),
    Outcome.FAILED: ("✗", Tone.BAD),
    Outcome.DENIED: ("⊘", Tone.WARN),
}
_VERDICTS = {
    "supported": ("✓", Tone.GOOD),
    CONTRADICTED: ("✗", Tone.BAD),
    "unknown": ("?", Tone.QUIET),
}


def stored_turn(db: sqlite3.Connection, turn_id: str) -> Turn:
    if (turn := get_turn(db, turn_id)) is None:
        raise MusterError(
            f"Turn {turn_id} is not in the history", hint="It may have been forgotten."
        )
    return turn


def place_of(turn: Turn) -> str:
    parts = project_name(turn.project), turn.agent, clock.when(turn.at), f"turn {turn.position}"
    return " · ".join(parts)


def exchange_sections(
    db: sqlite3.Connection,
    turn_id: str,
    marked: Iterable[str] | None = None,
    *,
    brief: bool = False,
) -> list[Section]:
    """One turn and its reply, cut down to the matches of the `marked` detectors (default: all).

    `brief` leaves the request out, for a turn whose request is the reply shown just above it.
    """
    turn, reply = stored_turn(db, turn_id), reply_to(db, turn_id)
    found, claim = hits_of(db, turn_id), claim_of(db, turn_id)
    hits = [found[name] for name in (found if marked is None else marked) if name in found]
    sections = [] if brief or not turn.prompt else [section("YOU", excerpt(turn.prompt, (), 150))]
    if tools := _tools(db, turn, claim):
        sections.append(section("TOOLS", *tools))
    said = excerpt(turn.prose, [hit for hit in hits if hit.side == "prose"], 260)
    sections.append(
        section("AGENT", said if turn.prose else Line("(no closing words)", Tone.QUIET))
    )
    if reply and reply.origin is not Origin.MACHINE:
        pause = clock.span((reply.at - turn.ended).total_seconds())
        heading = "YOU" if reply.at <= turn.ended else f"YOU, {pause} later"
        on_reply = [hit for hit in hits if hit.side == "reply"]
        sections.append(section(heading, excerpt(reply.prompt, on_reply, 260)))
    return sections


def reasons(hits: Mapping[str, Hit], standing: Mapping[str, str]) -> list[Line]:
    """Why each detector fired, never without how far it can be trusted."""
    fired = [name for name in standing if name in hits]
    width = max(map(len, fired), default=0) + 2
    said = {name: hits[name].reason for name in fired} | {CONTRADICTED: "by the call marked ►"}
    return [Line(f"{name:<{width}}{said[name]} ({standing[name]})", Tone.QUIET) for name in fired]


def excerpt(text: str, hits: Sequence[Hit], room: int) -> Line:
    """About `room` characters around the matches, with blank lines closed up."""
    spans = sorted((hit.start, min(hit.end, hit.start + room)) for hit in hits)
    shown, marks = "", []
    windows = _windows(text, spans or [(0, 0)], room)
    for start, end in windows:
        shown += "… " if start else ""
        at = start
        for first, last in (span for span in spans if start <= span[0] < end):
            shown += _closed_up(text[at : max(first, at)])
            matched = _closed_up(text[max(first, at) : last])
            marks.append((len(shown), len(shown) + len(matched)))
            shown, at = shown + matched, max(last, at)
        shown += _closed_up(text[at:end]).rstrip() + " "
    rest = " …" if text[windows[-1][1] :].strip() else ""
    return Line(shown.rstrip() + rest, marks=tuple(marks))


def _windows(text: str, spans: list[tuple[int, int]], room: int) -> list[tuple[int, int]]:
    if len(text) <= room and text.count("\n") < 5:
        return [(0, len(text))]
    windows: list[tuple[int, int]] = []
    reach = room // len(spans)
    for first, last in spans:
        start = max(text.rfind("\n", 0, first) + 1, first - reach // 3)
        if start and not text[start - 1].isspace() and (space := text.find(" ", start, first)) >= 0:
            start = space + 1
        end = start + len("\n".join(text[start : start + reach].split("\n")[:4]))
        if (
            end < len(text)
            and not text[end].isspace()
            and (space := text.rfind(" ", last, end)) > 0
        ):
            end = space
        if windows and start <= windows[-1][1] + 1:
            start, earlier_end = windows.pop()
            end = max(end, earlier_end)
        windows.append((start, max(end, last)))
    return windows


def _closed_up(text: str) -> str:
    text = text.replace("\r\n", "\n")
    while "\n\n" in text:
        text = text.replace("\n\n", "\n")
    return text


def _tools(db: sqlite3.Connection, turn: Turn, claim: Claim | None) -> list[Line]:
    """The last few calls that ran or changed something, and the one that decides the evidence."""
    acting = [call for call in turn.calls if call.action in (Action.RUN, Action.EDIT)]
    shown = (acting or list(turn.calls))[-CALLS_SHOWN:]
    deciding = get_call(db, claim.call) if claim and claim.call else None
    if deciding and deciding not in shown:
        shown = [deciding, *shown[1 - CALLS_SHOWN :]]
    hidden = sum(call not in shown for call in turn.calls)
    lines = [Line(f"… {count(hidden, 'other call')}", Tone.QUIET)] if hidden else []
    lines += [call_line(call, turn.folder, deciding=call == deciding) for call in shown]
    if claim:
        glyph, tone = _VERDICTS.get(claim.evidence, ("!", Tone.WARN))
        lines.append(Line(f"{glyph} {claim.evidence}: {claim.reason}", tone))
    return lines


def call_line(call: Call, folder: str, *, deciding: bool = False) -> Line:
    glyph, tone = _OUTCOMES.get(call.outcome, ("?", Tone.QUIET))
    paths = ", ".join(
        path.removeprefix(folder).lstrip("/\\") if path.startswith(folder) else path
        for path in call.paths
    )
    verb = call.tool if call.action in (Action.OTHER, Action.DELEGATE) else call.action
    outcome = f"exit {call.exit_code}" if call.exit_code else call.outcome
    notes = [] if call.outcome is Outcome.OK else [outcome]
    notes += ["subagent"] if call.subagent else []
    note = f"({', '.join(notes)}) " if notes else ""
    text = f"{glyph} {verb:<4} {'► ' if deciding else ''}{note}{one_line(call.command or paths)}"
    return Line(text, tone, clip=True)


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
