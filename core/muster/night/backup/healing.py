"""Merging history's snapshots into history.db, and ending the alarm of its loss."""

import sqlite3
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from muster.base.database import opened
from muster.base.errors import MusterError
from muster.base.home import Home, private_folder
from muster.decisions.agent_acts import GIVEN_UP, note_act
from muster.decisions.forgotten import note_unfinished, record_again, unfinished
from muster.decisions.record import Answer, accept_as_whole
from muster.decisions.tally import lost_decisions
from muster.detect import findings
from muster.detect.scan import scan
from muster.guard import firings
from muster.history import hook_runs, store
from muster.history.merging import merge
from muster.history.roll import changing_roll, counts_in, turn_counts
from muster.ledger import carry_log
from muster.lessons import same_mistake
from muster.mine.forget import without_the_forgotten
from muster.mine.upgrading import redact_again
from muster.setup.heartbeat import read_heartbeat, write_heartbeat
from muster.setup.losses import LOST, Losses, lost_sessions
from muster.setup.snapshots import checked_copy, give_up_folders

SCHEMAS = tuple(
    owner.SCHEMA for owner in (store, hook_runs, findings, firings, carry_log, same_mistake)
)
"""All of history.db's, so that an old snapshot has the same tables. A test holds that."""


def merge_snapshot(home: Home, snapshot: Path) -> bool:
    """Whether history gained by it. The snapshot is only read. Hold the import lock."""
    with checked_copy(snapshot, private_folder(home.data)) as draft:
        try:
            if counts_in(draft) is None:
                raise MusterError("it holds no history")
            with opened(draft, *SCHEMAS) as old:
                redact_again(old)
                without_the_forgotten(home, draft)
            with opened(home.history_db, *SCHEMAS) as db:
                gained = merge(db, draft)
                with changing_roll(home) as roll:
                    roll.call(turn_counts(db))
        except (MusterError, sqlite3.DatabaseError) as error:
            reason = error.message if isinstance(error, MusterError) else str(error)
            raise MusterError(f"{snapshot}: {reason.replace(str(draft), 'it')}") from None
    return gained


def find_again(home: Home) -> None:
    """Redacting and merging drop the findings of the sessions they change. Hold the import lock."""
    with suppress(MusterError):  # a broken detectors.toml is for the next import to report
        scan(home)


def give_up_losses(home: Home) -> None:
    """The person accepts what is gone, and a disk that will not come back."""
    lost, present = lost_sessions(home), counts_in(home.history_db) or {}
    with changing_roll(home) as roll:
        turns = {session: roll.sessions.get(session, 0) for session in lost}
        roll.strike_off(lost - present.keys())
        roll.sessions.update({session: present[session] for session in lost & present.keys()})
    if away := {p: reason for p, reason in unfinished(home).items() if not Path(p).is_file()}:
        note_unfinished(home, dict(unfinished(home).items() - away.items()))
    folders = give_up_folders(home)
    record_again(home)
    if any(losses := Losses(turns, lost_decisions(home), away, folders)):
        note_act(home, "Gave up what was lost", Answer(GIVEN_UP, "", "yes", losses._asdict()))
    if losses.decisions:
        accept_as_whole(home)
    end_the_nights_alarm(home)


def end_the_nights_alarm(home: Home) -> None:
    beat = read_heartbeat(home)
    others = {stage: error for stage, error in beat.failed.items() if not error.startswith(LOST)}
    if others != beat.failed and not lost_sessions(home):
        write_heartbeat(home, replace(beat, failed=others))
