"""A session's checks and edits, read backwards from a claim and only as far as it needs."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice
from typing import Generic, TypeVar

from muster.detect.evidence.checks import events
from muster.detect.evidence.checks.check import Check, Moment
from muster.detect.evidence.checks.events import FileEdit, PlacedCall, Unread
from muster.detect.evidence.checks.later_output import with_its_log
from muster.detect.evidence.checks.paths import is_worktree_of
from muster.detect.evidence.checks.purpose import CheckRole
from muster.detect.evidence.checks.silence import is_shown
from muster.logs.turn import Action, Call, Outcome, Turn

LOOK_BACK = 50
"""Checks, or edits, that are considered for a claim, so that a long session stays linear."""
LOG_SHOWN_WITHIN = 50
"""Calls after a check in which the file that took its output is looked for."""
RECENT_TURNS = 4
"""Turns, this one included, that are taken to be about the same piece of work."""
START: Moment = (-1, 0)

_Event = TypeVar("_Event")


class _Trail(Generic[_Event]):
    """One sort of event in a growing list of calls. No call is read twice, or walked past twice."""

    def __init__(
        self, entries: list[PlacedCall], read: Callable[[PlacedCall], list[_Event]]
    ) -> None:
        self._entries, self._read = entries, read
        self._found: dict[int, list[_Event]] = {}
        self._nothing_back_to: dict[int, int] = {}

    def latest_first(self, first_call: int = 0) -> Iterator[_Event]:
        number, first_call = len(self._entries), max(first_call, 0)
        while (number := self._previous(number - 1, first_call)) >= first_call:
            yield from reversed(self._found[number])

    def _previous(self, start: int, first_call: int) -> int:
        """The latest call that holds an event, from `start` back; failing that, one too early."""
        number = start
        while number >= first_call and number not in self._found:
            if number in self._nothing_back_to:
                number = self._nothing_back_to[number]
            elif found := self._read(self._entries[number]):
                self._found[number] = found
            else:
                number -= 1
        if number < start:
            self._nothing_back_to[start] = number
        return number


class Timeline:
    """The session up to the end of the turn added last."""

    def __init__(self) -> None:
        self.turn_calls: tuple[Call, ...] = ()
        self.prose = ""
        self._turn_began = 0
        self._starts: list[int] = []
        self._roots: tuple[str, ...] = ()
        self._entries: list[PlacedCall] = []
        self._edits = _Trail(self._entries, events.edits_to_commit)
        self._code_edits = _Trail(self._entries, events.code_edits)
        self._checks: dict[tuple[CheckRole, ...], _Trail[Check]] = {}
        self._unread: dict[tuple[CheckRole, ...], _Trail[Unread]] = {}

    def add(self, turn: Turn) -> None:
        self._turn_began, self.turn_calls = len(self._entries), turn.calls
        self.prose = turn.prose
        self._starts = [*self._starts, self._turn_began][-RECENT_TURNS:]
        calls = _telling(turn.calls)
        roots = [*self._roots, turn.folder, turn.project, *_worktrees(turn.folder, calls)]
        self._roots = tuple(dict.fromkeys(roots))
        self._entries += [
            PlacedCall(number, call, call.folder or turn.folder, self._roots)
            for number, call in enumerate(calls, start=self._turn_began)
        ]

    def in_turn(self, event: Check | FileEdit) -> bool:
        return event.at[0] >= self._turn_began

    def is_recent(self, event: Check | FileEdit) -> bool:
        return event.at[0] >= self._starts[0]

    def label_of(self, check: Check) -> str:
        return check.label if self.in_turn(check) else f"an earlier turn's {check.label}"

    def last_edit(self, since: Moment = START) -> FileEdit | None:
        """The latest that would need committing, prose included."""
        return _after(since, next(self._edits.latest_first(since[0]), None))

    def last_code_edit(self, since: Moment = START) -> FileEdit | None:
        return _after(since, next(self._code_edits.latest_first(since[0]), None))

    def last_edited(self, since: Moment = START) -> Moment:
        """When code was last edited, or `since` if it has not been since then."""
        return edit.at if (edit := self.last_code_edit(since)) else since

    def edits(self, since: Moment) -> Iterator[FileEdit]:
        """Latest first, prose included."""
        return _back_to(since, self._edits)

    def code_edits(self, since: Moment) -> Iterator[FileEdit]:
        return _back_to(since, self._code_edits)

    def calls_after(self, moment: Moment) -> list[Call]:
        """The next few."""
        later = self._entries[moment[0] + 1 : moment[0] + 1 + LOG_SHOWN_WITHIN]
        return [entry.call for entry in later]

    def last_document(self) -> FileEdit | None:
        """The latest prose file that this turn wrote outside the project: a plan, say."""
        entries = reversed(self._entries[self._turn_began :])
        return next((edit for entry in entries for edit in events.documents(entry)), None)

    def last_unread(self, *roles: CheckRole, since: Moment) -> Unread | None:
        if roles not in self._unread:
            self._unread[roles] = _Trail(self._entries, partial(events.unread, roles))
        return next(self._unread[roles].latest_first(since[0] + 1), None)

    def checks(self, *roles: CheckRole, since: Moment = START) -> Iterator[Check]:
        """Latest first."""
        if roles not in self._checks:
            self._checks[roles] = _Trail(self._entries, partial(events.checks, roles))
        for check in islice(self._checks[roles].latest_first(since[0]), LOOK_BACK):
            if check.at >= since and not self._is_an_empty_package(check):
                yield self._with_its_log(check)

    @property
    def turn_began(self) -> Moment:
        """Just before the turn's first step."""
        return self._turn_began, -1

    @property
    def last_turn_began(self) -> Moment:
        """Just before the first step of the turn before this one."""
        return self._starts[-2:][0], -1

    def _is_an_empty_package(self, check: Check) -> bool:
        """A Go package without tests does not cancel the run before it."""
        if check.role is not CheckRole.TESTS or "[no test files]" not in check.call.output:
            return False
        since = max(self._turn_began, check.at[0] - LOG_SHOWN_WITHIN)
        before = self._entries[since : check.at[0]]
        return check.summary.empty and any("ok  \t" in entry.call.output for entry in before)

    def _with_its_log(self, check: Check) -> Check:
        if not check.step.logs and is_shown(check.call):
            return check
        return with_its_log(check, self.calls_after(check.at))


def _back_to(since: Moment, trail: _Trail[FileEdit]) -> Iterator[FileEdit]:
    edits = islice(trail.latest_first(since[0]), LOOK_BACK)
    return (edit for edit in edits if edit.at > since)


def _after(since: Moment, edit: FileEdit | None) -> FileEdit | None:
    return edit if edit and edit.at > since else None


def _worktrees(root: str, calls: list[Call]) -> set[str]:
    """Second checkouts that the agent ran commands in: edits there are the project's too."""
    folders = {call.folder for call in calls}
    for call in calls:
        if call.command.startswith("cd "):
            folders.add(call.command[3:].partition(" ")[0].strip("\"';"))
    return {folder for folder in folders if is_worktree_of(root, folder)}


def last_by_a_subagent(calls: tuple[Call, ...]) -> int:
    return max((n for n, call in enumerate(calls) if call.subagent), default=-1)


def _telling(calls: tuple[Call, ...]) -> list[Call]:
    """Without reads, calls that never ran, and briefs to subagents whose own calls follow."""
    heard = last_by_a_subagent(calls)
    return [
        call
        for number, call in enumerate(calls)
        if call.action is not Action.READ
        and call.outcome is not Outcome.DENIED
        and (call.action is not Action.DELEGATE or number > heard)
    ]
