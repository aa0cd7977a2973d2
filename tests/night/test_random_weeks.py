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
from muster.decisions.record import Answer, decide, latest, undo
from muster.history.roll import opened_as_it_is
from muster.night.checkup import examine
from support.logs import Log
from support.repositories import run_git

STEPS = 40
ODDS = {
    "work": 6, "go_on": 2, "mine": 3, "expire": 3, "label": 4, "undo": 1, "night": 5, "forget": 2,
    "forget_project": 1, "unblock": 1, "damage_history": 2, "damage_decisions": 1, "restore": 3,
    "move_disk": 2, "rename": 1, "jump_clock": 1,
}  # fmt: skip


def run(*arguments):
    return CliRunner().invoke(command, arguments, catch_exceptions=False)


def prompts_in(database):
    with suppress(sqlite3.DatabaseError), opened_as_it_is(database) as db:
        return dict(db.execute("SELECT prompt, session FROM turns").fetchall())
    return {}


class Week:
    """Each prompt is a word of its own, so that it can be followed into any file."""

    def __init__(self, home, clock, seed):
        self.home, self.clock, self.luck = home, clock, random.Random(seed)
        self.disk, self.away = home.user / "disk", home.user / "away"
        self.disk.mkdir()
        self.folders = [home.user / name for name in ("shop", "blog")]
        for folder in self.folders:
            run_git(home.user, "init", folder.name)
            run_git(folder, "remote", "add", "origin", f"https://example.com/me/{folder.name}")
        self.logs, self.said, self.number, self.ahead = {}, {}, 0, False
        self.stored, self.snapshotted, self.forgotten = set(), set(), set()
        self.labels, self.undone, self.backed_up, self.blocked = set(), set(), set(), []
        self.history_hurt = self.decisions_hurt = False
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
            self.logs[session].user(word).run(f"git stash {word}").say(f"Fixed {word}.")

    def mine(self):
        run("mine")

    def expire(self):
        if session := self.pick(self.logs):
            self.logs.pop(session).path.unlink()

    def label(self):
        with suppress(MusterError):  # a damaged database says so, once
            decide(self.home, item := self.name("label"), Answer("label", item, "real"))
            self.labels.add(item)

    def undo(self):
        with suppress(MusterError):
            if decision := undo(self.home):
                self.labels.remove(decision.summary)
                self.undone.add(decision.summary)
                self.backed_up.discard(decision.summary)

    def night(self):
        self.clock.advance(days=1)
        if "✓ backup" in run("night", "--only", "mine", "--only", "backup").stdout:
            self.snapshotted |= prompts_in(self.home.history_db).keys()
            self.backed_up |= self.standing() & self.labels

    def forget(self):
        if session := self.pick({self.said[word] for word in self.stored}):
            self.forgetting({session}, session)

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
        assert self.backed_up <= self.standing()

    def move_disk(self):
        self.disk.rename(self.away) if self.disk.exists() else self.away.rename(self.disk)

    def rename(self):
        place = self.luck.randrange(2)
        folder, name = self.folders[place], self.name("repo")
        if self.luck.random() < 0.5:
            run_git(folder, "remote", "set-url", "origin", f"https://example.com/me/{name}")
        else:
            self.folders[place] = folder.rename(folder.with_name(name))

    def jump_clock(self):
        self.clock.now += timedelta(days=-365 if self.ahead else 365)
        self.ahead = not self.ahead

    def standing(self):
        with suppress(MusterError):
            return set(latest(self.home, "label"))
        return set()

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
        lost, unlabelled = self.kept(self.stored) - present.keys(), self.labels - standing
        assert self.history_hurt or not lost
        assert self.decisions_hurt or (standing == self.labels and "decisions" not in alarms)
        assert not self.forgotten & {*present.values()}
        assert "history" in alarms if lost else self.history_hurt or "history" not in alarms
        assert "decisions" in alarms or not (unlabelled or standing & self.undone)
        assert "forget" in alarms or not self.copies_with_the_forgotten()
        return alarms, lost

    def heal(self):
        """As the doctor advises."""
        if self.away.exists():
            self.move_disk()
        self.restore()
        for damaged in self.home.data.glob("history.db.*"):
            damaged.unlink()
        self.night()
        alarms, lost = self.check()
        assert not {self.said[word] for word in lost} & self.logs.keys() - self.ever_blocked
        assert ("history" in alarms, "forget" in alarms) == (bool(lost), False)
        assert run("backup", "--anyway").exit_code == 0
        assert not {"history", "decisions"} & {m.name for m in examine(self.home) if m.failing}


@pytest.mark.parametrize("seed", range(int(os.environ.get("MUSTER_TEST_WEEKS", 2))))
def test_a_random_week_loses_nothing_and_brings_nothing_back(home, clock, configure, seed):
    configure("[backup]\nsnapshots = '~/disk/muster'\nkeep = 1\n")
    week = Week(home, clock, seed)
    for step in week.luck.choices([*ODDS], [*ODDS.values()], k=STEPS):
        print(step)
        clock.advance(minutes=5)
        getattr(week, step)()
        week.check()
    week.heal()
