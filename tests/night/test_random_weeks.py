"""Random weeks of use and bad luck. MUSTER_TEST_WEEKS=200 plays more of them.

1. Nothing that the person decided or stored is lost: a backup or a log gives it back.
2. Nothing forgotten returns.
3. The doctor is never green while either is untrue, and raises neither alarm without cause.
"""

import os
import random
import sqlite3
from contextlib import suppress
from datetime import timedelta

import pytest
from click.testing import CliRunner

from muster.base.errors import MusterError
from muster.cli.main import muster as command
from muster.decisions.forgotten import forgotten_sessions
from muster.decisions.precision import labels
from muster.decisions.record import latest, redo, undo
from muster.guard.rulebook import load_rules, rules_path
from muster.history.roll import opened_as_it_is
from muster.ledger.carrying import confirmed_clauses
from muster.ledger.changes import lifecycle
from muster.ledger.changes.proposals import ClauseProposal
from muster.ledger.confirmations import confirmed
from muster.ledger.current import open_ledger
from muster.ledger.entry import Lesson
from muster.ledger.ledger_places import repository_ledger
from muster.night.checkup import examine
from muster.review.clauses import moved_projects_items
from muster.review.guard import changes_items
from support.ledgers import press, shown, submit
from support.logs import Log
from support.repositories import run_git

STEPS = 30
ODDS = {
    "work": 6, "go_on": 2, "mine": 3, "expire": 3, "label": 1, "verdict": 2, "clause": 3, "rule": 2,
    "undo": 3, "redo": 2, "night": 5, "forget": 2, "forget_project": 1, "unblock": 1,
    "damage_history": 2, "damage_decisions": 1, "damage_rules": 1, "restore": 3, "move_disk": 2,
    "rename": 2, "jump_clock": 1,
}  # fmt: skip
BAD_LUCK = ("damage_history", "damage_decisions", "damage_rules", "move_disk", "rename")


def run(*arguments):
    return CliRunner().invoke(command, arguments, catch_exceptions=False)


def answer(item, key, **typed):
    step = press(item, key)
    (submit(step, **typed) if typed else step).accept()


def prompts_in(database):
    with suppress(sqlite3.DatabaseError), opened_as_it_is(database) as db:
        return dict(db.execute("SELECT prompt, session FROM turns WHERE prose != ''").fetchall())
    return {}


