"""What a new rule or exception would have done to stored history, shown before it is saved."""

from collections import Counter
from dataclasses import dataclass, replace

from muster.base.home import Home
from muster.base.text import count
from muster.guard.check_replay import CheckReplay, Reading
from muster.guard.examples import failures
from muster.guard.firing_labels import FiringLabel
from muster.guard.firings import SCHEMA
from muster.guard.graduation import SESSIONS_NEEDED, RuleStanding, commands_tried, interruptions
from muster.guard.replay import Firing, Replay
from muster.guard.rule import Rule
from muster.history.store import history_db

_SHOWN = 6


@dataclass(frozen=True, slots=True)
class Trial:
    summary: str
    commonest: list[tuple[str, int]]
    """The commands that it concerns, and how often each ran."""
    warnings: list[str]


def try_rule(home: Home, rule: Rule, reading: Reading) -> Trial:
    firings, commands = _replay(home, rule, reading)
    sessions, warnings = len({firing.session for firing in firings}), []
    if rule.clause and sessions < SESSIONS_NEEDED:
        fired = f"It fired in {count(sessions, 'session')}"
        warnings.append(f"{fired}; a lesson needs {SESSIONS_NEEDED} to block.")
    commonest = Counter(firing.gist for firing in firings).most_common(_SHOWN)
    return Trial(f"It {interruptions(rule, len(firings), commands)}.", commonest, warnings)


def try_exception(home: Home, standing: RuleStanding, narrowed: Rule, reading: Reading) -> Trial:
    """`narrowed` is the standing's rule with the exception added."""
    left: dict[str, list[str]] = {}
    for firing in _replay(home, narrowed, reading)[0]:
        left.setdefault(firing.key, []).append(firing.project)
    passed = [
        replace(group, firings=gone)
        for group in standing.groups
        if (gone := group.firings - sum(map(group.covers, left.get(group.key, ())))) > 0
    ]
    warnings = [f"Its example {failure}" for failure in failures(narrowed)]
    if right := sum(group.firings for group in passed if group.label is FiringLabel.RIGHT):
        warnings.insert(0, f"You had labelled {right:,} of them right.")
    times = Counter[str]()
    for group in passed:
        times[group.gist] += group.firings
    summary = f"It lets {times.total():,} of {count(standing.firings, 'match', 'matches')} pass."
    return Trial(summary, times.most_common(_SHOWN), warnings)


def _replay(home: Home, rule: Rule, reading: Reading) -> tuple[list[Firing], int]:
    if not home.history_db.exists():
        return [], 0
    with history_db(home, SCHEMA) as db:
        if rule.needs_evidence:
            replay = CheckReplay(db, [rule], reading)
            return list(replay.everything()), len(replay.occasions)
        return list(Replay(db, [rule]).everything()), commands_tried(db, rule)
