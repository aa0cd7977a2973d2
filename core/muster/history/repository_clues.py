"""What a session's calls show of the repository in which it began."""

import posixpath
import re
import sqlite3
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

from muster.base.project import is_within, plain_path, remote_key

_MOST = 300
"""Commits, and files, kept for one session."""

_PATH = r"""("[^"\n]*"|'[^'\n]*'|[^\s;&|()]+)"""
_CD = re.compile(rf"(?im)(?:^|[;&|({{]|\bthen|\bdo)[ \t]*(?:cd|pushd|set-location)[ \t]+{_PATH}")
_GIT_C = re.compile(rf"\bgit\s+-C\s+{_PATH}")
_GIT = r"\bgit\s+(?:-[Cc]\s+\S+\s+|--no-pager\s+)*"
_ELSEWHERE = re.compile(
    rf"{_GIT}(?:clone|init|submodule|subtree)\b|--git-dir|GIT_DIR=|--repo\b|\s-R\s|GH_REPO="
    r"|(?:^|[;&|]\s*)(?:ssh|docker|kubectl)\s"
)
_WORDS_OF_ELSEWHERE = (
    *("clone", "init", "submodule", "subtree", "-git-dir", "GIT_DIR", "--repo", "-R", "GH_REPO"),
    *("ssh", "docker", "kubectl"),
)
"""Looking for these first saves most of the time."""
_EXCHANGE = re.compile(rf"{_GIT}(?:push|pull|fetch)\b(?:[ \t]+-\S+)*[ \t]*([^\s;&|<>)]*)")
_EXCHANGED = re.compile(r"(?m)^(?:To|From) (\S+)\r?$")
_LISTED = re.compile(r"(?m)^origin\s+(\S+) \(fetch\)")
_ASKED = re.compile(r"remote get-url origin|remote\.origin\.url")
_ADDRESS = re.compile(r"(?m)^((?:\w+://|git@)\S+)\r?$")
_OPENED = re.compile(r"(?m)^(https://\S+?)/(?:pull|-/merge_requests)/\d+\r?$")
_MOVED = re.compile(r"repository moved\. Please use the new location:\s+remote:\s+(\S+)")
_MADE = re.compile(r"(?m)^\[(\S+) (?:\(root-commit\) )?([0-9a-f]{7})[0-9a-f]*\] (\S+)")
_SEEN = re.compile(r"(?m)^[*|\\/ ]{0,20}([0-9a-f]{7})[0-9a-f]{0,33} (?:\([^)\n]*\) )?(\S+)")
_BRANCH = re.compile(r"(?m)^On branch (\S+)")
_WORKTREE = re.compile(r"(?m)^((?:/|\w:)[^\n]*?) +(?:[0-9a-f]{7,40} [\[(]|\(bare\))")
_ADDED = re.compile(rf"{_GIT}worktree\s+add\s+(?:-[bB]\s+\S+\s+|-\S+\s+)*{_PATH}")
# Projects of one kind all have a src/index.ts, and tools put the same files in every project.
_COMMON_FILE = re.compile(
    r"^[^/]*$|(?:^|/)(?:\.|node_modules/|vendor/|components/ui/)"
    r"|/\W*(?:index|main|app|lib|mod|page|layout|route|utils?|types|config|settings|globals|readme"
    r"|__init__|conftest|package|tsconfig|models|views|urls|schema|routes|server)\.[^/]*$",
    re.IGNORECASE,
)


@dataclass(slots=True)
class Clues:
    remotes: list[str] = field(default_factory=list)
    """Origin's keys, the likeliest first."""
    moved_to: list[str] = field(default_factory=list)
    made: list[str] = field(default_factory=list)
    """Commits, each as its short hash and the first word of its subject."""
    seen: list[str] = field(default_factory=list)
    branches: list[str] = field(default_factory=list)
    worktrees: list[str] = field(default_factory=list)
    files: list[str] = field(default_factory=list)