class Week:
    """Each prompt and decision has a word of its own, so that it can be followed anywhere."""

    def __init__(self, home, clock, seed):
        self.home, self.clock, self.luck = home, clock, random.Random(seed)
        self.disk, self.away = home.user / "disk", home.user / "away"
        self.disk.mkdir()
        self.folders = [home.user / name for name in ("shop", "blog")]
        for folder in self.folders:
            run_git(home.user, "init", folder.name)
        run_git(self.folders[0], "remote", "add", "origin", "https://example.com/me/shop")
        self.logs, self.said, self.number, self.ahead = {}, {}, 0, False
        self.stored, self.snapshotted, self.forgotten = set(), set(), set()
        self.decided, self.undone, self.redoable, self.backed_up = [], set(), [], set()
        self.clauses, self.blocked = {}, []
        self.history_hurt = self.decisions_hurt = self.rules_hurt = self.renamed = False
        self.repository, self.ever_blocked = {}, set()

    def name(self, kind):
        self.number += 1
        return f"{kind}{self.number:03}x"

    def pick(self, among):
        return self.luck.choice(sorted(among)) if among else None

    def work(self):
        session = self.name("session")
        self.repository[session] = place = self.luck.randrange(2)
        self.logs[session] = Log(self.home, session, self.folders[place])
        self.go_on(session)

    def go_on(self, session=None):
        if session := session or self.pick(self.logs):
            self.said[word := self.name("zq")] = session
            log = self.logs[session]
            log.user(word).edit("a.py").run(f"git stash {word}").say(f"Fixed {word}.")
            log.user(f"{word} is still broken")

    def mine(self):
        run("mine")

    def expire(self):
        if session := self.pick(self.logs):
            self.logs.pop(session).path.unlink()

    def label(self):
        if turn := self.unjudged():
            self.deciding(turn, run("label", f"refuted:{turn}", "real").exit_code == 0)

    def verdict(self):
        if turn := self.unjudged():
            self.deciding(turn, run("claims", "judge", turn, "false").exit_code == 0)

    def unjudged(self):
        with suppress(sqlite3.DatabaseError), opened_as_it_is(self.home.history_db) as db:
            turns = {turn for (turn,) in db.execute("SELECT id FROM episodes")}
            return self.pick(turns - {*self.decided, *self.undone})
        return None

    def clause(self):
        word, place = self.name("clause"), self.luck.randrange(2)
        with suppress(MusterError):  # a damaged database says so, once
            ledger = repository_ledger(self.home, self.folders[place])
            lesson = Lesson(f"{word} is edited", f"guess {word}", f"read {word}")
            proposal = ClauseProposal(ledger, lesson, "audit", (), permanent=True)
            lifecycle.add(self.home, open_ledger(self.home, ledger), proposal).apply(self.home)
            self.clauses[word] = place
            self.deciding(word)

    def rule(self):
        word = self.name("rule")
        added = run("guard", "add", word, "--reason", "No", "--instead", "Ask", "--yes")
        self.deciding(word, added.exit_code == 0)

    def deciding(self, word, done=True):
        assert done or self.hurt
        if done:
            self.decided.append(word)
            self.redoable.clear()

    @property
    def hurt(self):
        return self.history_hurt or self.decisions_hurt or self.rules_hurt

    def turned(self, turn, words):
        """The word of the decision that undo or redo met. The last is owed, while all is whole."""
        word = None
        with suppress(MusterError):
            decision = turn(self.home)
            word = next((word for word in words if word in repr(decision)), None)
        assert self.hurt or word == (words or [None])[-1] or self.renamed
        return word

    def undo(self):
        if word := self.turned(undo, self.decided):
            self.decided.remove(word)
            self.undone.add(word)
            self.redoable.append(word)
            self.backed_up.discard(word)

    def redo(self):
        if word := self.turned(redo, self.redoable):
            self.redoable.remove(word)
            self.undone.remove(word)
            self.decided.append(word)

    def night(self):
        self.clock.advance(days=1)
        if "✓ backup" in run("night", "--only", "mine", "--only", "backup").stdout:
            self.snapshotted |= prompts_in(self.home.history_db).keys()
            self.backed_up |= self.standing() & {*self.decided}

    def forget(self):
        if session := self.pick({self.said[word] for word in self.stored}):
            self.forgetting({session}, session)
            if session in self.logs:  # a log that has not changed would not be read again
                self.go_on(session)
                self.mine()

    def forget_project(self):
        with suppress(sqlite3.DatabaseError), opened_as_it_is(self.home.history_db) as db:
            projects = dict(db.execute("SELECT session, project FROM sessions").fetchall())
            db.close()
            if key := self.pick({*projects.values()}):
                sessions = {s for s in projects if projects[s] == key}
                places = {self.repository[session] for session in sessions}
                self.ever_blocked |= {s for s, at in self.repository.items() if at in places}
                self.forgetting(sessions, "--project", key)
                self.blocked.append(key)

    def forgetting(self, sessions, *what):
        done = run("forget", *what, "--yes")
        if done.exit_code == 0 or "Not finished" in done.stderr:
            self.forgotten |= sessions
            assert done.exit_code == 1 or not self.copies_with_the_forgotten()

    def unblock(self):
        if self.blocked:
            run("forget", "--unblock", self.blocked.pop())

    def damage_history(self):
        self.damage(self.home.history_db)
        self.history_hurt = True

    def damage_decisions(self):
        self.damage(self.home.decisions_db)
        self.decisions_hurt = True

    def damage_rules(self):
        self.damage(rules_path(self.home))
        self.rules_hurt = True

    def damage(self, path):
        whole = path.read_bytes() if path.exists() else b""
        path.unlink(missing_ok=True)
        left = self.luck.choice([None, b"", bytes(len(whole)), whole[: len(whole) // 2]])
        if whole and left is not None:
            path.write_bytes(left)

    def restore(self):
        run("restore")
        if self.disk.exists():
            assert self.kept(self.snapshotted) <= prompts_in(self.home.history_db).keys()
        assert self.backed_up - self.rules() <= self.standing()

    def move_disk(self):
        self.disk.rename(self.away) if self.disk.exists() else self.away.rename(self.disk)

    def rename(self):
        place = self.luck.randrange(2)
        folder, name = self.folders[place], self.name("repo")
        self.renamed = True
        if self.luck.random() < 0.5:
            run_git(folder, "config", "remote.origin.url", f"https://example.com/me/{name}")
        else:
            self.folders[place] = folder.rename(folder.with_name(name))

    def jump_clock(self):
        self.clock.now += timedelta(days=-365 if self.ahead else 365)
        self.ahead = not self.ahead

    def standing(self):
        words = set()
        with suppress(MusterError):
            words |= {rule.id for rule in load_rules(self.home)}
        with suppress(MusterError):
            words |= {*latest(self.home, "claim"), *(one.turn for one in labels(self.home))}
            clauses = confirmed(self.home).values()
            words |= {one.lesson.when.split()[0] for one in clauses}
        return words

    def rules(self):
        return {word for word in (*self.decided, *self.undone) if "rule" in word}

    def stranded(self):
        """The clauses that stand, and that an agent in their project would not be given."""
        given = set()
        with suppress(MusterError):
            for place, folder in enumerate(self.folders):
                key = repository_ledger(self.home, folder).project
                whens = (one.lesson.when for one in confirmed_clauses(self.home, key))
                given |= {(when.split()[0], place) for when in whens}
        assert given <= self.clauses.items()
        return {word for word, _ in self.clauses.items() - given} & self.standing()

    def kept(self, words):
        """A forgotten project may take sessions with it that were lost at the time."""
        if self.ever_blocked:
            with suppress(MusterError):
                self.forgotten |= forgotten_sessions(self.home) & self.ever_blocked
        return {word for word in words if self.said[word] not in self.forgotten}

    def copies_with_the_forgotten(self):
        words = [word.encode() for word in self.said if self.said[word] in self.forgotten]
        folders = (self.home.data, self.home.cache, self.disk, self.away)
        files = (path for folder in folders for path in folder.rglob("*") if path.is_file())
        texts = {path: path.read_bytes() for path in files} if words else {}
        return [path for path, text in texts.items() if any(word in text for word in words)]

    def check(self):
        alarms = {one.name for one in examine(self.home) if one.failing}
        present, standing = prompts_in(self.home.history_db), self.standing()
        self.stored |= present.keys()
        lost, undecided = self.kept(self.stored) - present.keys(), {*self.decided} - standing
        unruled, returned = undecided & self.rules(), standing & self.undone
        assert self.history_hurt or not lost
        assert self.rules_hurt or not unruled
        assert self.decisions_hurt or not (undecided - unruled or "decisions" in alarms)
        assert self.decisions_hurt or self.rules_hurt or not returned
        assert not self.forgotten & {*present.values()}
        assert "history" in alarms if lost else self.history_hurt or "history" not in alarms
        assert "decisions" in alarms or not (undecided | returned) - self.rules()
        assert {"rules", "settings", "decisions"} & alarms or not unruled
        assert "clauses" in alarms if self.stranded() else self.renamed or "clauses" not in alarms
        assert "forget" in alarms or not self.copies_with_the_forgotten()
        return alarms, lost

    def heal(self):
        """As the doctor advises."""
        if self.away.exists():
            self.move_disk()
        if "settings" in self.check()[0]:
            rules_path(self.home).unlink()
        self.restore()
        for damaged in self.home.data.glob("history.db.*"):
            damaged.unlink()
        self.night()
        alarms, lost = self.check()
        assert not {self.said[word] for word in lost} & self.logs.keys() - self.ever_blocked
        assert ("history" in alarms, "forget" in alarms) == (bool(lost), False)
        self.answer_the_review()
        assert self.backed_up <= self.standing() and not self.stranded()
        assert run("backup", "--anyway").exit_code == 0
        assert not {"history", "decisions"} & {m.name for m in examine(self.home) if m.failing}

    def answer_the_review(self):
        for item in changes_items.KIND.items(self.home):
            if item.id in self.decided and item.title.endswith("removed"):
                answer(item, "n")
        for item in moved_projects_items.KIND.items(self.home):
            text = shown(item.detail())
            (place,) = {place for word, place in self.clauses.items() if word in text}
            answer(item, "e", folder=str(self.folders[place]))


@pytest.mark.parametrize("seed", range(int(os.environ.get("MUSTER_TEST_WEEKS", 2))))
def test_a_random_week_loses_nothing_and_brings_nothing_back(home, clock, configure, seed):
    configure("[backup]\nsnapshots = '~/disk/muster'\nkeep = 1\n")
    week = Week(home, clock, seed)
    # Each week is spared some kinds of bad luck, or the first damage would excuse all that follows.
    odds = [0 if step in BAD_LUCK and week.luck.random() < 0.4 else ODDS[step] for step in ODDS]
    for step in ("work", "work", "night", "expire", *week.luck.choices([*ODDS], odds, k=STEPS)):
        print(step)
        clock.advance(minutes=5)
        getattr(week, step)()
        week.check()
    week.heal()
