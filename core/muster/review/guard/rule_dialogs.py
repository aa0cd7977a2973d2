"""The Guard pane's dialogs: drafting a rule or an exception, with its replay before it is saved."""

from functools import partial

from muster.base.errors import MusterError
from muster.base.home import Home
from muster.base.text import one_line
from muster.check_rules.replaying import try_exception, try_rule
from muster.guard import rule_editing
from muster.guard.rule_editing import (
    RuleEdit,
    Trial,
    add_exception,
    add_rule,
    line_of_rule,
)
from muster.guard.rulebook import Rule, load_rules, rules_path
from muster.guard.track_record import FiringGroup, standing_of
from muster.ledger.reading import confirmed
from muster.review.item import (
    Confirm,
    Done,
    Edit,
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


def rule_section(rule: Rule) -> Section:
    return section(f"Rule {rule.id}", rule.reason, Line(f"Instead: {rule.instead}", Tone.QUIET))


def edit_rule(home: Home, id: str) -> Edit:
    return Edit(rules_path(home), line_of_rule(home, id))


def confirm_edit(home: Home, edit: RuleEdit, title: str, *sections: Section, done: str) -> Confirm:
    def accept() -> Done:
        edit.save(home)
        return Done(done)

    return Confirm(title, (*sections, diff_section(home, edit.change)), accept)


def draft_rule(home: Home, command: str = "", shell: str = "bash", clause: str = "") -> Step:
    """Start from a tool call's command, from a clause's ref, or from nothing."""
    command, reason, instead = rule_editing.essence(command, shell), "", ""
    if entry := confirmed(home).get(clause) if clause else None:
        reason, instead = f"Don't {entry.lesson.dont}", entry.lesson.instead
        command = command or "".join(entry.lesson.dont.split("`")[1:2])
    fields = (
        Field("command", "Command to stop", command, "such as terraform apply -auto-approve"),
        Field("reason", "Reason", reason, "why not; the agent is told this"),
        Field("instead", "Instead", instead, "what it should do"),
        Field("project", "Project", hint="optional; empty means everywhere"),
    )
    return Form("New guard rule", fields, partial(_replayed_rule, home, clause), _reach)


def _reach(values: Values) -> list[Section]:
    tips = Line("Fewer words stop more. * is any text. For PowerShell, start with PS>", Tone.QUIET)
    if not values["command"].strip():
        return [section("It will match", "Commands that hold the words you type.", tips)]
    try:
        words = rule_editing.words_of(rule_editing.pattern_from(values["command"]))
    except MusterError as error:
        return [section("It will match", Line(f"! {error.message}", Tone.WARN))]
    reach = Line(f"Any command with: {' '.join(words)}", Tone.GOOD)
    return [section("It will match", reach, tips)]


def _replayed_rule(home: Home, clause: str, values: Values) -> Step:
    taken = [rule.id for rule in load_rules(home)]
    return confirm_rule(home, rule_editing.draft_rule(**values, clause=clause, taken=taken))


def confirm_rule(home: Home, rule: Rule) -> Confirm:
    edit, replay = add_rule(home, rule), _replay(try_rule(home, rule))
    done = f"Saved {rule.id}. It only watches until it earns the right to block."
    return confirm_edit(home, edit, f"Save {rule.id}?", replay, done=done)


def draft_exception(home: Home, rule: Rule, group: FiringGroup) -> Step:
    if rule.claim:
        return Done("A rule about a claim has no exceptions. Narrow its projects instead.", "")
    exactly = "" if rule.requires else rule_editing.exactly(group.gist)
    fields = (
        Field("command", "Command", exactly, "* is any text; empty fits every command"),
        Field("subcommand", "Subcommand", hint="optional, such as stash drop"),
        Field("options", "Options", hint="optional; any one of these"),
        Field("operands", "Operands", hint="optional; any one of these, such as scratch/*"),
        Field("project", "Project", group.project, "optional; empty means everywhere"),
    )
    title = f"Let {rule.id} pass what fits all of these"
    return Form(title, fields, partial(_replayed_exception, home, rule.id))


def _replayed_exception(home: Home, id: str, values: Values) -> Step:
    standing = standing_of(home, id)
    edit = add_exception(home, standing.rule, rule_editing.draft_exception(**values))
    replay = _replay(try_exception(home, standing, edit.rule or standing.rule))
    return confirm_edit(home, edit, f"Add this exception to {id}?", replay, done=f"{edit.summary}.")


def _replay(trial: Trial) -> Section:
    return section(
        "Tried on your history",
        trial.summary,
        *(Line(f"{n:>4}× {one_line(gist)}", Tone.QUIET, clip=True) for gist, n in trial.commonest),
        *(Line(f"! {warning}", Tone.WARN) for warning in trial.warnings),
    )
