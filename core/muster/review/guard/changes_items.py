"""Changes to the guard's rules that the person did not make through Muster."""

from functools import partial

from muster.base.home import Home
from muster.guard.rule_editing import OutsideChange, accept, outside_changes, put_back
from muster.guard.rulebook import failures, load_rules, rules_path
from muster.review.guard.rule_dialogs import confirm_edit, edit_rule
from muster.review.item import (
    Choice,
    Done,
    Item,
    Kind,
    Line,
    Section,
    Step,
    Tone,
    Urgency,
    section,
)


def _items(home: Home) -> list[Item]:
    return [_item(home, change) for change in outside_changes(home)]


def _item(home: Home, change: OutsideChange) -> Item:
    return Item(
        change.rule,
        change.summary,
        "You did not make this change in Muster. Keep it?",
        partial(_detail, home, change),
        (
            Choice("y", "Keep", partial(_keep, home, change), "It was you, or it is fine."),
            Choice("n", "Restore", partial(_put_back, home, change), "Restore the rule as it was."),
            Choice("e", "Edit", partial(edit_rule, home, change.rule), "Open the rules file."),
        ),
        Urgency.HIGH,
    )


def _detail(home: Home, change: OutsideChange) -> list[Section]:
    tones = {"+": Tone.GOOD, "-": Tone.BAD}
    lines = [Line(line, tones[line[0]]) for line in change.diff()]
    rules = load_rules(home)
    for rule in (rule for rule in rules if rule.id == change.rule):
        lines += [Line(f"! {failure}", Tone.WARN) for failure in failures(rule, rules)]
    return [
        section("Already in force", f"{change.summary}."),
        section(home.short(rules_path(home)), *lines),
    ]


def _keep(home: Home, change: OutsideChange) -> Done:
    accept(home, change)
    return Done(f"Kept: {change.summary}.")


def _put_back(home: Home, change: OutsideChange) -> Step:
    edit = put_back(home, change)
    return confirm_edit(home, edit, f"Put {change.rule} back?", done=f"{edit.summary}.")


KIND = Kind(
    "guard_changes",
    ("guard rule was changed outside Muster", "guard rules were changed outside Muster"),
    "Check",
    _items,
)
