"""`muster guard`: check commands, replay rules over history, and let rules block."""

import click

from muster.cli.guard.checking import check, list_rules, show, test
from muster.cli.guard.editing import add, enforce, except_, off, remove, shadow
from muster.cli.guard.labelling import answer, audit, firings, label, replay
from muster.cli.guard.suggesting import suggest
from muster.cli.output import json_option

_COMMANDS = (
    check, list_rules, show, test, replay, firings, label, audit, answer,
    enforce, shadow, off, except_, add, suggest, remove,
)  # fmt: skip


@click.group("guard", commands=_COMMANDS, invoke_without_command=True)
@json_option
@click.pass_context
def guard(ctx: click.Context, as_json: bool) -> None:
    """Keep rules that stop a command, or require a check before it.

    A rule starts by only watching, which is called shadow. A firing is a command that it matched.
    With ten that you have all labelled right, it earns the right to block. The guard stops
    accidents: it is no sandbox.

    \b
    Examples:
      muster guard replay
      muster guard check "git push --force"
      muster guard firings git-stash
      muster guard enforce git-reset-hard --anyway
    """
    if ctx.invoked_subcommand is None:
        ctx.invoke(replay, as_json=as_json)
