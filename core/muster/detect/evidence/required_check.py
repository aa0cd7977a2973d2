"""Whether a check that the person named has passed since the last edit that could matter to it.

A claim is called stale only on proof. This is the person's own wish, so any such edit counts.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from enum import StrEnum
from typing import NamedTuple

from muster.base.shells.splitting import Command
from muster.base.text import one_line
from muster.detect.evidence.checks import events
from muster.detect.evidence.checks.check import Check, Moment
from muster.detect.evidence.checks.events import FileEdit, PlacedCall, steps_in
from muster.detect.evidence.checks.later_output import with_its_log
from muster.detect.evidence.checks.launchers import launched, program_of
from muster.detect.evidence.checks.named_check import NamedCheck, named_checks
from muster.detect.evidence.checks.paths import in_project, is_prose
from muster.detect.evidence.checks.purpose import CheckRole
from muster.detect.evidence.checks.reach import is_source
from muster.detect.evidence.checks.same_line import folder_at, runs_elsewhere, stops_the_line
from muster.detect.evidence.checks.short_names import command_label, path_label
from muster.detect.evidence.checks.silence import is_shown
from muster.detect.evidence.checks.steps import End, Step
from muster.detect.evidence.checks.timeline import LOG_SHOWN_WITHIN, last_by_a_subagent
from muster.detect.evidence.checks.writes import CHECKED_OUT, UNNAMED, brings_code_in, git_verb
from muster.logs.turn import Action, Call, Outcome, Turn

_INTERPRETERS = {"python", "node", "ruby"}
_MAY_WRITE_ANYWHERE = {*_INTERPRETERS, "rm", "mv", "cp", "tee", "unzip"}
_INNER_CHECKOUT = r"(\.\w+/)?\.?worktrees/[^/]+(/|$)"


Roots = tuple[str, ...]


class CheckState(StrEnum):
    """Worst first. Each unmet value goes on from the check's name."""

    FAILED = "had failed"
    NOT_RUN = "had not run"
    OUTDATED = "had not run since an edit"
    NOT_AWAITED = "could fail without stopping it"
    UNKNOWN = "unknown"
    NOTHING_EDITED = "nothing edited"
    MET = "met"

    @property
    def unmet(self) -> bool:
        return self not in (self.UNKNOWN, self.NOTHING_EDITED, self.MET)


class CheckStanding(NamedTuple):
    state: CheckState
    why: str = ""
    """The evidence for an unmet check, as a sentence without its full stop."""


