"""What the person decided in earlier reviews, and the lesson that an agent has proposed since."""

from dataclasses import replace

from muster.base import clock
from muster.base.home import Home
from muster.demo.logs import project_folder
from muster.demo.story_dates import Calendar
from muster.detect.episodes.episode import Episode, Filter, episodes
from muster.detect.findings import findings_db
from muster.guard.rule_editing import DONE, add_rule, draft_check
from muster.guard.track_record import FiringLabel, enforce, groups_of, label, standing_of, standings
from muster.ledger.changing import ClauseProposal, keep_apart, propose
from muster.ledger.entry import Cues, Lesson
from muster.ledger.ledger_places import repository_ledger
from muster.ledger.reading import confirmed
from muster.lessons.drafts import draft_from_claim
from muster.lessons.recurrence import judge_repeat, outcome
from muster.triage.verdicts import judge

_TESTS = Lesson(
    "you are about to say that the tests pass",
    "go by the exit code of a piped or shortened run",
    "read the last run's summary, and quote its counts",
)
_SCHEDULES = Lesson(
    "a scheduled job does not run",
    "change its schedule and leave the check until tomorrow",
    "look at the job's live state, and start it once by hand",
)
_COLUMNS = Lesson(
    "a migration adds a required column to a table that has rows",
    "add the column and its constraint in one step",
    "fill the existing rows first, then add the constraint",
)


def keep_a_ledger(home: Home, when: Calendar) -> None:
    with clock.stopped_at(when.at(-12, "08:40")):
        _confirm(home, "invoice emails", lesson=_TESTS, permanent=True)
    with clock.stopped_at(when.at(-7, "08:45")):
        _confirm(home, "cleanup job", lesson=_SCHEDULES, permanent=False)
    with clock.stopped_at(when.at(-2, "11:50")):
        ledger = repository_ledger(home, project_folder(home, "billing-api"))
        cues = Cues(paths=("migrations/*.py",))
        propose(
            home, ClauseProposal(ledger, _COLUMNS, "codex, after a failed migration", cues=cues)
        )


def require_the_tests(home: Home, when: Calendar) -> None:
    """The lesson about the tests, as a rule that the guard can hold the agent to."""
    with clock.stopped_at(when.at(-12, "08:45")):
        (clause,) = (one for one in confirmed(home).values() if one.lesson == _TESTS)
        rule = draft_check(DONE, "pytest", project=clause.ledger_id.project, clause=clause.ref)
        add_rule(home, rule).save(home)


def judge_older_claims(home: Home, when: Calendar) -> None:
    with clock.stopped_at(when.at(-1, "08:40")):
        for episode in _episodes(home, ""):
            if episode.at < clock.stamp():
                judge(home, episode, "false")
        for record in confirmed(home).values():
            for repeat in outcome(home, record).unjudged if record.lesson == _TESTS else ():
                judge_repeat(home, record, repeat.turn, same=True)


def train_the_guard(home: Home, when: Calendar) -> None:
    """One label is left between git-add-all and the right to block."""
    with clock.stopped_at(when.at(-3, "08:45")):
        enforce(home, standing_of(home, "git-reset-hard"), anyway=True).save(home)
        for group in groups_of(home, standings(home)):
            if group.gist in ("git add -A", "git stash"):
                label(home, group, FiringLabel.RIGHT)


def _confirm(home: Home, about: str, *, lesson: Lesson, permanent: bool) -> None:
    (episode,) = _episodes(home, about)
    draft = draft_from_claim(home, episode.id).proposal
    keep_apart(home, replace(draft, lesson=lesson, permanent=permanent), draft.ledger_id).apply(
        home
    )


def _episodes(home: Home, about: str) -> list[Episode]:
    with findings_db(home) as db:
        return episodes(db, Filter(about))
