"""Rules that a project's own history suggests, each offered once."""

from contextlib import suppress
from functools import partial

from muster.base.errors import MusterError
from muster.base.home import Home
from muster.base.project import project_name
from muster.base.text import count
from muster.guard.rule_editing import DONE, draft_check
from muster.guard.rulebook import Mode, load_rules
from muster.lessons.routines import (
    COMMAND,
    ROUTINE,
    Routine,
    decline_routine,
    find_routines,
    known_routines,
)
from muster.review.guard.check_dialogs import check_form
from muster.review.guard.rule_dialogs import confirm_rule
from muster.review.item import (
    Choice,
    Done,
    Item,
    Kind,
    Line,
    Option,
    Pick,
    Section,
    Step,
    Tone,
    Urgency,
    section,
)
from muster.review.marks import Mark
from muster.review.pace import WEEK, answered

HABIT = 0.75
"""A check that passes before fewer commits than this is a choice, and is offered in the pane."""


def _items(home: Home) -> list[Item]:
    with suppress(MusterError):  # the rules' own item says what is wrong with them
        routines = sorted(known_routines(home), key=lambda one: -one.met / one.of)
        asks = bool(routines) and routines[0].met >= HABIT * routines[0].of and _is_due(home)
        return [_item(home, one, first=asks and not n) for n, one in enumerate(routines)]
    return []


def _is_due(home: Home) -> bool:
    """One a week, and none while a rule of this sort still only watches."""
    watching = any(rule.requires and rule.mode is Mode.SHADOW for rule in load_rules(home))
    return not (watching or answered(home, ROUTINE, days=WEEK))


def _item(home: Home, routine: Routine, *, first: bool) -> Item:
    edit = partial(check_form, home, COMMAND, routine.check, routine.project)
    return Item(
        routine.id,
        str(routine),
        "Make that a rule?",
        partial(_detail, routine),
        (
            Choice(
                "y", "Make a rule", partial(_rule, home, routine), "See what it stops, then save."
            ),
            Choice("n", "Leave", partial(_decline, home, routine), "Do not offer it again."),
            Choice("e", "Edit", edit, "Change the command or the check first."),
        ),
        Urgency.LOW if first else Urgency.OPTIONAL,
        project=project_name(routine.project),
        can_wait=True,
    )


def _detail(routine: Routine) -> list[Section]:
    kept = f"{routine.check} had passed since the last edit at {routine.met:,} of"
    watching = Line("It only watches until it earns the right to block.", Tone.QUIET)
    return [
        section("In your latest sessions", f"{kept} {count(routine.of, 'commit')}."),
        section("The rule", f"{routine.check} must pass before {COMMAND}.", watching),
    ]


def _rule(home: Home, routine: Routine) -> Step:
    taken = [rule.id for rule in load_rules(home)]
    return confirm_rule(
        home, draft_check(COMMAND, routine.check, project=routine.project, taken=taken)
    )


def _decline(home: Home, routine: Routine) -> Done:
    decline_routine(home, routine)
    return Done("It will not be offered again.", Mark.DROPPED)


def _new(home: Home) -> Step:
    taken = [rule.id for rule in load_rules(home)]
    options = [
        Option("A check must pass before a command", partial(check_form, home)),
        Option("A check must pass before the agent says done", partial(check_form, home, DONE)),
        Option(
            "A claim must agree with the agent's own tool calls",
            lambda: confirm_rule(home, draft_check(DONE, "", taken=taken)),
        ),
        Option("Look for routines in my history", partial(_look, home)),
    ]
    return Pick("Which kind of check?", tuple(options))


def _look(home: Home) -> Step:
    if not (found := find_routines(home)):
        return Done("No check without a rule is run before most commits.", "")
    options = (Option(str(one), partial(_rule, home, one), tuple(_detail(one))) for one in found)
    return Pick("Make which a rule?", tuple(options))


def _actions(home: Home) -> list[Choice]:
    return [Choice("c", "Check", partial(_new, home), "Write a rule that requires a check.")]


KIND = Kind(
    "guard_routines",
    ("routine could become a guard rule", "routines could become guard rules"),
    "Decide",
    _items,
    actions=_actions,
)
