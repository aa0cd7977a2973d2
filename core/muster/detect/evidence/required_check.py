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
from muster.detect.evidence.checks.launchers import launched, operands
from muster.detect.evidence.checks.named_check import NamedCheck, named_checks
from muster.detect.evidence.checks.paths import (
    in_project,
    is_prose,
    is_worktree_of,
    moved_to,
)
from muster.detect.evidence.checks.purpose import CheckRole
from muster.detect.evidence.checks.reach import is_source
from muster.detect.evidence.checks.short_names import command_label, path_label
from muster.detect.evidence.checks.steps import End, Step
from muster.detect.evidence.checks.timeline import LOG_SHOWN_WITHIN
from muster.detect.evidence.checks.writes import CHECKED_OUT, UNNAMED
from muster.logs.turn import Action, Call, Outcome, Turn

_BRINGS_CODE_IN = {"pull", "merge", "rebase", "cherry-pick", "am"}
_OWN_COMMITS = r"-i$|--(interactive|autosquash|continue|abort)|HEAD|.*[~^]\d*$"
_INNER_CHECKOUT = r"(\.\w+/)?\.?worktrees/[^/]+(/|$)"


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
        folders = {call.folder for turn in turns for call in turn.calls}
        roots = {root, *(one for turn in turns for one in (turn.folder, turn.project))} - {""}
        self._roots = (*roots, *(f for f in folders if any(is_worktree_of(r, f) for r in roots)))
        self._placed: list[PlacedCall] = []
        self._ends: dict[str, int] = {}
        self._silent_briefs: set[int] = set()
        self._edits: dict[int, list[FileEdit]] = {}
        for turn in turns:
            heard = max((n for n, call in enumerate(turn.calls) if call.subagent), default=-1)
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
        if (tree := self._checkout(_folder_at(steps, places[-1], folder))) is None:
            return CheckStanding(CheckState.UNKNOWN)
        # What a line will do is judged without its result, in replay as in the hook.
        line = PlacedCall(number, call._replace(outcome=Outcome.OK, output=""), folder, self._roots)
        return _worst(
            self._with_its_line(check, line, places[-1], tree) for check in named_checks(required)
        )

    def after_turn(self, required: str, turn: Turn) -> CheckStanding:
        end = self._ends[turn.id]
        return _worst(self._standing(check, end, None) for check in named_checks(required))

    def checks_run(self) -> Iterator[str]:
        """Each run of a whole test suite, linter, type check or build, as one would type it."""
        for placed in self._placed:
            for step in steps_in(placed.call) or ():
                if spelling := NamedCheck(step).spelling:
                    yield spelling

    def _with_its_line(
        self, check: NamedCheck, line: PlacedCall, place: int, tree: str
    ) -> CheckStanding:
        steps = steps_in(line.call) or ()
        runs = [n for n in range(place) if check.is_run_by(steps[n])]
        since = runs[-1] if runs else -1
        edits = [edit for edit in events.edits_to_commit(line) if since < edit.at[1] < place]
        if edit := next(self._mattering(check, reversed(edits), tree, set()), None):
            return CheckStanding(CheckState.OUTDATED, f"{check.label} does not follow {_the(edit)}")
        if runs and _stops_the_line(steps, since, place, line.call):
            return CheckStanding(CheckState.MET)
        before = self._standing(check, line.number, tree)
        earlier = [edit for edit in events.edits_to_commit(line) if edit.at[1] < since]
        if runs and (before.state.unmet or any(self._mattering(check, earlier, tree, set()))):
            why = f"this line goes on even if {check.label} fails: join the two with && and no pipe"
            return CheckStanding(CheckState.NOT_AWAITED, why)
        if before.state.unmet and any(check.may_be_run_by(step, "") for step in steps[:place]):
            return CheckStanding(CheckState.UNKNOWN)
        return before

    def _standing(self, check: NamedCheck, end: int, tree: str | None) -> CheckStanding:
        """Backwards from there, to its last run with a known end."""
        edit: FileEdit | None = None
        unsure, removed = self._lossy, set[str]()
        for event in self._latest_first(check, end):
            if isinstance(event, FileEdit):
                edit = edit or next(self._mattering(check, [event], tree, removed), None)
            elif edit and event:
                failed = " failed, and" * (event.end is End.FAILED)
                why = f"{check.label}{failed} has not run since {_the(edit)}"
                return _unless(unsure, CheckState.OUTDATED, why)
            elif event and event.end is End.PASSED:
                return CheckStanding(CheckState.MET)
            elif event and event.end is End.FAILED:
                said = one_line(event.summary.line, 120) if event.summary.passed is False else ""
                why = f"{check.label} failed{': ' * bool(said)}{said}"
                return _unless(unsure, CheckState.FAILED, why)
            elif not edit:
                unsure = True
        if not edit:
            return CheckStanding(CheckState.UNKNOWN if unsure else CheckState.NOTHING_EDITED)
        return _unless(unsure, CheckState.NOT_RUN, f"{check.label} has not run since {_the(edit)}")

    def _latest_first(self, check: NamedCheck, end: int) -> Iterator[FileEdit | Check | None]:
        """Edits, and runs of the check. None is something that may have been a run."""
        for placed in reversed(self._placed[:end]):
            call, number = placed.call, placed.number
            if call.action is Action.READ or call.outcome is Outcome.DENIED:
                continue
            steps = steps_in(call)
            if steps is None or number in self._silent_briefs or check.may_be_tool(call):
                yield None
            if number not in self._edits:
                self._edits[number] = events.edits_to_commit(placed)
            found: list[tuple[Moment, FileEdit | Check | None]] = [
                (edit.at, edit) for edit in self._edits[number]
            ]
            for place, step in enumerate(steps or ()):
                if check.is_run_by(step):
                    later = [one.call for one in self._placed[number + 1 : end][:LOG_SHOWN_WITHIN]]
                    run = with_its_log(Check((number, place), check.role, call, steps or ()), later)
                    found += [(run.at, run)] if run.ran else []
                elif check.may_be_run_by(step, call.output):
                    found.append(((number, place), None))
            # A check that mends what it finds has seen its own edit.
            found.sort(key=lambda one: one[0])
            yield from (event for _, event in reversed(found))

    def _mattering(
        self, check: NamedCheck, edits: Iterable[FileEdit], tree: str | None, removed: set[str]
    ) -> Iterator[FileEdit]:
        """`removed` gathers deleted files: writing one and deleting it again changes nothing."""
        for edit in edits:
            inner = re.match(_INNER_CHECKOUT, edit.path)
            path = edit.path[inner.end() :] if inner else edit.path
            steps = steps_in(edit.call)
            command = steps[edit.at[1]].command if steps else None
            if path in UNNAMED:
                matters = path != CHECKED_OUT or _brings_code_in(command)
            elif tree is not None and (inner[0].rstrip("/") if inner else "") != tree:
                matters = False
            elif is_prose(path):
                matters = check.reads_prose
            elif command and command.program.lower() in ("rm", "remove-item"):
                removed.add(path)
                matters = is_source(path) and not self._was_written(edit)
            elif path in removed or (command and "." not in path and not is_source(path)):
                matters = False
            elif edit.call.cosmetic:
                matters = CheckRole.LINT in check.step.purpose.roles
            else:
                matters = check.could_see(path)
            if matters:
                yield edit._replace(path=path)

    def _was_written(self, removal: FileEdit) -> bool:
        name = removal.path.rpartition("/")[2]
        calls = [placed.call for placed in self._placed[: removal.at[0]]]
        return removal.call.command.count(name) > 1 or any(
            name in call.command or any(path.endswith(name) for path in call.paths)
            for call in calls
            if call.action is not Action.READ
        )

    def _checkout(self, folder: str) -> str | None:
        """A worktree inside the project, or empty for the project itself. None is elsewhere."""
        if (inside := in_project(".", folder, self._roots)) is None:
            return None
        inner = re.match(_INNER_CHECKOUT, inside)
        return inner[0].rstrip("/") if inner else ""


