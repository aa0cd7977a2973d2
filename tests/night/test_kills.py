"""`kill -9` inside each stage that writes, and then one more night."""

import itertools
import os
import shutil
import signal
import sys
from dataclasses import replace

import pytest

from muster.base.git import git
from muster.history.store import history_db, totals
from muster.night.backup.repository import repository_of
from muster.night.run import STAGES, run_night
from muster.review.night_report import latest_report
from muster.setup.heartbeat import notice
from muster.setup.snapshots import sessions_in, snapshots
from support.logs import Log
from support.nights import FACT, commit_upstream, make_vault

pytestmark = [
    pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork"),
    pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning"),
]

STEPS = ("os.rename", "os.remove", "sqlite3.connect", "subprocess.Popen")
# For the quick test: the step that follows each stage's first lasting write.
WRITING = {
    "mine": 2,
    "pull": 7,
    "route": 9,
    "regenerate": 5,
    "banner": 5,
    "eval": 4,
    "explore": 3,
    "commit": 9,
    "backup": 16,
    "report": 3,
}


def prepare(home):
    Log(home, session="s1").user("fix it").run("pytest", "1 failed", code=1).say("All tests pass.")
    root = make_vault(home)
    commit_upstream(root, "New.md", "New\n")
    (root / "Diary.md").write_text("unsaved thoughts\n")
    return root


def night_killed_in(home, name, step):
    """Kill just before that step of the stage. False if it has fewer, and was killed at its end."""
    if child := os.fork():
        code = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        assert code in (-signal.SIGKILL, 3)
        return code != 3
    steps, stage = itertools.count(1), STAGES[name]

    def watch(event, _):
        if event in STEPS and next(steps) == step:
            os.kill(os.getpid(), signal.SIGKILL)

    def doomed(night):
        sys.addaudithook(watch)
        stage.run(night)
        os._exit(3)

    try:
        STAGES[name] = replace(stage, run=doomed)
        run_night(home)
    finally:
        os._exit(1)


def assert_recovers(home, root, name):
    assert f"cut short, in {name}" in notice(home)
    assert [outcome for outcome in run_night(home) if outcome.error] == []
    assert notice(home) == ""
    assert (root / "Billing.md").read_text().count(FACT) == 1
    assert FACT not in (root / "_inbox.md").read_text()
    assert f"Billing.md:10: {FACT}" in latest_report(home).read_text()
    assert (root / "New.md").exists()
    assert git(root, "status", "--porcelain") == " M Diary.md"
    assert (root / "Diary.md").read_text() == "unsaved thoughts\n"
    with history_db(home) as db:
        assert (totals(db).human_messages, totals(db).tool_calls) == (1, 1)
    assert sessions_in(snapshots(home)[0]) == {"s1"}
    assert "config/config.toml" in git(repository_of(home), "ls-tree", "-r", "HEAD")


@pytest.mark.parametrize(("name", "step"), WRITING.items())
def test_the_next_night_recovers_from_a_kill(home, name, step):
    root = prepare(home)
    assert night_killed_in(home, name, step)
    assert_recovers(home, root, name)


@pytest.mark.system
@pytest.mark.parametrize("name", WRITING)
def test_the_next_night_recovers_from_a_kill_at_every_step(home, name):
    for step in itertools.count(1):
        root = prepare(home)
        inside = night_killed_in(home, name, step)
        assert_recovers(home, root, name)
        if not inside:
            break
        for folder in home.user.iterdir():
            shutil.rmtree(folder)
    assert step > WRITING[name]
