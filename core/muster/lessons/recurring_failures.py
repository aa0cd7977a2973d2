"""Errors that come back in session after session of one project."""

import posixpath
import sqlite3
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime

from muster.base.home import Home
from muster.base.ids import text_id
from muster.base.text import count, one_line
from muster.detect.failed_calls import error_kinds as kinds
from muster.detect.failed_calls.stored_failures import FailedCall, failed_calls
from muster.detect.findings import findings_db
from muster.history import store
from muster.ledger.reading import Sighting
from muster.lessons.failure_rates import FailureRate, SessionStarts

SESSIONS_NEEDED = 3
_SHAPE = "failure:"
_BY_CHANCE = (kinds.OTHER, kinds.REFUSED, kinds.MISSING_PATH, kinds.TOO_LARGE, kinds.TIMED_OUT)
_PROJECT_RUNNERS = ("+run", "+exec", "+npx", "+bunx", "venv/")


@dataclass(frozen=True, slots=True, eq=False)
class RecurringFailure:
    """One error in one project."""

    calls: tuple[FailedCall, ...]
    """Oldest first."""
    example: FailedCall
    fix: str
    """The command or path that worked after the example, if sessions agree on it."""
    starts: SessionStarts
    former_projects: tuple[str, ...] = ()

    @property
    def id(self) -> str:
        return text_id(f"{self.project} {self.example.key}")

    @property
    def ids(self) -> set[str]:
        """With those of before its sessions were regrouped, and those of format 1."""
        projects = (self.project, *self.former_projects)
        return {text_id(f"{project} {key}") for project in projects for key in self._keys}

    @property
    def shapes(self) -> set[str]:
        """What a clause that came of it has stored."""
        return set(map(_shape, self._keys))

    @property
    def _keys(self) -> set[str]:
        return {self.example.key, *_repeated_recoveries(self.calls)}

    @property
    def project(self) -> str:
        return self.example.project

    @property
    def kind(self) -> kinds.ErrorKind:
        return kinds.ERROR_KINDS[self.example.kind]

    @property
    def title(self) -> str:
        one = self.example
        title = self.kind.title.format(subject=one.subject, program=one.program)
        return f"{title}, mostly in {folder}/" if (folder := self._usual_folder) else title

    @property
    def _usual_folder(self) -> str:
        if self.kind not in (kinds.TOO_LARGE, kinds.IGNORED_PATH):
            return ""
        folder_of = posixpath.dirname if self.kind is kinds.TOO_LARGE else str
        folders = _in_sessions((folder_of(one.subject), one.session) for one in self.calls)
        folder, sessions = folders.most_common(1)[0]
        return folder if sessions > max(len(self.sessions) / 2, 1) else ""

    @property
    def sessions(self) -> set[str]:
        return {one.session for one in self.calls}

    @property
    def rate(self) -> FailureRate:
        return self.starts.rate(self.sessions)

    @property
    def began(self) -> datetime:
        return datetime.fromisoformat(self.calls[0].at)

    @property
    def last(self) -> datetime:
        return datetime.fromisoformat(self.calls[-1].at)

    @property
    def trend(self) -> str:
        return self.starts.trend(self.sessions)

    @property
    def is_live(self) -> bool:
        """Seen often enough, and lately enough, to be asked about."""
        return len(self.sessions) >= SESSIONS_NEEDED and self.trend != "stopped"

    @property
    def is_own_hook(self) -> bool:
        """A hook that the person set up refused the call, which is what it is there for."""
        return self.kind is kinds.REFUSED and "PreToolUse" in self.example.error

    @property
    def of_the_machine(self) -> bool:
        """Its lesson then belongs in every project. A project's own runner may have the program."""
        if self.fix and any(runner in self.example.change for runner in _PROJECT_RUNNERS):
            return False
        if self.kind is kinds.UNKNOWN_OPTION:
            return self.example.program.partition(" ")[0] in kinds.SYSTEM_PROGRAMS
        return self.kind.machine or (
            self.kind is kinds.MISSING_MODULE and self.example.program.startswith("python")
        )

    @property
    def sightings(self) -> tuple[Sighting, ...]:
        """One for each session, the latest first."""
        latest = {one.session: one.turn for one in self.calls}
        shape = _shape(self.example.key)
        return tuple(Sighting(session, turn, shape) for session, turn in reversed(latest.items()))

    def is_source_of(self, sighting: Sighting) -> bool:
        """Of a clause or a proposal. One from a machine's fault serves every project."""
        ours = is_of_a_failure(sighting) and sighting.shape in self.shapes
        return ours and (self.of_the_machine or sighting.session in self.sessions)

    @property
    def facts(self) -> tuple[str, ...]:
        said = {"Failed": self.example.step, "With": self.example.error, "Worked": self.fix}
        return tuple(f"{name}: {one_line(text)}" for name, text in said.items() if text)

    @property
    def extent(self) -> str:
        return f"{self.rate}, {count(len(self.calls), 'failed call')}"


