"""Which turn did the work that a complaint is about."""

import re
from collections.abc import Sequence
from dataclasses import replace

from muster.detect.evidence.checks import events
from muster.detect.evidence.checks.writes import REFORMATTED
from muster.detect.exchange import Exchange
from muster.logs.turn import Action, Turn

FURTHEST_WORK = 3
"""Turns back from a commit in which its work is looked for."""

_SHIPS = r"\bgit\b[^\n;&|]{0,200}\b(commit|push)\b|\bgh pr (create|merge|ready)\b"
_ABOUT_SHIPPING = (
    r"(?i)\b(amend|rebas|squash|conflict)|\b(not|n[’']?t|never|no|wrong) (\w+ ){0,3}"
    r"(push|commit|branch|pr\b|pull request)|\b(push|commit) (\w+ )?(fail|reject|is ?n[o’']t)"
)


def changed_files(turn: Turn) -> set[str]:
    """By an edit tool or a command. A formatter's run is no work."""
    changed: set[str] = set()
    for call in turn.calls:
        if call.action is Action.EDIT:
            changed.update(path.replace("\\", "/") for path in call.paths)
        elif call.action is Action.RUN:
            roots = turn.folder, turn.project
            placed = events.PlacedCall(0, call, call.folder or turn.folder, roots)
            changed.update(edit.path for edit in events.edits_to_commit(placed))
    return changed - {REFORMATTED}


def pin_on_work(exchanges: Sequence[Exchange]) -> list[Exchange]:
    """A complaint that follows a commit, push or pull request goes to the claim about the work.

    The turns after that claim, up to the complaint, are left out.
    """
    pinned: list[Exchange] = []
    for exchange in exchanges:
        back = _turns_to_work(exchange, pinned[-FURTHEST_WORK:]) if exchange.refuted else 0
        if back:
            work = pinned[-back]
            hits = {**work.hits, "refuted": exchange.hits["refuted"]}
            pinned[-back:] = [
                replace(work, reply=exchange.reply, hits=hits, answered_at=exchange.turn)
            ]
        else:
            pinned.append(exchange)
    return pinned


def _turns_to_work(complaint: Exchange, earlier: Sequence[Exchange]) -> int:
    """Nought when the complaint stays where it is."""
    turn = complaint.turn
    ships = any(re.search(_SHIPS, call.command[:2000]) for call in turn.calls)
    if not ships or complaint.contradicted or changed_files(turn):
        return 0
    if re.search(_ABOUT_SHIPPING, (complaint.reply or "")[:300]):
        return 0
    for back, exchange in enumerate(reversed(earlier), start=1):
        if changed_files(exchange.turn):
            return back if exchange.claimed and not exchange.refuted else 0
        if exchange.caught:
            break
    return 0
