"""Blocks that an agent lifted with the bypass comment."""

from datetime import datetime
from functools import partial

from muster.base import clock
from muster.base.home import Home
from muster.base.text import one_line, printable
from muster.guard.rulebook import BYPASS
from muster.guard.track_record import Bypass, bypasses, judge_bypass, turn_of_bypass
from muster.review.conversation import conversation_page
from muster.review.item import Choice, Done, Item, Kind, Line, Section, Tone, Urgency, section
from muster.review.marks import Mark

_SETTLED_LISTED = 20


def _items(home: Home) -> list[Item]:
    every = bypasses(home)
    waiting = [bypass for bypass in every if not bypass.answer]
    settled = [bypass for bypass in every if bypass.answer][:_SETTLED_LISTED]
    return [_item(home, bypass) for bypass in waiting + settled]


def _item(home: Home, bypass: Bypass) -> Item:
    answer = partial(_answer, home, bypass)
    return Item(
        bypass.id,
        f"Bypassed: {one_line(bypass.command, 100)}",
        "The agent lifted a block. Had you allowed it?",
        partial(_detail, home, bypass),
        (
            Choice("y", "Allowed", partial(answer, allowed=True), "You had asked for this."),
            Choice("n", "Not allowed", partial(answer, allowed=False), "It went round the rule."),
            Choice(
                "o",
                "Open",
                lambda: conversation_page(home, turn_of_bypass(home, bypass)),
                "Read the conversation around it.",
            ),
        ),
        Urgency.NONE if bypass.answer else Urgency.HIGH,
        {"": "", "allowed": Mark.GOOD}.get(bypass.answer, Mark.BAD),
    )


def _detail(home: Home, bypass: Bypass) -> list[Section]:
    when = clock.when(datetime.fromisoformat(bypass.at))
    where = Line(f"{when} · {home.short(bypass.folder)} · {bypass.agent}", Tone.QUIET)
    lifted = f"{' and '.join(bypass.rules[:1])} would have blocked it, but for `# {BYPASS}`."
    return [section("Command", printable(bypass.command), where), section("Rule", lifted)]


def _answer(home: Home, bypass: Bypass, *, allowed: bool) -> Done:
    judge_bypass(home, bypass, allowed=allowed)
    if allowed:
        return Done("Noted. If it is always fine, give the rule an exception.")
    return Done(f"Noted. The command was not stopped: check {home.short(bypass.folder)}.", Mark.BAD)


KIND = Kind(
    "guard_bypasses", ("guard block was bypassed", "guard blocks were bypassed"), "Check", _items
)
