"""The proof that the night ran, and that somebody read what it found.

The session-start hook asks this module for its one line, so it imports little.
"""

import os
import sys
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from datetime import datetime, timedelta

from muster.base import clock
from muster.base.errors import MusterError
from muster.base.home import Home
from muster.setup.last_seen import marked_at, moment, past_moment, read_mark, write_mark
from muster.setup.mechanism import Liveness, Mechanism

LATE_AFTER = timedelta(hours=27)
"""A day, and an hour each for a clock change, a catch-up and the run itself."""
DEAD_AFTER = timedelta(days=3)
UNREAD_AFTER = timedelta(days=3)
LONGEST_RUN = timedelta(hours=2)

HEARTBEAT = "heartbeat"
SCHEDULE = "schedule"
OPENED = "review-opened"
NOTIFIED = "notified"


@dataclass(frozen=True, slots=True)
class Heartbeat:
    started: datetime | None = None
    finished: datetime | None = None
    """None while a run is under way, and after one was killed."""
    process: int = 0
    stage: str = ""
    """The stage that an unfinished run had reached."""
    whole: datetime | None = None
    """When a run of every stage last finished. `--only` does not move it."""
    failed: Mapping[str, str] = field(default_factory=dict)
    """Stage and error, until that stage runs well again."""
    tries: int = 0
    """Whole runs begun since the night last fell due."""
    urgent: int = 0
    urgent_since: datetime | None = None

    @property
    def running(self) -> bool:
        if self.started is None or self.finished is not None:
            return False
        return clock.now() - self.started < LONGEST_RUN and _exists(self.process)


def read_heartbeat(home: Home) -> Heartbeat:
    facts = read_mark(home, HEARTBEAT)
    try:
        return Heartbeat(
            started=past_moment(facts.get("started")),
            finished=past_moment(facts.get("finished")),
            process=int(facts.get("process", 0)),
            stage=str(facts.get("stage", "")),
            whole=past_moment(facts.get("whole")),
            failed={stage: str(error) for stage, error in facts.get("failed", {}).items()},
            tries=int(facts.get("tries", 0)),
            urgent=int(facts.get("urgent", 0)),
            urgent_since=past_moment(facts.get("urgent_since")),
        )
    except (TypeError, ValueError, AttributeError):
        return Heartbeat()


def write_heartbeat(home: Home, beat: Heartbeat) -> None:
    write_mark(home, HEARTBEAT, **asdict(beat))


def review_opened(home: Home) -> None:
    """What went unread is kept for this one sitting, so that the review can say so."""
    unread = review_health(home)
    with suppress(MusterError):  # a read-only or full disk must not keep the review shut
        write_mark(home, OPENED, unread=unread.evidence if unread else "")


def night_health(home: Home) -> Mechanism:
    beat, schedule = read_heartbeat(home), read_mark(home, SCHEDULE)
    if beat.started and beat.running:
        return Mechanism("night", Liveness.ALIVE, f"running, since {clock.when(beat.started)}")
    if beat.started and not beat.finished:
        where = f", in {beat.stage}" if beat.stage else ""
        evidence = f"started {clock.when(beat.started)} and was cut short{where}"
        return Mechanism("night", Liveness.DEAD, evidence, "muster night")
    if beat.finished and beat.failed:
        stages = ", ".join(beat.failed) if len(beat.failed) <= 3 else f"{len(beat.failed)} stages"
        evidence = f"ran {clock.when(beat.finished)}, but {stages} failed"
        return Mechanism("night", Liveness.DEAD, evidence, "muster night")

    scheduled = moment(schedule.get("at")) if schedule.get("scheduler") else None
    expected_since = moment(read_mark(home, HEARTBEAT).get("whole")) or scheduled
    evidence = f"last ran {clock.ago(beat.whole)}" if beat.whole else "has never run"
    if expected_since is None or (schedule and not scheduled):  # or uninstalled on purpose
        evidence = f"not scheduled; {evidence}"
        return Mechanism("night", Liveness.NOT_SET_UP, evidence, "muster schedule install")
    if expected_since > clock.horizon():
        evidence = f"is dated {clock.when(expected_since)}, in the future; is the clock right?"
        return Mechanism("night", Liveness.LATE, evidence, "muster night")
    if not scheduled:
        evidence += "; not scheduled"
    elif not beat.whole:
        evidence = f"scheduled {clock.ago(scheduled)}; {evidence}"
    silence = clock.now() - expected_since
    if silence <= LATE_AFTER:
        mend = "" if scheduled else "muster schedule install"
        return Mechanism("night", Liveness.ALIVE, evidence, mend)
    state = Liveness.DEAD if silence > DEAD_AFTER else Liveness.LATE
    return Mechanism("night", state, evidence, "muster schedule install")


def unseen_urgent(home: Home) -> int:
    """The last night's urgent items, unless the person has opened the review since."""
    beat, opened = read_heartbeat(home), marked_at(home, OPENED)
    return 0 if not beat.started or (opened and opened >= beat.started) else beat.urgent


def review_health(home: Home) -> Mechanism | None:
    """Late when urgent items have waited three days unseen; otherwise there is nothing to say."""
    beat, opened = read_heartbeat(home), marked_at(home, OPENED)
    if not (unseen_urgent(home) and beat.urgent_since):
        return None
    unseen = clock.now() - max(beat.urgent_since, opened or beat.urgent_since)
    if unseen < UNREAD_AFTER:
        return None
    items = "1 urgent item has" if beat.urgent == 1 else f"{beat.urgent} urgent items have"
    return Mechanism("review", Liveness.LATE, f"{items} waited {unseen.days} days unread", "muster")


def notice(home: Home) -> str:
    """One line about a late or failed night or an unread review. Empty when all is well."""
    night = night_health(home)
    if night.failing:
        return f"Muster's night needs attention: {night.evidence}. Run `{night.mend}`."
    if review := review_health(home):
        return f"Muster's review needs attention: {review.evidence}. Run `{review.mend}`."
    return ""


def announce(home: Home, *, wait: float = 0) -> str:
    """The notice, which also goes to the desktop once a day: a dead night cannot send it."""
    line, sent = notice(home), marked_at(home, NOTIFIED)
    if line and not (sent and sent >= clock.midnight()):
        from muster.setup.notification import notify

        try:
            write_mark(home, NOTIFIED)
        except MusterError:  # unable to remember it, this would notify at every session
            return line
        notify(home, line, wait=wait)
    return line


def _exists(process: int) -> bool:
    if sys.platform == "win32":  # there, any signal ends the process
        return True
    try:
        os.kill(process, 0)
    except (OSError, OverflowError):
        return False
    return process > 0
