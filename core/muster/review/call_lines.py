"""Tool calls as lines: how each really ended, and what the deciding one printed."""

import re
import sqlite3

from muster.base.text import count, one_line
from muster.detect.evidence.checks.call_results import result_of
from muster.detect.findings import CONTRADICTED, Claim
from muster.history.store import get_call
from muster.logs.turn import Action, Call, Outcome, Turn
from muster.review.item import Line, Tone
from muster.review.marks import Mark

_RESULTS = {
    True: (Mark.GOOD, Tone.PLAIN),
    False: (Mark.BAD, Tone.BAD),
    None: (Mark.UNKNOWN, Tone.QUIET),
}
_VERDICTS = {
    "supported": (Mark.GOOD, Tone.GOOD),
    CONTRADICTED: _RESULTS[False],
    "unknown": _RESULTS[None],
}
_CHANGE_OF_FOLDER = re.compile(r"""\s*cd +(?:"[^"]*"|'[^']*'|[^\s;&]+) *(?:&&|;|\n)\s*""")
_OUTPUT_SHOWN = 130
_IN_VIEW = 30
"""A step that starts later in its command than this may be off a narrow screen."""


def evidence_lines(db: sqlite3.Connection, turn: Turn, claim: Claim | None) -> list[Line]:
    """The deciding call, the line of its output that tells, and the verdict."""
    if claim is None:
        return _last_calls(turn, 3)
    reason = claim.reason
    if deciding := get_call(db, claim.call) if claim.call else None:
        named = "".join(reason.split("`")[1:2]).removesuffix("…").strip()
        lines = [call_line(deciding, turn.folder, deciding=True, step=named)]
        if printed := one_line(claim.line or result_of(deciding).line, _OUTPUT_SHOWN):
            accused = ((2, 2 + len(printed)),) if claim.evidence == CONTRADICTED else ()
            lines.append(Line(f"│ {printed}", marks=accused))
            reason = _without(reason, printed)
    else:
        lines = _last_calls(turn, 2)
    mark, tone = _VERDICTS.get(claim.evidence, (Mark.CARE, Tone.WARN))
    return [*lines, Line(f"{mark} {claim.evidence}: {reason}", tone)]


def _without(reason: str, printed: str) -> str:
    """The reason less its own quotation of the output, which stands just above it."""
    for length in range(len(printed), min(len(printed), 20) - 1, -1):
        for quoted in (f": {printed[:length]}", f": {printed[:length]}…"):
            before, found, rest = reason.partition(quoted)
            if found and (not rest or rest.startswith(";")):
                return before + rest
    return reason


def _last_calls(turn: Turn, most: int) -> list[Line]:
    """Those that ran or changed something, if any did."""
    acting = [call for call in turn.calls if call.action in (Action.RUN, Action.EDIT)]
    shown = (acting or list(turn.calls))[-most:]
    hidden = len(turn.calls) - len(shown)
    lines = [Line(f"… {count(hidden, 'other call')}", Tone.QUIET)] if hidden else []
    return lines + [call_line(call, turn.folder) for call in shown]


def call_line(call: Call, folder: str, *, deciding: bool = False, step: str = "") -> Line:
    """`step` is the part of a long command to keep in view."""
    passed = result_of(call).passed
    mark, tone = (Mark.REFUSED, Tone.WARN) if call.outcome is Outcome.DENIED else _RESULTS[passed]
    notes = []
    if call.outcome is not Outcome.OK:
        notes.append(f"exit {call.exit_code}" if call.exit_code else call.outcome)
    notes += ["subagent"] if call.subagent else []
    note = f"({', '.join(notes)}) " if notes else ""
    verb = call.tool if call.action in (Action.OTHER, Action.DELEGATE) else call.action
    pointer = f"{Mark.DECIDING} " if deciding else ""
    subject = one_line(_subject(call, folder, step))
    return Line(f"{mark} {verb:<4} {pointer}{note}{subject}", tone, clip=True)


def _subject(call: Call, folder: str, step: str) -> str:
    text = call.command or ", ".join(call.paths)
    if (lead := _CHANGE_OF_FOLDER.match(text)) and text[lead.end() :]:
        text = f"… {text[lead.end() :]}"
    if len(folder) > 1:
        text = text.replace(f"{folder}/", "").replace(f"{folder}\\", "")
    start = text.find(step if step in text else " ".join(step.split()[:2]))
    return f"… {text[start:]}" if start > _IN_VIEW else text