class Work:
    """A conversation's calls, to be asked about any point in it."""

    def __init__(self, turns: Sequence[Turn], root: str = "") -> None:
        self._lossy = any(turn.lossy for turn in turns)
        roots = {root, *(one for turn in turns for one in (turn.folder, turn.project))} - {""}
        self._roots = tuple(sorted(filter(_is_a_folder, roots)))
        self._placed: list[PlacedCall] = []
        self._ends: dict[str, int] = {}
        self._silent_briefs: set[int] = set()
        """Briefs to subagents whose own calls are not in the log."""
        self._edits: dict[tuple[int, Roots], list[FileEdit]] = {}
        for turn in turns:
            heard = last_by_a_subagent(turn.calls)
            for place, call in enumerate(turn.calls):
                if call.action is Action.DELEGATE and place > heard:
                    self._silent_briefs.add(len(self._placed))
                folder = call.folder or turn.folder
                self._placed.append(PlacedCall(len(self._placed), call, folder, self._roots))
            self._ends[turn.id] = len(self._placed)
        self._numbers = {placed.call.id: placed.number for placed in self._placed}

    def before_command(self, required: str, call: Call, command: Command) -> CheckStanding:
        """As the call reaches that command of its line. It need not be in the log yet."""
        number = self._numbers.get(call.id, len(self._placed))
        folder = self._placed[number].folder if call.id in self._numbers else call.folder
        steps, words = steps_in(call) or (), launched(command).words
        places = [n for n, step in enumerate(steps) if step.command.words == words]
        if not places:
            return CheckStanding(CheckState.UNKNOWN)
        if not (tree := self._checkout(folder_at(steps, places[-1], folder))):
            return CheckStanding(CheckState.UNKNOWN)
        # What a line will do is judged without its result, in replay as in the hook.
        line = PlacedCall(number, call._replace(outcome=Outcome.OK, output=""), folder, tree)
        return _worst(
            self._with_its_line(check, line, places[-1]) for check in named_checks(required)
        )

    def after_turn(self, required: str, turn: Turn) -> CheckStanding:
        end = self._ends[turn.id]
        last = self._placed[end - 1].folder if end else turn.folder
        roots = self._checkout(last) or self._roots
        return _worst(self._standing(check, end, roots) for check in named_checks(required))

    def _with_its_line(self, check: NamedCheck, line: PlacedCall, place: int) -> CheckStanding:
        steps = steps_in(line.call) or ()
        runs = [n for n in range(place) if check.is_run_by(steps[n])]
        since = runs[-1] if runs else -1
        edits = [edit for edit in events.edits_to_commit(line) if since < edit.at[1] < place]
        if edit := next(self._mattering(check, reversed(edits), set()), None):
            return CheckStanding(CheckState.OUTDATED, f"{check.label} does not follow {_the(edit)}")
        if runs and stops_the_line(steps, since, place, line.call):
            return CheckStanding(CheckState.MET)
        before = self._standing(check, line.number, line.roots)
        earlier = [edit for edit in events.edits_to_commit(line) if edit.at[1] < since]
        if runs and (before.state.unmet or any(self._mattering(check, earlier, set()))):
            why = f"this line goes on even if {check.label} fails: join the two with && and no pipe"
            return CheckStanding(CheckState.NOT_AWAITED, why)
        if before.state.unmet and any(check.may_be_run_by(step, "") for step in steps[:place]):
            return CheckStanding(CheckState.UNKNOWN)
        return before

    def _standing(self, check: NamedCheck, end: int, roots: Roots) -> CheckStanding:
        """Backwards from there, to its last run with a known end."""
        edit: FileEdit | None = None
        merged: FileEdit | None = None  # it outdates a pass, but calls for no first run
        unsure, removed = self._lossy, set[str]()
        for event in self._latest_first(check, end, roots):
            if isinstance(event, FileEdit) and event.path == CHECKED_OUT:
                merged = _merged_since(event, merged)
            elif isinstance(event, FileEdit):
                edit = edit or next(self._mattering(check, [event], removed), None)
            elif event and (edit := edit or merged):
                failed = " failed, and" * (event.end is End.FAILED)
                why = f"{check.label}{failed} has not run since {_the(edit)}"
                return _unless(unsure, CheckState.OUTDATED, why)
            elif event and event.end is End.PASSED:
                return CheckStanding(CheckState.MET)
            elif event and event.end is End.FAILED and not event.summary.empty:
                said = one_line(event.summary.line, 120) if event.summary.passed is False else ""
                why = f"{check.label} failed{': ' * bool(said)}{said}"
                return _unless(unsure, CheckState.FAILED, why)
            elif not edit:
                unsure = True
        if not edit:
            return CheckStanding(CheckState.UNKNOWN if unsure else CheckState.NOTHING_EDITED)
        return _unless(unsure, CheckState.NOT_RUN, f"{check.label} has not run since {_the(edit)}")

    def _latest_first(
        self, check: NamedCheck, end: int, roots: Roots
    ) -> Iterator[FileEdit | Check | None]:
        """Edits, and runs of the check. None is something that may have been a run."""
        for placed in reversed(self._placed[:end]):
            call, number = placed.call, placed.number
            if call.action is Action.READ or call.outcome is Outcome.DENIED:
                continue
            steps = check.steps_in(call)
            if steps is None or number in self._silent_briefs or check.may_be_tool(call):
                yield None
            if (key := (number, roots)) not in self._edits:
                here = placed._replace(roots=roots)
                by_git = [edit for edit in events.code_edits(here) if edit.path == CHECKED_OUT]
                self._edits[key] = events.edits_to_commit(here) + by_git
            found: list[tuple[Moment, FileEdit | Check | None]] = [
                (edit.at, edit) for edit in self._edits[key]
            ]
            for place, step in enumerate(steps or ()):
                if check.is_run_by(step):
                    later = [one.call for one in self._placed[number + 1 : end][:LOG_SHOWN_WITHIN]]
                    run = with_its_log(check.run((number, place), call, steps or ()), later)
                    if run.ran and not runs_elsewhere(run.steps, place, roots):
                        found.append((run.at, run))
                elif check.may_be_run_by(step, call.output) or _has_unseen_hooks(step, call):
                    found.append(((number, place), None))
            # A check that mends what it finds has seen its own edit.
            found.sort(key=lambda one: one[0])
            yield from (event for _, event in reversed(found))

    def _mattering(
        self, check: NamedCheck, edits: Iterable[FileEdit], removed: set[str]
    ) -> Iterator[FileEdit]:
        """`removed` gathers deleted files: writing one and deleting it again changes nothing."""
        for edit in edits:
            path, steps = edit.path, steps_in(edit.call)
            command = steps[edit.at[1]].command if steps else None
            if path in UNNAMED:
                matters = _rewrites(command)
            elif re.match(_INNER_CHECKOUT, path):
                matters = False
            elif is_prose(path):
                matters = check.reads_prose
            elif command and command.program.lower() in ("rm", "remove-item"):
                removed.add(path)
                matters = is_source(path) and not self._was_written(edit)
            elif path in removed or (command and "." not in path and not path.endswith("file")):
                matters = False  # a shell's output with no ending is mostly a binary
            elif edit.call.cosmetic:
                matters = CheckRole.LINT in check.step.purpose.roles
            else:
                matters = check.could_see(path)
            if matters:
                yield edit

    def _was_written(self, removal: FileEdit) -> bool:
        name = removal.path.rpartition("/")[2]
        calls = [placed.call for placed in self._placed[: removal.at[0]]]
        return removal.call.command.count(name) > 1 or any(
            name in call.command or any(path.endswith(name) for path in call.paths)
            for call in calls
            if call.action is not Action.READ
        )

    def _checkout(self, folder: str) -> Roots:
        """The one that holds this folder: each worktree has its own edits. Empty elsewhere."""
        for root in sorted(self._roots, key=len):
            if (inside := in_project(".", folder, (root,))) is not None:
                inner = re.match(_INNER_CHECKOUT, inside)
                return (f"{root}/{inner[0]}" if inner else root,)
        return ()


