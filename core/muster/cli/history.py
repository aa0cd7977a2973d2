"""`muster history`: list, search and read stored conversations."""

import sqlite3
from textwrap import indent

import click

from muster.agents.registry import NAMES
from muster.base import clock
from muster.base.home import Home
from muster.base.project import project_name
from muster.base.text import one_line
from muster.cli.output import json_option, note, say, say_json, say_table
from muster.history import store
from muster.history.turn_search import one_project, one_session, search, sessions_named
from muster.logs.turn import Call, Origin, Outcome, Turn

_SPEAKERS = {Origin.PERSON: "You", Origin.SCRIPT: "A script", Origin.MACHINE: "Not typed"}
_SHORT_ID = 13  # Codex's ids begin with the time, so eight characters are often shared

project_option = click.option("--project", metavar="NAME", help="Only this project.")
limit_option = click.option(
    "--limit",
    type=click.IntRange(1, 10**9),
    default=20,
    metavar="N",
    help="At most N. Default: 20.",
)


@click.group("history")
def history() -> None:
    """Search and read stored conversations.

    \b
    Examples:
      muster history search connection refused
      muster history list --project shop
      muster history show 4ec443d0
    """


@history.command("list")
@project_option
@limit_option
@json_option
def list_sessions(project: str | None, limit: int, as_json: bool) -> None:
    """List sessions, newest first.

    \b
    Examples:
      muster history list --project shop --limit 5
    """
    with store.history_db(Home.find()) as db:
        sessions = store.sessions(db, _project(db, project))[:limit]
        openings = [store.first_prompt(db, session.session) for session in sessions]
    if as_json:
        say_json({"sessions": sessions})
    elif not sessions:
        note("No sessions are stored. `muster mine` imports your logs.")
    else:
        rows = (
            (
                s.session[:_SHORT_ID],
                clock.when(s.ended),
                s.agent,
                project_name(s.project),
                one_line(first, 50),
            )
            for s, first in zip(sessions, openings, strict=True)
        )
        say_table(("session", "ended", "agent", "project", "first message"), rows)


@history.command(
    "search", context_settings={"ignore_unknown_options": True, "help_option_names": ["--help"]}
)
@click.argument("words", nargs=-1, required=True)
@project_option
@click.option("--agent", default="", metavar="NAME", help=f"Only this agent, such as {NAMES[0]}.")
@limit_option
@json_option
def search_turns(
    words: tuple[str, ...], project: str | None, agent: str, limit: int, as_json: bool
) -> None:
    """Find the turns that hold all these words, best first.

    Looks in prompts, closing words, commands, edited paths and the output of failed commands.

    \b
    Examples:
      muster history search "don't use git-stash"
      muster history search migration --project shop --agent codex
    """
    with store.history_db(Home.find()) as db:
        key = _project(db, project) or ""
        found = search(db, " ".join(words), project=key, agent=agent.lower(), limit=limit)
        empty = not found and not store.projects(db)
    if as_json:
        say_json({"turns": found})
        return
    for turn in found:
        say(f"{turn.id}  {clock.when(turn.at)}  {turn.agent}  {project_name(turn.project)}")
        say(f"  {turn.excerpt}")
    if found:
        note("Read one with `muster history show ID`.")
    else:
        note(
            "Nothing is stored yet: run `muster mine`."
            if empty
            else "No turn holds all of those words."
        )


@history.command("show")
@click.argument("id")
@click.option("--output", "with_output", is_flag=True, help="Show what each tool call printed.")
@json_option
def show(id: str, with_output: bool, as_json: bool) -> None:
    """Print a whole conversation, given its id or a turn's. The first characters will do.

    \b
    Examples:
      muster history show 4ec443d0 | less
      muster history show t91c07 --output
    """
    with store.history_db(Home.find()) as db:
        session = one_session(sessions_named(db, id), id)
        turns = store.conversation(db, session)
    if as_json:
        say_json({"session": session, "turns": turns})
        return
    say(f"{turns[-1].agent} session {session} in {project_name(turns[-1].project)}")
    for turn in turns:
        _say_turn(turn, marked=turn.id.startswith(id), with_output=with_output)


def _project(db: sqlite3.Connection, typed: str | None) -> str | None:
    return None if typed is None else one_project(set(store.projects(db)), typed)


def _say_turn(turn: Turn, *, marked: bool, with_output: bool) -> None:
    say(f"\n── {turn.id}  {clock.when(turn.at)}{'  ◀ this turn' if marked else ''}")
    say(f"{_SPEAKERS[turn.origin]}:\n{indent(turn.prompt or '(a notice)', '  ')}")
    if turn.calls:
        say("Tool calls:")
    for call in turn.calls:
        say(f"  {_call_line(call)}")
        if with_output and call.output:
            say(indent(call.output, "      "))
    if turn.prose:
        say(f"Agent:\n{indent(turn.prose, '  ')}")


def _call_line(call: Call) -> str:
    ending = (
        f"exit {call.exit_code}"
        if call.exit_code and call.outcome is Outcome.FAILED
        else call.outcome
    )
    what = f"$ {call.command}" if call.command else f"{call.tool} {' '.join(call.paths)}"
    return f"{ending:<12}{'(subagent) ' if call.subagent else ''}{one_line(what, 160)}"
