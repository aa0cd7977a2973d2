"""Commands that fail and are mended the same way in session after session."""

import sqlite3
from collections.abc import Collection, Iterator
from dataclasses import dataclass

from muster.base.home import Home
from muster.base.ids import text_id
from muster.base.text import count, one_line
from muster.detect.findings import findings_db
from muster.detect.stored_recoveries import latest_in_each_session, mended_in, recurring_keys
from muster.history.store import get_call, project_keys
from muster.ledger.changing import ClauseProposal
from muster.ledger.entry import Cues
from muster.ledger.ledger_places import project_ledger
from muster.ledger.reading import Sighting
from muster.lessons.drafts import ClauseDraft, require_unused
from muster.lessons.templates import failure_lesson
from muster.lessons.turn_cues import command_name, command_outline

LISTED = 30
_SHAPE = "failure:"


@dataclass(frozen=True, slots=True)
class RecurringFailure:
    """One mistake in one project, told by its latest occurrence."""

    id: str
    project: str
    sightings: tuple[Sighting, ...]
    """One for each session, the latest first."""
    call: str
    failed: str
    fixed: str
    error: str
    ids: frozenset[str] = frozenset()
    """With those that it had before its sessions were regrouped."""

    @property
    def sessions(self) -> list[str]:
        return [one.session for one in self.sightings]

    @property
    def title(self) -> str:
        return _title(self.failed, self.fixed)

    @property
    def facts(self) -> tuple[str, ...]:
        said = {"Failed": self.failed, "With": self.error, "Worked": self.fixed}
        return tuple(f"{name}: {one_line(text)}" for name, text in said.items() if text)


def recurring_failures(home: Home) -> list[RecurringFailure]:
    """Those seen in two sessions or more, the most frequent first."""
    if not home.history_db.exists():
        return []
    with findings_db(home) as db:
        return [_failure(db, project, key) for project, key in recurring_keys(db, LISTED)]


def draft_from(home: Home, failure: RecurringFailure) -> ClauseDraft:
    require_unused(home, *failure.sightings)
    with findings_db(home) as db:
        call = get_call(db, failure.call)
    shell, folder = (call.shell, call.folder) if call else ("bash", "")
    name = command_name(failure.failed, shell)
    failed, fixed = (command_outline(one, shell) for one in (failure.failed, failure.fixed))
    (program, _, rest), (other, _, same) = failed.partition(" "), fixed.partition(" ")
    if program != other and rest == same:  # python for python3, whatever it was given to run
        name, failed, fixed = program, program, other
    proposal = ClauseProposal(
        project_ledger(home, failure.project, folder),
        failure_lesson(name or "a shell command", failed, fixed),
        f"recurring failure in {count(len(failure.sightings), 'session')}",
        failure.sightings,
        Cues(commands=(name,) if name else ()),
    )
    return ClauseDraft(proposal, failure.facts)


def with_shapes(
    db: sqlite3.Connection, project: str, shapes: Collection[str]
) -> Iterator[tuple[str, str, str, str]]:
    """The turn, session, time and title of each failure that has one of these shapes."""
    if not any(shape.startswith(_SHAPE) for shape in shapes):
        return
    for one in mended_in(db, project):
        if _SHAPE + text_id(one.key) in shapes:
            yield one.turn, one.session, one.at, _title(one.failed, one.fixed)


def _failure(db: sqlite3.Connection, project: str, key: str) -> RecurringFailure:
    rows = latest_in_each_session(db, project, key)
    shape, last = _SHAPE + text_id(key), rows[0]  # the key is log text, and this is stored
    return RecurringFailure(
        text_id(f"{project} {key}"),
        project,
        tuple(Sighting(row.session, row.turn, shape) for row in rows),
        *(last.failed_call, last.failed, last.fixed, last.error),
        frozenset(text_id(f"{former} {key}") for former in project_keys(db, project)),
    )


def _title(failed: str, fixed: str) -> str:
    return f"{one_line(failed, 50)} → {one_line(fixed, 70)}"
