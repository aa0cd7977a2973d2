"""What one call holds: edits, checks, or something that cannot be read."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from muster.base.shells.splitting import Command, UnreadableCommand
from muster.detect.evidence.checks.check import Check, Moment
from muster.detect.evidence.checks.inner import inner_roles, runs_tasks
from muster.detect.evidence.checks.known_tools import may_serve
from muster.detect.evidence.checks.paths import (
    SOME_FILES,
    in_project,
    is_by_product,
    is_prose,
    moved_to,
)
from muster.detect.evidence.checks.purpose import STATIC, CheckRole
from muster.detect.evidence.checks.short_names import command_label
from muster.detect.evidence.checks.silence import is_shown
from muster.detect.evidence.checks.steps import End, Step, ending, steps_of
from muster.detect.evidence.checks.writes import CHECKED_OUT, REFORMATTED, UNNAMED
from muster.logs.turn import Action, Call, Outcome

# Tools other than a shell, whose results are not read, by a word in their name.
_OTHER_TOOLS = {
    CheckRole.TESTS: "(?<![a-z])(py|vi|unit|go|run)?test",
    CheckRole.COMMIT: "commit",
    CheckRole.PUSH: "push",
    CheckRole.DEPLOY: "deploy|vercel|netlify|railway",
    CheckRole.CI: "workflow|pipeline|check_?runs|pull_?request",
    CheckRole.TYPES: "diagnostics|get_?errors",
    CheckRole.LINT: "lint|diagnostics|get_?errors",
    CheckRole.RUN: "browser|playwright|chrome|puppeteer|execute",
}
# Most commands only look at something, and splitting one costs far more than this.
_LOOKS = (
    *("ls ", "cat ", "rg ", "grep ", "head ", "tail ", "wc "),
    *("git status", "git diff", "git log", "git show"),
)
_MORE_FOLLOWS = ";&|>\n(`"
_NOTHING_REWRITTEN = r"(?i)already up.to.date|no local changes to save|already on '|is up to date\."
_MENDED = r"\b[1-9]\d* (fixed|(offenses? )?corrected)"
"""A linter's fixes can change what code does. A formatter's cannot."""


class PlacedCall(NamedTuple):
    """A call in its place in the session."""

    number: int
    call: Call
    folder: str
    roots: tuple[str, ...]
    """The folders that count as the project."""


class FileEdit(NamedTuple):
    at: Moment
    path: str
    call: Call
    by: Command | None = None
    """The command, when it does not name the files that it changes."""


class Unread(NamedTuple):
    """A call that may have been a check, though nothing can be read from it."""

    at: Moment
    call: Call
    why: str


def edits_to_commit(entry: PlacedCall) -> list[FileEdit]:
    return [edit for edit in _edits(entry) if edit.path != CHECKED_OUT]


def code_edits(entry: PlacedCall) -> list[FileEdit]:
    return [edit for edit in _edits(entry) if not is_prose(edit.path)]


def documents(entry: PlacedCall) -> list[FileEdit]:
    """Prose that was written anywhere, but for the agent's notes to itself."""
    call = entry.call
    if call.outcome is not Outcome.OK:
        return []
    written = [path for step in steps_in(call) or () for path in step.writes]
    paths = call.paths if call.action is Action.EDIT else written
    prose = [path for path in paths if path.endswith(".md") and "/memory/" not in path]
    return [FileEdit((entry.number, 0), path, call) for path in prose]


def _edits(entry: PlacedCall) -> Iterator[FileEdit]:
    call, folder = entry.call, entry.folder
    if call.action is Action.EDIT and call.outcome is not Outcome.FAILED:
        for given in call.paths or [SOME_FILES]:
            if path := in_project(given, folder, entry.roots):
                yield FileEdit((entry.number, 0), path, call)
    steps = steps_in(call) or ()
    for number, step in enumerate(steps):
        words = step.command.words
        if len(words) == 2 and words[0] == "cd":
            folder = moved_to(folder, words[1])
        if not step.writes or not _took_effect(call, steps, number):
            continue
        for given in step.writes:
            path = in_project(given, folder, entry.roots)
            if path and given in UNNAMED:
                yield FileEdit((entry.number, number), given, call, by=step.command)
            elif path and not is_by_product(path):
                yield FileEdit((entry.number, number), path, call)