def read_clues(db: sqlite3.Connection, session: str, folder: str) -> Clues:
    """From stored calls, so a session whose log is gone gives as much as any."""
    folder, clues = plain_path(folder), Clues()
    remotes: Counter[str] = Counter()
    for command, output in _git_run_in(db, session, folder):
        for address, weight in _origins(command, output):
            if key := remote_key(address):
                remotes[key] += weight
        clues.moved_to += filter(None, map(remote_key, _MOVED.findall(output)))
        if "On branch" in output:
            clues.branches += _BRANCH.findall(output)
        for branch, commit, word in _MADE.findall(output) if "] " in output else ():
            clues.branches.append(branch)
            clues.made.append(f"{commit} {word}")
        if " log" in command:
            clues.seen += map(" ".join, _SEEN.findall(output))
        if "worktree list" in command:
            clues.worktrees += map(plain_path, _WORKTREE.findall(output))
        if "worktree" in command and "fatal:" not in output:
            clues.worktrees += (_resolved(folder, path) for path in _ADDED.findall(command))
    clues.remotes = sorted(remotes, key=lambda key: (-remotes[key], key))
    clues.files = list(_files(db, session, folder))
    for found in (clues.made, clues.seen, clues.branches, clues.worktrees, clues.files):
        found[:] = sorted(set(found))[:_MOST]
    return clues


def _origins(command: str, output: str) -> Iterator[tuple[str, int]]:
    """Addresses with their weight: a pull request may be opened on another's repository."""
    found = _LISTED.findall(output) if "remote" in command else []
    if _ASKED.search(command):
        found += _ADDRESS.findall(output)[:1]
    named = _EXCHANGE.findall(command)
    if named and {*named} <= {"", "origin", "2"} and "--all" not in command:  # 2 is from 2>&1
        # A fetch goes on to the submodules.
        found += _EXCHANGED.findall(output.partition("Fetching submodule")[0])
    yield from ((address, 100) for address in found)
    if "gh pr create" in command or "glab mr create" in command:
        yield from ((address, 1) for address in _OPENED.findall(output))


def _git_run_in(db: sqlite3.Connection, session: str, folder: str) -> Iterator[tuple[str, str]]:
    """The commands that surely ran in this folder, with their output."""
    calls = db.execute(
        "SELECT subagent, folder, command, output FROM calls"
        " WHERE session = ? AND action = 'run' ORDER BY at, n",
        [session],
    )
    # Some shells stay where a `cd` left them, and their log does not say so.
    shells: dict[str, tuple[str, str]] = {}
    for shell, logged, command, output in calls:
        before, here = shells.get(shell, ("", ""))
        if logged != before:
            here = plain_path(logged) or folder
        moves = any(map(command.lower().__contains__, ("cd ", "cd\t", "pushd", "set-location")))
        places = set() if moves and _CD.match(command) else {here}
        for target in _CD.findall(command) if moves else ():
            places.add(here := _resolved(here, target))
        shells[shell] = ("" if "cwd was reset" in output else logged), here
        if "git" in command or "gh " in command or "glab " in command:
            if "-C" in command:
                places.update(_resolved(here, target) for target in _GIT_C.findall(command))
            if places == {folder} and not _is_elsewhere(command):
                yield command, output


def _is_elsewhere(command: str) -> bool:
    return any(map(command.__contains__, _WORDS_OF_ELSEWHERE)) and bool(_ELSEWHERE.search(command))


def _resolved(folder: str, typed: str) -> str:
    path = plain_path(typed.strip("\"'")).replace("\\", "/")
    whole = path.startswith(("/", "~", "$", "-")) or path[1:2] == ":"
    return posixpath.normpath(path if whole else f"{folder}/{path}")


def _files(db: sqlite3.Connection, session: str, folder: str) -> Iterator[str]:
    calls = db.execute(
        "SELECT DISTINCT folder, paths FROM calls"
        " WHERE session = ? AND action IN ('read', 'edit') AND outcome = 'ok' AND paths != ''",
        [session],
    )
    for logged, paths in calls:
        for given in paths.split("\n"):
            path = _resolved(plain_path(logged) or folder, given)
            inner = path[len(folder) + 1 :]
            if is_within(path, folder) and "." in inner and not _COMMON_FILE.search(inner):
                yield inner
