"""`muster guard`: what the rules say, and whether they hold."""

import json
from pathlib import Path

import click

from muster.base.errors import MusterError
from muster.base.home import Home
from muster.base.shells.splitting import UnreadableCommand
from muster.base.text import count, one_line
from muster.cli.output import json_lines, json_option, note, say, say_json, say_table
from muster.guard import rule_editing
from muster.guard.rulebook import (
    Evaluator,
    Mode,
    Pattern,
    Rule,
    RuleMatch,
    applies,
    failures,
    load_rules,
    named,
    project_of,
    rules_path,
    spelled,
)

_SHELLS = {"bash": "bash", "sh": "bash", "zsh": "bash", "cmd": "cmd"}
_SHELLS |= {"powershell": "powershell", "pwsh": "powershell"}

rule_argument = click.argument("rule_id", metavar="RULE")
shell_option = click.option(
    "--shell",
    type=click.Choice(["bash", "powershell"], case_sensitive=False),
    default="bash",
    help="The shell that would run it. Default: bash.",
)


@click.command()
@click.argument("command", required=False)
@shell_option
@click.option("--jsonl", is_flag=True, help='Read lines of {"id", "shell", "command"} from stdin.')
@json_option
def check(command: str | None, shell: str, jsonl: bool, as_json: bool) -> None:
    """Say which rules a command matches, whatever their mode. Nothing is run.

    \b
    Examples:
      muster guard check "git -C api stash -u"
      muster guard check --shell powershell 'Remove-Item -Recurse $HOME'
      muster guard check --jsonl < cases.jsonl
    """
    if jsonl == (command is not None):
        raise click.UsageError("Give either a command in quotes, or --jsonl.")
    home = Home.find()
    evaluator = Evaluator(rules := load_rules(home))
    for failure in (failure for rule in rules for failure in failures(rule)):
        note(f"Warning: rule {failure.rule} {failure}")
    project = project_of(home, Path.cwd())

    def here(rule: Rule | Pattern) -> bool:
        return applies(rule, project)

    if command is None:
        for row in json_lines("command"):
            try:
                found = evaluator.matches(row["command"], _shell(row.get("shell")), here)
            except UnreadableCommand as error:
                found = []
                note(f"{row.get('id')}: no opinion: {error}")
            say_json({"id": row.get("id"), "rule": found[0].rule.id if found else None})
        return
    try:
        _say_matches(evaluator.matches(command, shell, here), as_json=as_json)
    except UnreadableCommand as error:
        hint = "The hook would let it pass. Check its quotes, and --shell."
        raise MusterError(f"That command cannot be read: {error}", hint=hint) from None


def _shell(name: object) -> str:
    if (shell := _SHELLS.get(str(name or "bash").strip().lower())) is None:
        raise UnreadableCommand(f"the shell {name!r} is neither bash nor powershell")
    return shell


def _say_matches(found: list[RuleMatch], *, as_json: bool) -> None:
    if as_json:
        rows = [{"rule": m.rule.id, "mode": m.rule.mode, "bypassed": m.bypassed} for m in found]
        say_json({"rule": found[0].rule.id if found else None, "matches": rows})
    elif not found:
        say("No rule matches.")
    for match in [] if as_json else found:
        rule = match.rule
        effect = {Mode.OFF: "is off", Mode.SHADOW: "would log it"}.get(rule.mode, "would block it")
        effect = "is bypassed" if match.bypassed and rule.blocks else effect
        if rule.requires and rule.mode is not Mode.OFF and not match.bypassed:
            effect += f" unless {rule.requires} has passed since the last edit"
        say(f"{rule.id} {effect}: {one_line(spelled(match.command))}")
        say(f"  {rule.reason}\n  Instead: {rule.instead}")


@click.command()
@json_option
def test(as_json: bool) -> None:
    """Check the rules file, and run every rule's examples.

    \b
    Examples:
      muster guard test
    """
    rules = load_rules(Home.find())
    failed = [failure for rule in rules for failure in failures(rule, rules)]
    examples = sum(len(rule.must_match + rule.must_not_match) for rule in rules)
    if as_json:
        say_json({"rules": len(rules), "examples": examples, "failures": failed})
    else:
        for failure in failed:
            say(f"{failure.rule}: {failure}")
        say(f"{count(len(rules), 'rule')}, {count(examples, 'example')}, {len(failed)} failed.")
    if failed:
        raise click.exceptions.Exit(1)


@click.command("list")
@json_option
def list_rules(as_json: bool) -> None:
    """List the rules, each with its mode and its reason.

    \b
    Examples:
      muster guard list
    """
    rules = load_rules(Home.find())
    if as_json:
        say_json({"rules": [{"id": r.id, "mode": r.mode, "reason": r.reason} for r in rules]})
    else:
        say_table(("rule", "mode", "reason"), ((r.id, r.mode, r.reason) for r in rules))


@click.command()
@rule_argument
def show(rule_id: str) -> None:
    """Print a rule in full, as guard-rules.json would spell it.

    \b
    Examples:
      muster guard show git-push-force
    """
    home = Home.find()
    say(
        json.dumps(
            rule_editing.written(named(load_rules(home), rule_id)), indent=2, ensure_ascii=False
        )
    )
    note(f"Your own rules and changes go in {home.short(rules_path(home))}")