def _worst(standings: Iterable[CheckStanding]) -> CheckStanding:
    order = list(CheckState)
    unknown = CheckStanding(CheckState.UNKNOWN)
    return min(standings, key=lambda one: order.index(one.state), default=unknown)


def _unless(unsure: bool, state: CheckState, why: str) -> CheckStanding:
    return CheckStanding(CheckState.UNKNOWN) if unsure else CheckStanding(state, why)


def _the(edit: FileEdit) -> str:
    if edit.by:
        return f"{command_label(edit.by)} changed {edit.path}"
    return f"the edit of {path_label(edit.path)}"


def _brings_code_in(command: Command | None) -> bool:
    """Switching, stashing and squashing mostly end at code that was checked."""
    words = command.words if command else []
    rearranges = any(re.match(_OWN_COMMITS, word) for word in words)
    return not rearranges and not _BRINGS_CODE_IN.isdisjoint(operands(words, "-C -c")[:2])


def _folder_at(steps: tuple[Step, ...], place: int, folder: str) -> str:
    for step in steps[:place]:
        if len(words := step.command.words) == 2 and words[0] in ("cd", "pushd"):
            folder = moved_to(folder, words[1])
    words = steps[place].command.words
    return moved_to(folder, words[2]) if words[1:2] == ["-C"] and words[2:] else folder


def _stops_the_line(steps: tuple[Step, ...], run: int, place: int, call: Call) -> bool:
    """Whether the step at `place` runs only if the check passes."""
    if steps[run].piped or steps[run].command.then == "&":
        return "PIPESTATUS" in call.command
    joins = [step.command.then for step in steps[run:place] if not step.command.captured]
    if joins[:1] == ["||"]:
        return _exits(steps[run + 1 : place])
    branches = r"(?m)(^|[;&] *)(set -[a-z]*e|if[ (])"
    return {*joins} <= {"&&", "|"} or re.search(branches, call.command) is not None


def _exits(steps: tuple[Step, ...]) -> bool:
    return any(step.command.program in ("exit", "return") for step in steps)
