"""`muster mcp`."""

import sys
from pathlib import Path

import click

from muster.base.errors import MusterError
from muster.base.home import Home
from muster.cli.output import note
from muster.cli.typed_path import TypedPath


@click.command()
@click.argument("folder", type=TypedPath(exists=True, file_okay=False, path_type=Path), default=".")
@click.option("--all-projects", is_flag=True, help="Search all notes and all history.")
def mcp(folder: Path, all_projects: bool) -> None:
    """Let an agent search the notes and past errors, read clauses and propose a lesson.

    An MCP server on stdin and stdout, which the agent starts. It answers for the project in FOLDER,
    by default the current one.

    \b
    Examples:
      muster mcp
      muster mcp ~/shop --all-projects
    """
    from muster.mcp_server.agent_tools import AgentTools

    try:
        from muster.mcp_server.stdio import serve
    except ImportError as error:
        raise MusterError(
            f"The MCP server needs Muster's `mcp` extra ({error})",
            hint="In Muster's folder, run: uv tool install --force '.[mcp]'",
        ) from None
    if sys.stdin.isatty():
        note("Waiting for an MCP client. Add this command to your agent's servers; ctrl+d ends it.")
    serve(AgentTools(Home.find(), folder.resolve(), all_projects=all_projects))