def recurring_failures(home: Home, project: str = "") -> list[RecurringFailure]:
    """In the most sessions first. No project means all of them."""
    return [one for one in all_failures(home, project, fewest=2) if _is_no_chance(one)]


def all_failures(home: Home, project: str = "", fewest: int = 1) -> list[RecurringFailure]:
    """Each error seen in at least that many sessions."""
    if not home.history_db.exists():
        return []
    found = []
    with findings_db(home) as db:
        for name, calls in _by_project(failed_calls(db, project)).items():
            groups = [x for x in _grouped(calls) if len({one.session for one in x}) >= fewest]
            if groups:
                starts = SessionStarts.of(db, name)
                former = tuple(store.project_keys(db, name)[1:])
                found += [RecurringFailure(x, *_example(x), starts, former) for x in groups]
    return sorted(found, key=lambda one: (-len(one.sessions), -len(one.calls), one.id))


def with_shapes(
    db: sqlite3.Connection, project: str, shapes: Collection[str]
) -> Iterator[tuple[str, str, str, str]]:
    """The turn, session, time and title of each failure that has one of these shapes."""
    if not any(shape.startswith(_SHAPE) for shape in shapes):
        return
    for one in {(one.turn, one.key): one for one in failed_calls(db, project)}.values():
        if any(_shape(key) in shapes for key in (one.key, one.recovery)):
            yield one.turn, one.session, one.at, f"{one_line(one.step, 50)}: {one.error}"


def is_of_a_failure(sighting: Sighting) -> bool:
    return sighting.shape.startswith(_SHAPE)


def _is_no_chance(failure: RecurringFailure) -> bool:
    """Twice is enough if it was mended alike, or for an exact kind of error in a short history."""
    rate = failure.rate
    exact = failure.kind not in _BY_CHANCE and rate.failed * 10 >= rate.sessions
    mended_alike = bool(failure.fix or _repeated_recoveries(failure.calls))
    return rate.failed >= SESSIONS_NEEDED or exact or mended_alike


def _repeated_recoveries(calls: Iterable[FailedCall]) -> list[str]:
    seen = _in_sessions((one.recovery, one.session) for one in calls if one.recovery)
    return [recovery for recovery, sessions in seen.items() if sessions > 1]


def _shape(key: str) -> str:
    """A key is log text, so a clause stores its digest."""
    return _SHAPE + text_id(key)


def _by_project(calls: Iterable[FailedCall]) -> dict[str, list[FailedCall]]:
    projects = defaultdict(list)
    for one in calls:
        projects[one.project].append(one)
    return projects


def _grouped(calls: Sequence[FailedCall]) -> list[tuple[FailedCall, ...]]:
    """By key. A file that is missing because its folder is goes with the folder."""
    paths = [one for one in calls if one.kind == kinds.MISSING_PATH.name]
    missing = _in_sessions((one.subject, one.session) for one in paths)
    keys = {one.subject: one.key for one in paths}
    groups = defaultdict(list)
    for one in calls:
        key, folder = one.key, one.subject if one.kind == kinds.MISSING_PATH.name else ""
        while folder := folder.rpartition("/")[0]:
            key = keys[folder] if missing[folder] > 1 else key
        groups[key].append(one)
    return list(map(tuple, groups.values()))


def _example(calls: Sequence[FailedCall]) -> tuple[FailedCall, str]:
    """The call to show, and its fix. Each session votes once for each word that was changed."""
    key = min((one.key for one in calls), key=len)
    own = [one for one in calls if one.key == key]
    votes = _in_sessions((word, one.session) for one in own for word in _telling(one.change))
    needed = max(2, len({one.session for one in own}) / 4)

    def support(one: FailedCall) -> int:
        return max((votes[word] for word in _telling(one.change)), default=0)

    if agreed := [one for one in own if support(one) >= needed]:
        best = min(reversed(agreed), key=lambda x: (-support(x), len(x.change), len(x.worked)))
        return best, best.worked
    # Of the latest, a short one reads best.
    return min(reversed(own[-5:]), key=lambda one: len(one.step) > 70), ""


def _telling(change: str) -> list[str]:
    """What was added, or if nothing was, what was dropped."""
    words = change.split()
    return [word for word in words if word.startswith("+")] or words


def _in_sessions(pairs: Iterable[tuple[str, str]]) -> Counter[str]:
    return Counter(name for name, _ in dict.fromkeys(pairs))
