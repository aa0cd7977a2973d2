"""`muster rules`: promote what you keep having to say to an instruction file."""

from pathlib import Path

import click

from muster.base import clock
from muster.base.home import Home
from muster.base.project import project_name
from muster.base.text import count, one_line
from muster.cli.confirm import confirm_stop
from muster.cli.output import json_option, note, say, say_json, say_table
from muster.cli.typed_path import TypedPath
from muster.context.budgets import target
from muster.lessons import standing_rules
from muster.lessons.standing_rules import RuleCandidate, candidate_named, candidates, promotion
from muster.triage.rule_files import files_for


@click.group("rules", invoke_without_command=True)
@json_option
@click.pass_context
def rules(ctx: click.Context, as_json: bool) -> None:
    """Turn what you keep telling the agent into a line of an instruction file.

    Such a remark is ready once you have said it in two separate sessions, or said to make it
    permanent. For rules about shell commands, see `muster guard`.

    \b
    Examples:
      muster rules
      muster rules promote 3f9a01c2 "Use pnpm, never npm."
    """
    if ctx.invoked_subcommand is None:
        ctx.invoke(list_, as_json=as_json)


@rules.command("list")
@click.option("--all", "everything", is_flag=True, help="Also the waiting and the settled ones.")
@json_option
def list_(everything: bool, as_json: bool) -> None:
    """List the remarks that are ready. With --json, every one.

    \b
    Examples:
      muster rules list --all
    """
    every = candidates(Home.find())
    if as_json:
        say_json({"candidates": [_row(candidate) for candidate in every]})
        return
    if shown := [one for one in every if everything or one.state == "ready"]:
        rows = ((one.id, one.state, one.sessions, one_line(one.text, 70)) for one in shown)
        say_table(("id", "state", "sessions", "you said"), rows)
    ready, waiting = (sum(one.state == state for one in every) for state in ("ready", "waiting"))
    note(f"{count(ready, 'candidate')} ready; {waiting:,} said in one session only.")


def _row(candidate: RuleCandidate) -> dict[str, object]:
    return {
        "id": candidate.id,
        "state": candidate.state,
        "text": candidate.text,
        "sessions": candidate.sessions,
        "permanent": candidate.permanent,
        "turns": [
            {"id": one.turn, "session": one.session, "at": one.at, "text": one.remark.text}
            for one in candidate.sayings
        ],
    }


@rules.command()
@click.argument("id")
@json_option
def show(id: str, as_json: bool) -> None:
    """Print each time that you said it.

    \b
    Examples:
      muster rules show 3f9a01c2
    """
    candidate = candidate_named(Home.find(), id)
    if as_json:
        say_json(_row(candidate))
        return
    for one in candidate.sayings:
        say(f"{clock.when(one.at)} · {project_name(one.project)} · session {one.session}")
        say(f"  {one.remark.text}")


@rules.command()
@click.argument("id")
@click.argument("wording")
@click.option(
    "--file",
    type=TypedPath(dir_okay=False, path_type=Path),
    help="The instruction file. Default: the project's, or your own if said in several.",
)
@click.option("--permanent", is_flag=True, help="Do not wait for a second session.")
def promote(id: str, wording: str, file: Path | None, permanent: bool) -> None:
    """Write a remark, in your words, into an instruction file. Needs a person at a terminal.

    \b
    Examples:
      muster rules promote 3f9a01c2 "Use pnpm, never npm." --file AGENTS.md
    """
    home = Home.find()
    candidate = candidate_named(home, id)
    path = file.absolute() if file else files_for(home, candidate)[0]
    planned = promotion(candidate, wording, path, target(home), permanent=permanent)
    confirm_stop(home, f"{path.name}: {planned.size}. Add this rule?", [planned.change])
    planned.confirm(home)
    say(f"Added to {home.short(path)}. `muster undo` takes it back.")


@rules.command()
@click.argument("id")
def dismiss(id: str) -> None:
    """Never offer a remark again.

    \b
    Examples:
      muster rules dismiss 3f9a01c2
    """
    home = Home.find()
    standing_rules.dismiss(home, candidate_named(home, id))
    say("Dismissed. `muster undo` takes it back.")
