"""Drafting a rule that requires a check, and showing how well one was kept."""

import re
from collections.abc import Sequence
from contextlib import suppress
from functools import partial

from muster.base import clock
from muster.base.errors import MusterError
from muster.base.home import Home
from muster.check_rules.replaying import compliance, refresh_checks
from muster.guard.rule_editing import DONE, draft_check
from muster.guard.rulebook import Rule, load_rules
from muster.ledger.reading import confirmed
from muster.logs.turn import Turn
from muster.review.guard.rule_dialogs import confirm_rule, draft_rule
from muster.review.item import Field, Form, Line, Section, Step, Tone, Values, section

_MOMENTS = {
    r"\bcommit(ting)?\b": "git commit",
    r"\bpush(ing)?\b": "git push",
    r"pull request|\bprs?\b": "gh pr create",
}


def check_form(
    home: Home, command: str = "git commit", requires: str = "", project: str = "", clause: str = ""
) -> Form:
    fields = (
        Field("command", "Before", command, f"a command, or “{DONE}” for the agent saying so"),
        Field("requires", "This must pass", requires, "such as make test"),
        Field("project", "Project", project, "optional; empty means everywhere"),
    )
    return Form("New check rule", fields, partial(_drafted, home, clause), _told)


def _drafted(home: Home, clause: str, values: Values) -> Step:
    taken = [rule.id for rule in load_rules(home)]
    return confirm_rule(home, draft_check(**values, clause=clause, taken=taken))


def _told(values: Values) -> list[Section]:
    try:
        rule = draft_check(**values)
    except MusterError as error:
        return [section("The agent will be told", Line(f"! {error.message}", Tone.WARN))]
    unless = Line(
        "Only a run since the last edit counts. Edits to prose do not matter.", Tone.QUIET
    )
    return [section("The agent will be told", rule.reason, rule.instead, unless)]


def check_from_claim(home: Home, turns: Sequence[Turn], project: str) -> Form:
    """With the check that failed, or else the tests that it ran last or that the project runs."""
    from muster.lessons.check_names import CheckRole, checks_run
    from muster.lessons.routines import known_routines

    runs = [
        run for run in checks_run(call for turn in turns for call in turn.calls) if run.is_static
    ]
    runs.sort(key=lambda run: (run.failed, CheckRole.TESTS in run.roles))
    usual = [one.check for one in known_routines(home) if one.project == project]
    return check_form(home, DONE, runs[-1].name if runs else "".join(usual[:1]), project)


def rule_from_clause(home: Home, ref: str) -> Step:
    """A check rule, if the clause says to run a check; otherwise one that stops a command."""
    from muster.lessons.check_names import checks_in

    if clause := confirmed(home).get(ref):
        lesson = clause.lesson
        quoted = re.findall(r"`([^`]+)`", lesson.instead)
        checks = [one for one in quoted if any(run.is_static for run in checks_in(one))]
        said = f"{lesson.when} {lesson.dont} {lesson.instead}".lower()
        ordered = re.match(r"(?i)(always )?run\b", lesson.instead) and re.search(
            "before|first", said
        )
        if checks or ordered:
            before = next((c for words, c in _MOMENTS.items() if re.search(words, said)), DONE)
            check = " && ".join(checks or quoted[:1])
            return check_form(home, before, check, clause.ledger_id.project, ref)
    return draft_rule(home, clause=ref)


def clause_compliance(home: Home, ref: str) -> list[Section]:
    with suppress(MusterError):  # the Guard pane shows what is wrong with the rules
        if rules := [rule for rule in load_rules(home) if rule.clause == ref]:
            refresh_checks(home)
            return compliance_sections(home, rules)
    return []


def compliance_sections(home: Home, rules: Sequence[Rule]) -> list[Section]:
    sections = []
    for rule in rules:
        if found := compliance(home, rule):
            what = f"{rule.requires} had passed" if rule.requires else "nothing contradicted it"
            when = Line(f"How often {what}, before and since {clock.when(found.since)}", Tone.QUIET)
            rows = (Line(row, clip=True) for row in found.rows())
            sections.append(section("Did it work?", when, *rows))
    return sections