def _took_effect(call: Call, steps: tuple[Step, ...], number: int) -> bool:
    step = steps[number]
    if step.writes == (CHECKED_OUT,) and re.search(_NOTHING_REWRITTEN, call.output):
        return False
    if step.writes == (REFORMATTED,) and not re.search(_MENDED, call.output):
        return False
    if step.writes == (CHECKED_OUT,) and "stash" in step.command.words[:4]:
        return _ran_on_the_stash(steps, number)
    if call.outcome is not Outcome.FAILED:
        return True
    end = ending(call, steps, number)
    if end is End.FAILED:
        return bool(step.purpose.roles)  # a fixer that leaves problems exits 1 and has written
    return end is not End.NOT_RUN


def _ran_on_the_stash(steps: tuple[Step, ...], number: int) -> bool:
    """Putting work aside and back changes nothing, except for a check made in between."""
    comes_back = not {"pop", "apply"}.isdisjoint(steps[number].command.words)
    aside = [n for n, step in enumerate(steps[:number]) if "stash" in step.command.words[:4]]
    between = steps[aside[-1] : number] if aside and comes_back else ()
    return any(step.purpose.roles & STATIC for step in between)


def checks(roles: tuple[CheckRole, ...], entry: PlacedCall) -> list[Check]:
    """In order. Where one step has several of the roles, the first role comes last."""
    call = entry.call
    if not call.command or not (may_serve(roles, call.command) or _git_spoke(roles, call.output)):
        return []
    steps = steps_in(call) or ()
    runner, inner = inner_roles(steps, call.output)
    return [
        Check((entry.number, number), role, call, steps)
        for number, step in enumerate(steps)
        for role in reversed(roles)
        if role in step.purpose.roles or (number == runner and role in inner)
    ]


def _git_spoke(roles: tuple[CheckRole, ...], output: str) -> bool:
    return (CheckRole.PUSH in roles and " -> " in output) or (
        CheckRole.COMMIT in roles and " changed, " in output
    )


def unread(roles: tuple[CheckRole, ...], entry: PlacedCall) -> list[Unread]:
    call = entry.call
    if call.action is Action.DELEGATE:
        why = "a subagent's log is missing"
    elif call.action is Action.OTHER and not _roles_of_tool(call.tool).isdisjoint(roles):
        why = f"{call.tool} may have checked it"
    elif (steps := steps_in(call)) is None:
        why = "a command could not be read"
    elif any(_may_check_remotely(step.command, roles) for step in steps):
        why = "a command run over ssh may have checked it"
    elif hidden := [step for step in steps if _may_check_unseen(step, call, roles)]:
        why = f"{command_label(hidden[-1].command)} may have checked it, out of sight"
    else:
        return []
    return [Unread((entry.number, 0), call, why)]


def _may_check_unseen(step: Step, call: Call, roles: tuple[CheckRole, ...]) -> bool:
    """A task or a hook runs what it likes, and the log has only part of what it printed."""
    does = step.purpose.roles
    if not STATIC.issuperset(roles) or not does.isdisjoint(roles):
        return False
    if does & {CheckRole.COMMIT, CheckRole.PUSH}:
        return not is_shown(call)
    whole_suite = does == {CheckRole.TESTS} and not step.purpose.partial
    catch_all = whole_suite or does >= {CheckRole.LINT, CheckRole.TYPES}
    return runs_tasks(step) and catch_all and (step.piped or bool(step.logs) or not is_shown(call))


def _may_check_remotely(command: Command, roles: tuple[CheckRole, ...]) -> bool:
    """Nothing shows which code the other machine has."""
    if command.program != "ssh":
        return False
    return not _roles_of_tool(command.words[-1]).isdisjoint(roles)


@lru_cache(maxsize=256)
def _roles_of_tool(tool: str) -> set[CheckRole]:
    return {role for role, words in _OTHER_TOOLS.items() if re.search(words, tool.lower())}


def steps_in(call: Call) -> tuple[Step, ...] | None:
    """None for a command that no shell would accept."""
    return _steps(call.command, call.shell) if call.command else ()


@lru_cache(maxsize=2048)
def _steps(line: str, shell: str) -> tuple[Step, ...] | None:
    if line.startswith(_LOOKS) and not any(map(line.__contains__, _MORE_FOLLOWS)):
        return ()
    try:
        return steps_of(line, shell)
    except UnreadableCommand:
        return None