def _worst(standings: Iterable[CheckStanding]) -> CheckStanding:
    order = list(CheckState)
    unknown = CheckStanding(CheckState.UNKNOWN)
    return min(standings, key=lambda one: order.index(one.state), default=unknown)


def _is_a_folder(project: str) -> bool:
    return re.match(r"[/\\]|\w:[/\\]", project) is not None


def _unless(unsure: bool, state: CheckState, why: str) -> CheckStanding:
    return CheckStanding(CheckState.UNKNOWN) if unsure else CheckStanding(state, why)


def _the(edit: FileEdit) -> str:
    if edit.by:
        return f"{command_label(edit.by)} changed {edit.path}"
    steps = steps_in(edit.call)
    if steps and program_of(steps[edit.at[1]].command) in _INTERPRETERS:
        return "a script changed files"  # a path that it quotes may be only data
    return f"the edit of {path_label(edit.path)}"


def _merged_since(edit: FileEdit, later: FileEdit | None) -> FileEdit | None:
    """What was merged into another branch is other work."""
    if edit.by and git_verb(edit.by) in ("checkout", "switch"):
        return None
    return edit if edit.by and brings_code_in(edit.by) else later


def _rewrites(command: Command | None) -> bool:
    """A script, a copy or a removal that names no file may be about any folder."""
    return command is None or program_of(command) not in _MAY_WRITE_ANYWHERE


def _has_unseen_hooks(step: Step, call: Call) -> bool:
    """A commit's or a push's hook may run the check, where the log lacks what that printed."""
    hooked = step.purpose.tool == "git" and "--no-verify" not in step.command.words
    return hooked and (step.piped or call.cut or not is_shown(call))
