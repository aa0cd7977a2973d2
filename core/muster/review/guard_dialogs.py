"""The Guard pane's dialogs: drafting a rule or an exception, with its replay before it is saved."""

from dataclasses import asdict, replace
from functools import partial

from muster.base.errors import MusterError
from muster.base.home import Home
from muster.base.text import count, one_line
from muster.guard.draft import Draft, draft_from, exactly, exception_of, trial
from muster.guard.edits import RuleEdit, add_exception, add_rule
from muster.guard.examples import failures
from muster.guard.graduation import SESSIONS_NEEDED, Standing, standing_of
from muster.guard.labels import Label
from muster.guard.rule import Rule
from muster.ledger.trust import confirmed
from muster.review.item import (
    Confirm,
    Done,
    Field,
    Form,
    Line,
    Section,
    Step,
    Tone,
    Values,
    diff_section,
    section,
)

_SHOWN = 6
_RULE_FIELDS = (
    ("id", "Name", "one word, such as no-prod-deploy"),
    ("program", "Program", "such as terraform"),
    ("subcommand", "Subcommand", "optional; commas between alternatives"),
    ("options", "Options", "optional; any one of these, such as -f --force"),
    ("operands", "Operands", "optional; any one of these, with * for any text"),
    ("reason", "Reason", "why not; the agent is told this"),
    ("instead", "Instead", "what it should do"),
    ("must_match", "Must match", "an example; start with PS> for PowerShell"),
    ("must_not_match", "Must not match", "a near miss"),
    ("project", "Project", "optional; empty means everywhere"),
)


def rule_section(rule: Rule) -> Section:
    return section(f"Rule {rule.id}", rule.reason, Line(f"Instead: {rule.instead}", Tone.QUIET))


def confirm_edit(home: Home, edit: RuleEdit, title: str, *sections: Section, done: str) -> Confirm:
    def accept() -> Done:
        edit.save(home)
        return Done(done)

    return Confirm(title, (*sections, diff_section(home, edit.change)), accept)


def draft_rule(home: Home, command: str = "", shell: str = "bash", clause: str = "") -> Step:
    """Start from a tool call's command, from a clause's ref, or from nothing."""
    reason = instead = ""
    if entry := confirmed(home).get(clause) if clause else None:
        reason, instead = f"Don't {entry.lesson.dont}", entry.lesson.instead
        quoted = entry.lesson.dont.split("`")[1::2]
        command = command or next(iter([*quoted, *entry.cues.commands]), "")
    try:
        draft = draft_from(command, shell)
    except MusterError:
        draft = Draft()
    start = asdict(replace(draft, reason=reason, instead=instead))
    fields = tuple(Field(name, label, start[name], hint) for name, label, hint in _RULE_FIELDS)
    return Form("New guard rule", fields, partial(_replayed_draft, home, clause), _checked_draft)


def _checked_draft(values: Values) -> list[Section]:
    try:
        Draft(**values).rule()
    except MusterError as error:
        return [section("Check", Line(f"! {error.message}", Tone.WARN))]
    return [section("Check", Line("✓ Both examples hold. Next: its replay.", Tone.GOOD))]


def _replayed_draft(home: Home, clause: str, values: Values) -> Step:
    rule = Draft(**values, clause=clause).rule()
    edit, tried = add_rule(home, rule), trial(home, rule)
    lines = [Line(f"It {tried.record}.")]
    lines += [_times(n, gist) for gist, n in tried.gists.most_common(_SHOWN)]
    if clause and tried.sessions < SESSIONS_NEEDED:
        seen = f"It fired in {count(tried.sessions, 'session')}"
        lines.append(Line(f"! {seen}; a lesson needs {SESSIONS_NEEDED} to block.", Tone.WARN))
    done = f"Saved {rule.id}. It only watches until it earns the right to block."
    return confirm_edit(home, edit, f"Save {rule.id}?", section("Replay", *lines), done=done)


def _times(number: int, gist: str, tone: Tone = Tone.QUIET) -> Line:
    return Line(f"{number:>4}× {one_line(gist)}", tone, clip=True)


def draft_exception(home: Home, rule: str, gist: str) -> Step:
    fields = (
        Field("command", "Command", exactly(gist), "* stands for any text; or clear it and use:"),
        Field("subcommand", "Subcommand", hint="such as stash drop"),
        Field("options", "Options", hint="any one of these"),
        Field("operands", "Operands", hint="any one of these, such as scratch/*"),
    )
    title = f"Let {rule} pass what fits all of these"
    return Form(title, fields, partial(_replayed_exception, home, rule))


def _replayed_exception(home: Home, id: str, values: Values) -> Step:
    standing = standing_of(home, id)
    edit = add_exception(home, standing.rule, exception_of(**values))
    covered = section("Replay", *_covered(home, standing, edit.rule or standing.rule))
    return confirm_edit(
        home, edit, f"Add this exception to {id}?", covered, done=f"{edit.summary}."
    )


def _covered(home: Home, standing: Standing, narrowed: Rule) -> list[Line]:
    left = trial(home, narrowed).gists
    gone = [group for group in standing.groups if group.gist not in left]
    lines = [
        Line(
            f"It lets {sum(g.firings for g in gone):,} of {count(standing.firings, 'firing')} pass."
        )
    ]
    lines += [_times(group.firings, group.gist) for group in gone[:_SHOWN]]
    if right := sum(group.firings for group in gone if group.label is Label.RIGHT):
        lines.append(Line(f"! You had labelled {right:,} of them right.", Tone.WARN))
    return lines + [Line(f"! Its example {failure}", Tone.WARN) for failure in failures(narrowed)]
