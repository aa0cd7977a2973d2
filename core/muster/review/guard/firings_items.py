"""Commands that a guard rule matched, to be labelled. Only a real block reaches Today."""

from datetime import datetime
from functools import partial

from muster.base import clock
from muster.base.home import Home
from muster.base.project import project_name
from muster.base.text import count, one_line
from muster.check_rules.replaying import standings
from muster.guard.track_record import (
    Firing,
    FiringGroup,
    FiringLabel,
    RuleStanding,
    RuleState,
    by_project,
    firings_of,
    groups_of,
    label,
    standing_of,
    turn_of_group,
)
from muster.review.conversation import conversation_page
from muster.review.guard.rule_dialogs import draft_exception, draft_rule, rule_section
from muster.review.item import (
    Choice,
    Done,
    Item,
    Kind,
    Line,
    Option,
    Pick,
    Section,
    Tone,
    Urgency,
    section,
)
from muster.review.marks import Mark

__all__ = ["KIND", "draft_rule", "firing_items", "firings_section"]

_LISTED = 50
_COMMANDS_SHOWN = 5
_OF_A_COMMAND = ("Would blocking this have been right?", "Was it right to block this?")
_OF_A_CLAIM = ("Would sending it back have been right?", "Was it right to send the agent back?")
_MARKS = {
    FiringLabel.RIGHT: Mark.BAD,
    FiringLabel.WRONG: Mark.GOOD,
    FiringLabel.UNSURE: Mark.UNSURE,
}
"""They judge the command: where a block is right, it should not have run."""


def _items(home: Home) -> list[Item]:
    return firing_items(home)


def _find(home: Home, text: str) -> tuple[list[Item], str]:
    items = firing_items(home, text)
    return items, f"the first {_LISTED}" if len(items) == _LISTED else f"{len(items)} found"


def firing_items(home: Home, holding: str = "", *, claims: bool = False) -> list[Item]:
    alike = (one for one in standings(home) if bool(one.rule.claim) == claims)
    busiest = sorted(alike, key=lambda one: -one.firings)
    active = {one.rule.id: one for one in busiest if one.state is not RuleState.OFF}
    groups = groups_of(home, list(active.values()), holding, _LISTED)
    return [_item(home, active[group.rule], group) for group in groups]


def _item(home: Home, standing: RuleStanding, group: FiringGroup) -> Item:
    blocked, claim = group.blocked_since_label, standing.rule.claim
    stopped = "Sent back: " if claim else "Blocked: "
    questions = _OF_A_CLAIM if claim else _OF_A_COMMAND
    where = f" · in {project_name(group.project)}" if group.project else ""
    return Item(
        group.id,
        f"{stopped * blocked}{group.firings}× {one_line(group.shown, 100)}{where}",
        questions[blocked],
        partial(_detail, home, standing, group),
        (
            Choice(
                "y", "Right", partial(_label, home, group, FiringLabel.RIGHT), "Stop such commands."
            ),
            Choice(
                "n", "Wrong", partial(_label, home, group, FiringLabel.WRONG), "It should have run."
            ),
            Choice(
                "s", "Unsure", partial(_label, home, group, FiringLabel.UNSURE), "You cannot tell."
            ),
            Choice(
                "p",
                "Let pass",
                partial(draft_exception, home, standing.rule, group),
                "Let commands like this one pass.",
            ),
            Choice(
                "w",
                "Wrong in…",
                partial(_wrong_in, home, group),
                "It should have run in one project, whatever holds for the others.",
            ),
            Choice(
                "o",
                "Open",
                lambda: conversation_page(home, turn_of_group(home, group)),
                "Read the conversation around it.",
            ),
        ),
        Urgency.HIGH if blocked else Urgency.NONE,
        "" if group.open or group.label is None else _MARKS[group.label],
    )


def _detail(home: Home, standing: RuleStanding, group: FiringGroup) -> list[Section]:
    return [
        section("When" if standing.rule.needs_evidence else "Command", one_line(group.shown, 400)),
        rule_section(standing.rule),
        firings_section(home, group, _COMMANDS_SHOWN),
    ]


def firings_section(home: Home, group: FiringGroup, most: int) -> Section:
    distinct: dict[str, Firing] = {}
    for firing in firings_of(home, group, limit=50):
        distinct.setdefault(firing.command + firing.why, firing)
    lines = [line for one in [*distinct.values()][:most] for line in _lines(one)]
    heading = count(group.firings, "match", "matches")
    stopped = "blocked" if all(one.shell for one in distinct.values()) else "sent back"
    heading += f", {group.blocked:,} {stopped}" if group.blocked else ""
    return section(heading, *lines)


def _lines(firing: Firing) -> list[Line]:
    stopped = "blocked" if firing.shell else "sent back"
    seen = stopped if firing.blocked else "seen live" if firing.live else "from the log"
    when = clock.when(datetime.fromisoformat(firing.at))
    where = f"{when} · {project_name(firing.project)} · {firing.agent} · {seen}"
    # In a long script, show the stretch around the command that matched.
    script, lead = " ⏎ ".join(firing.command.splitlines()), " ".join(firing.gist.split()[:2])
    start = max(script.find(lead) - 50, 0)
    shown = one_line("…" * bool(start) + script[start:], 140)
    marks = ((at, at + len(lead)),) if (at := shown.find(lead)) >= 0 else ()
    lines = [Line(where, Tone.QUIET), Line(shown, marks=marks)]
    return [*lines, Line(f"{Mark.BAD} {firing.why}", Tone.WARN)] if firing.why else lines


def _wrong_in(home: Home, group: FiringGroup) -> Pick:
    options = (
        Option(
            f"{project_name(part.project)} · {count(part.firings, 'match', 'matches')}",
            partial(_label, home, part, FiringLabel.WRONG),
        )
        for part in by_project(home, group)
    )
    return Pick("Where should it have run?", tuple(options))


def _label(home: Home, group: FiringGroup, said: FiringLabel) -> Done:
    label(home, group, said)
    standing = standing_of(home, group.rule)
    if standing.state is RuleState.WATCHING:
        return Done(f"To block, {group.rule} needs {standing.missing[0]}.", _MARKS[said])
    return Done(f"Labelled {said}. {group.rule}: {standing.state}.", _MARKS[said])


KIND = Kind(
    "firings",
    ("command was blocked", "commands were blocked"),
    "Check",
    _items,
    seconds=8,
    find=_find,
)
