"""What an agent's `profile.py` says about it. Only the title is required.

A place is a function of the home, so it can follow a variable or differ by system. The hooks load
profiles, so one imports no reader and nothing heavy.
"""

from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import NamedTuple

from muster.base.home import Home

USUAL_RULE_FILES = ("AGENTS.md",)


class Instructions(NamedTuple):
    """The files that an agent loads into every session."""

    user_file: Callable[[Home], Path]
    """The one that it reads in every project. It need not exist."""
    project_files: Callable[[Home, Path], Iterable[Path]]
    """Those that it reads in the project with this root."""
    more_user_files: Callable[[Home], Iterable[Path]] = lambda home: ()
    follows_imports: bool = False
    """`@path` in one of them loads that file too."""
    rule_files: tuple[str, ...] = USUAL_RULE_FILES
    """Where a project's new rule goes: the first that exists, or else the first."""
    project_folders: tuple[str, ...] = ()
    """Folders in a project that hold such files."""
    stems: tuple[str, ...] = ()
    """How their names start, in lower case, which is how a stray copy is known."""


class Memory(NamedTuple):
    """Notes that an agent keeps for itself, in folders with an index."""

    folders: Callable[[Home], Iterable[Path]]
    index_name: str
    """The name of the file that it loads into every session."""
    loaded_lines: int
    loaded_bytes: int
    """It loads no more of the index than this."""
    of_project: Callable[[Home, Path], Iterable[Path]] = lambda home, root: ()
    """Those for the project with this root. They need not exist."""
    project_of: Callable[[Path], Path | None] = lambda folder: None
    """The root of the project that one of `folders` is for, if it is still there."""


class Seclusion(NamedTuple):
    """What one call of a preset needs besides, to keep the person's own set-up out of it."""

    arguments: tuple[str, ...]
    env: dict[str, str]


def no_seclusion(home: Home) -> AbstractContextManager[Seclusion]:
    return nullcontext(Seclusion((), {}))


class Profile(NamedTuple):
    title: str
    folder: Callable[[Home], Path] | None = None
    """Its own folder. The agent counts as installed when that exists. Instructions, skills and
    hooks need one."""
    only_others: Callable[[Path], bool] = lambda folder: False
    """Whether that folder is there only because another program shares it."""
    variables: tuple[str, ...] = ()
    """The environment variables that move its folders. A scheduled night is given them."""

    logs: Callable[[Home], Iterable[Path]] = lambda home: ()
    """The folders and files in which to look for its logs. They need not exist."""
    project_logs: tuple[str, ...] = ()
    """The same, relative to each project."""
    session_log: Callable[[Home, str], Path | None] | None = None
    """The log of the session with this id, if it ran on this machine. For the hooks of an agent
    whose logs can lie outside its folder."""
    readers: tuple[str, ...] = ("reader",)
    """Modules in its folder that have a `READER`. The first reads the log of a live session."""

    instructions: Instructions | None = None
    memory: Memory | None = None
    skills: str = ""
    """Where it looks for skills, relative to its folder."""
    reads: tuple[str, ...] = ()
    """Patterns for all that it loads from any folder of a project, at the start or when needed."""
    config_tree: str = ""
    """The usual name of its folder, in a home or a project, if it loads Markdown from there."""

    preset: str = ""
    """A command that answers a prompt on standard input, with as much turned off as the client
    allows: tools, hooks, instruction files, the transcript."""
    seclusion: Callable[[Home], AbstractContextManager[Seclusion]] = no_seclusion
    provider: str = "the model provider that it is set to use"
    """Who receives what the preset is given."""
    marks: tuple[str, ...] = ()
    """Environment variables that it sets for the commands it runs."""
    session_variable: str = ""
    """The one that holds the session's id."""
