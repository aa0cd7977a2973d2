"""`muster guard`: changing the rules."""

from functools import partial
from pathlib import Path

import click

from muster.agents import person
from muster.base.errors import MusterError
from muster.base.home import Home
from muster.base.inside import work_root
from muster.base.text import one_line
from muster.check_rules.replaying import try_exception, try_rule
from muster.cli.guard.checking import rule_argument, shell_option
from muster.cli.guard.labelling import up_to_date
from muster.cli.output import agreed, note, say, show_changes, yes_option
from muster.guard import rule_editing, track_record
from muster.guard.rule_editing import DONE, Trial, draft_check, draft_exception, draft_rule
from muster.guard.rulebook import Mode, example, load_rules, named, project_of
from muster.ledger.reading import confirmed


@click.command()
@rule_argument
@click.option("--anyway", is_flag=True, help="Block by choice, without the evidence.")
@click.option("--scripted", is_flag=True, help="Send the agent back in scripted runs too.")
def enforce(rule_id: str, anyway: bool, scripted: bool) -> None:
    """Let a rule block. A rule about a claim then sends the agent back, once for a prompt.

    \b
    Examples:
      muster guard enforce git-stash
      muster guard enforce git-reset-hard --anyway
    """
    home = up_to_date()
    standing = track_record.standing_of(home, rule_id)
    if not (blocks := standing.rule.blocks) or (scripted and not standing.rule.scripted):
        track_record.enforce(home, standing, anyway=anyway or blocks, scripted=scripted).save(home)
    standing = track_record.standing_of(home, rule_id)
    does = "sends the agent back" if standing.rule.claim else "blocks"
    say(f"{standing.rule.id} {does}: {standing.state}. It {standing.record}.")


@click.command()
@rule_argument
def shadow(rule_id: str) -> None:
    """Let a rule only watch, and stop nothing.

    \b
    Examples:
      muster guard shadow git-stash
    """
    _set_mode(rule_id, Mode.SHADOW)


@click.command()
@rule_argument
def off(rule_id: str) -> None:
    """Turn a rule off.

    \b
    Examples:
      muster guard off git-add-all
    """
    _set_mode(rule_id, Mode.OFF)


def _set_mode(id: str, mode: Mode) -> None:
    home = Home.find()
    if (rule := named(load_rules(home), id)).mode is mode:
        say(f"{rule.id} is already set to {mode}.")
    else:
        _loosen(home, rule_editing.set_mode(home, rule, mode))


def _loosen(home: Home, edit: rule_editing.RuleEdit) -> None:
    """An agent can run this command too, so without a person the next review shows it."""
    if person.absence(home.env):
        edit.save_unseen(home)
        note("No person is at this terminal, so the next review will show the change.")
    else:
        edit.save(home)
    say(f"{edit.summary}.")


@click.command("except")
@rule_argument
@click.option("--command", default="", help="The whole command, with * for any text.")
@click.option("--subcommand", default="", help="Such as 'stash drop'.")
@click.option("--options", default="", help="Any one of these options.")
@click.option("--operands", default="", help="Any one of these operands, with * for any text.")
@click.option("--project", default="", help="Only in this project.")
@yes_option
def except_(rule_id: str, yes: bool, **keys: str) -> None:
    """Let a rule pass the commands that fit all the keys given.

    \b
    Examples:
      muster guard except git-push-force --operands gh-pages
      muster guard except git-stash --command "git stash drop *"
      muster guard except git-add-all --project scratchpad
    """
    home = up_to_date()
    standing = track_record.standing_of(home, rule_id)
    edit = rule_editing.add_exception(home, standing.rule, draft_exception(**keys))
    _show(edit, try_exception(home, standing, edit.rule or standing.rule))
    if agreed("Add this exception?", yes=yes):
        _loosen(home, edit)


@click.command()
@click.argument("command")
@shell_option
@click.option(
    "--requires", metavar="CHECK", help="Stop it only until this has passed since the last edit."
)
@click.option("--reason", help="Why not. The agent is told this. Optional with --requires.")
@click.option("--instead", help="What to do instead. Optional with --requires.")
@click.option("--id", default="", help="The rule's name. Default: the command's words.")
@click.option(
    "--project",
    help="Apply it only here. With --requires, this repository unless set; '' is everywhere.",
)
@click.option("--clause", metavar="ID", help="The ledger clause that it comes from, such as L3.")
@yes_option
def add(
    command: str,
    shell: str,
    requires: str | None,
    project: str | None,
    clause: str | None,
    yes: bool,
    **typed: str | None,
) -> None:
    """Add a rule that stops commands with these words. It only watches at first.

    Fewer words stop more, and * in the last operand is any text. For COMMAND, `done` means
    saying that the work is done; without --requires, saying so against the tools' own results.

    \b
    Examples:
      muster guard add "git commit" --requires "make test"
      muster guard add done --requires "make test"
      muster guard add "terraform apply -auto-approve" \\
        --reason "Nobody sees the plan." --instead "Run terraform plan and show it."
    """
    claims = command.strip().lower() == DONE
    needs_evidence = claims or requires is not None
    for name in () if needs_evidence else ("reason", "instead"):
        if typed[name] is None:
            raise click.UsageError(f"Missing option '--{name}'.")
    home = up_to_date()
    if project is None and requires and (work_root(Path.cwd()) / ".git").exists():
        project = project_of(home, Path.cwd())
    draft = partial(draft_check, requires=requires or "") if needs_evidence else partial(draft_rule)
    rule = draft(
        DONE if claims else example(command, shell),
        **{name: text or "" for name, text in typed.items()},
        project=project or "",
        clause=_clause_ref(home, clause) if clause else "",
        taken=[rule.id for rule in load_rules(home)],
    )
    edit = rule_editing.add_rule(home, rule)
    _show(edit, try_rule(home, rule))
    if agreed("Save this rule?", yes=yes):
        edit.save(home)
        say(f"{edit.summary}. It only watches.")


def _show(edit: rule_editing.RuleEdit, trial: Trial) -> None:
    show_changes([edit.change])
    note(trial.summary)
    for gist, times in trial.commonest:
        note(f"{times:>5}× {one_line(gist, 90)}")
    for warning in trial.warnings:
        note(f"Warning: {warning}")


def _clause_ref(home: Home, label: str) -> str:
    here = project_of(home, Path.cwd())
    for ref, entry in confirmed(home).items():
        if entry.label.lower() == label.lower() and entry.ledger_id.applies_to(here):
            return ref
    raise MusterError(
        f"There is no confirmed clause {label} here", hint="See `muster ledger list`."
    )


@click.command()
@rule_argument
@yes_option
def remove(rule_id: str, yes: bool) -> None:
    """Delete a rule of your own.

    \b
    Examples:
      muster guard remove terraform-apply-auto-approve
    """
    home = Home.find()
    edit = rule_editing.remove_rule(home, named(load_rules(home), rule_id))
    show_changes([edit.change])
    if agreed("Remove this rule?", yes=yes):
        _loosen(home, edit)
