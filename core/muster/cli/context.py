"""`muster context`: what an agent is given at the start, and proposals for lasting memory."""

from collections.abc import Sequence
from pathlib import Path

import click

from muster.agents.profiles import instructions, titles
from muster.base.document import Document
from muster.base.home import Home
from muster.base.inside import MAX_BYTES, work_root
from muster.base.text import one_line
from muster.cli.confirm import confirm_stop, require_person
from muster.cli.output import (
    agreed,
    json_option,
    note,
    say,
    say_json,
    say_table,
    show_changes,
    yes_option,
)
from muster.cli.typed_path import TypedPath
from muster.cli.typed_text import TakesText
from muster.context import budgets, memory_proposals
from muster.context.briefing import Briefing, Piece, brief
from muster.context.sources import Sources


@click.group(invoke_without_command=True)
@click.option(
    "--task",
    "task_file",
    type=TypedPath(exists=True, dir_okay=False, path_type=Path),
    help="The prompt or issue body.",
)
@click.option("--explain", is_flag=True, help="Show each piece, why it loads, and its size.")
@json_option
@click.pass_context
def context(ctx: click.Context, task_file: Path | None, explain: bool, as_json: bool) -> None:
    """Print what an agent is given at the start.

    This is what the session-start hook gives: confirmed clauses, the task at hand, task memory
    and lasting memory, within the budget. Pipe it to an agent that has no hooks.

    \b
    Examples:
      muster context --task issue.md | my-agent
      muster context --explain
      muster context propose --as issue "The e2e tests need port 8443 free"
    """
    if ctx.invoked_subcommand:
        return
    sources = Sources(Home.find(), Path.cwd())
    task = Document.read(task_file.absolute(), limit=MAX_BYTES) if task_file else None
    pieces = sources.at_start(task)
    briefing = brief(pieces, sources.budget)
    if as_json:
        say_json(_described(sources, pieces, briefing))
    elif explain:
        _explain(sources, pieces, briefing)
    elif briefing.text:
        say(briefing.text)
    for problem in sources.problems:
        note(f"Could not load: {problem}")
    ctx.exit(1 if sources.problems else 0)


def _described(sources: Sources, pieces: Sequence[Piece], briefing: Briefing) -> dict[str, object]:
    given = set(briefing.given)
    return {
        "text": briefing.text,
        "size": len(briefing.text),
        "budget": sources.budget,
        "pieces": [
            {"tier": p.tier, "source": p.source, "why": p.why, "size": p.size, "given": p in given}
            for p in pieces
        ],
        "passed_over": sources.passed_over,
        "problems": sources.problems,
    }


def _explain(sources: Sources, pieces: Sequence[Piece], briefing: Briefing) -> None:
    groups: dict[tuple[str, str, str], list[Piece]] = {}
    for piece in pieces:
        source = piece.clause.label if piece.clause else piece.source
        groups.setdefault((piece.tier, source, piece.why), []).append(piece)
    left_out, rows = set(briefing.left_out), []
    for (tier, source, why), group in groups.items():
        given = [piece for piece in group if piece not in left_out]
        rows.append(
            (tier, source, f"{len(given)} of {len(group)}", sum(p.size for p in given), why)
        )
    if rows:
        say(f"{briefing.text}\n")
        say_table(("tier", "source", "given", "size", "why"), rows)
        say(f"{len(briefing.text):,} of {sources.budget:,} characters, headings included.")
    else:
        say(f"Nothing would be given in {sources.home.short(sources.root)}.")
    for reason in sources.passed_over:
        say(f"Not loaded: {reason}")


@context.command(cls=TakesText)
@click.argument("text")
@click.option(
    "--as",
    "topic",
    type=click.Choice(list(memory_proposals.TOPICS), case_sensitive=False),
    default="pattern",
    help="A learned pattern (the default), an architectural decision or a known issue.",
)
@json_option
def propose(text: str, topic: str, as_json: bool) -> None:
    """Propose a line for docs/agent-memory/. It waits in the review."""
    proposal = memory_proposals.propose(Home.find(), work_root(Path.cwd()), topic, text)
    if as_json:
        say_json(proposal)
    elif proposal.state == "waiting":
        say(f"{proposal.id} waits for the user's review. Nothing more is needed from you.")
    else:
        say(f"The user has already {proposal.state} this, as {proposal.id}.")


@context.command("proposals")
@json_option
def list_proposals(as_json: bool) -> None:
    """List the proposals that are waiting."""
    home = Home.find()
    waiting = memory_proposals.waiting(home)
    if as_json:
        say_json({"proposals": waiting})
    elif waiting:
        rows = [(one.id, home.short(one.root), one.topic, one.text) for one in waiting]
        say_table(("id", "repository", "as", "text"), rows)
    else:
        note("No proposal is waiting.")


@context.command()
@click.argument("proposal_id", metavar="ID")
def accept(proposal_id: str) -> None:
    """Write a proposal to lasting memory. Needs a person at a terminal."""
    home = Home.find()
    require_person(home)
    proposal = memory_proposals.find(home, proposal_id)
    change = memory_proposals.memory_change(proposal)
    confirm_stop(home, "Add this to lasting memory?", [change])
    memory_proposals.accept(home, proposal, change)
    say(f"Added to {home.short(change.path)}.")


@context.command()
@click.argument("proposal_id", metavar="ID")
def drop(proposal_id: str) -> None:
    """Turn a proposal down."""
    home = Home.find()
    proposal = memory_proposals.find(home, proposal_id)
    memory_proposals.drop(home, proposal)
    say(f"Dropped {proposal.id}.")


def _sizes(load: budgets.Loaded) -> list[dict[str, object]]:
    return [
        {"path": f.path, "size": f.size, "sections": [(s.heading, s.size) for s in f.sections]}
        for f in load.files
    ]


@context.command()
@json_option
def sizes(as_json: bool) -> None:
    """Show the size of the files that each agent always loads here."""
    home = Home.find()
    found, litter = budgets.always_loaded(home, [Path.cwd()]), budgets.litter(home, [Path.cwd()])
    here = {one.agent: one for one in found}.values()  # a project's total replaces the general one
    if as_json:
        keys = ("agent", "size", "target", "over", "unread")
        agents = [{k: getattr(one, k) for k in keys} | {"files": _sizes(one)} for one in here]
        say_json({"agents": agents, "litter": litter})
        return
    for one in here:
        say(f"{one.agent}: {one.size:,} of {one.target:,} bytes{', OVER' * one.over}")
        for file in one.files:
            largest = ", ".join(
                f"{one_line(name, 30)} {size:,}" for name, size, _ in file.sections[:3]
            )
            say(f"  {file.size:>7,}  {home.short(file.path)}  ({largest})")
        for reason in one.unread:
            say(f"  Could not look: {reason}")
    for copy in litter:
        say(f"A backup copy that an agent may read: {home.short(copy)}")
    if not found:
        note(f"Found no folder of {titles(instructions())}.")


@context.command()
@click.argument("file", type=TypedPath(dir_okay=False, path_type=Path))
@yes_option
def router(file: Path, yes: bool) -> None:
    """Add the lines that point agents to their memory to a file such as AGENTS.md."""
    from muster.context.router import router_change
    from muster.decisions.record import decide

    home = Home.find()
    if not (change := router_change(home, file.absolute())):
        say(f"{file} has the router rule already.")
        return
    show_changes([change])
    if agreed("Add this block?", yes=yes):
        decide(home, f"Added the router rule to {file.name}", changes=[change])
        say(f"Added the router rule to {file}.")
