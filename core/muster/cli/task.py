"""`muster task`: the memory of the task at hand."""

from pathlib import Path
from typing import BinaryIO

import click

from muster.agents.person import calling_session
from muster.base import clock
from muster.base.home import Home
from muster.base.inside import work_root
from muster.cli.output import json_option, note, say, say_json
from muster.cli.typed_text import TakesText
from muster.context import task_memory as memory
from muster.context.settings import context_settings

files_option = click.option(
    "--file",
    "files",
    multiple=True,
    type=click.Path(path_type=Path),
    help="A file that it changed. May be repeated.",
)


@click.group()
def task() -> None:
    """Keep the memory of the task at hand.

    It lives in .agent-memory/session.json, which keeps itself out of git. A new, resumed or
    compacted session in this repository is told what is already done.

    \b
    Examples:
      muster task start --issue 42 --task issue.md
      muster task step "Added the migration" --file db/0007.sql
      muster task decision "Amounts stay integer cents"
      muster task finish
    """


@task.command()
@click.option("--issue", type=int, metavar="N", help="The issue's number.")
@click.option(
    "--task",
    "task_file",
    type=click.File("rb"),
    help="The prompt or issue body, which sessions are given first. - reads it from stdin.",
)
def start(issue: int | None, task_file: BinaryIO | None) -> None:
    """Begin a task, or carry on with the same issue."""
    home = Home.find()
    started = memory.start_task(
        work_root(Path.cwd()),
        days=context_settings(home).task_days,
        issue=issue,
        session=calling_session(home.env),
        description=memory.read_description(task_file) if task_file else "",
    )
    note(f"{started.title} {'carries on' if any(started.lines()) else 'has started'}.")


@task.command(cls=TakesText)
@click.argument("text")
@files_option
def step(text: str, files: tuple[Path, ...]) -> None:
    """Record a step that is done."""
    memory.add_to_task(work_root(Path.cwd()), memory.STEPS, text, files)
    note(f"Recorded in {memory.MEMORY}.")


@task.command(cls=TakesText)
@click.argument("text")
def decision(text: str) -> None:
    """Record a decision that later sessions should keep to."""
    memory.add_to_task(work_root(Path.cwd()), memory.DECISIONS, text)
    note(f"Recorded in {memory.MEMORY}.")


@task.command()
def finish() -> None:
    """Close the task, so that it stops loading."""
    note(f"{memory.finish_task(work_root(Path.cwd())).title} is finished.")


@task.command()
@json_option
def show(as_json: bool) -> None:
    """Print the task's memory."""
    found = memory.read_task(work_root(Path.cwd()))
    closed = found.closed(context_settings(Home.find()).task_days) if found.fields else ""
    if as_json:
        say_json({"task": found.fields or None, "loads": bool(found.fields) and not closed})
    elif not found.fields:
        note("No task is under way here. `muster task start` begins one.")
    else:
        state = f"does not load: {closed}" if closed else f"was written {clock.ago(found.touched)}"
        say("\n".join([f"{found.title} {state}.", *(line for _, line in found.lines())]))
