"""`kill -9` inside each stage that writes, and then one more night."""

import itertools
import os
import re
import shutil
import signal
import sys
from dataclasses import replace

import pytest

from muster.base import hook_log
from muster.base.git import git
from muster.history.store import history_db, totals
from muster.night.backup.repository import repository_of
from muster.night.nightly import STAGES, run_night
from muster.review.today.night_report_items import latest_report
from muster.setup.heartbeat import notice
from muster.setup.snapshots import snapshots
from support.logs import Log
from support.nights import FACT, commit_upstream, make_vault
from support.stored import sessions_in

pytestmark = [
    pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork"),
    pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning"),
]

STEPS = ("os.rename", "os.remove", "sqlite3.connect", "subprocess.Popen")
# For the quick test: a step of each stage that comes when its work is half done.
WRITING = {
    "mine": "os.rename.*hook-log",
    "pull": "--ff-only",
    "route": "os.rename.*_inbox.md",
    "regenerate": "os.rename.*tasks.md",
    "banner": "os.remove.*projects.md",
    "eval": "os.rename.*candidates.toml",
    "explore": "history.db",
    "commit": "'--only'",
    "backup": "update-ref",
    "report": "os.rename.*reports",
}


def prepare(home):
    Log(home, session="s1").user("fix it").run("pytest", "1 failed", code=1).say("All tests pass.")
    hook_log.append(str(home.data), "evaluation", "claude", "s1", "/shop", command="pytest")
    root = make_vault(home)
    commit_upstream(root, "New.md", "New\n")
    (root / "Diary.md").write_text("unsaved thoughts\n")
    return root


def night_killed_in(home, name, step, like=""):
    """Kill just before that step of the stage. False if it has fewer, and was cut at its end."""
    if child := os.fork():
        code = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        assert code in (-signal.SIGKILL, 3)
        return code != 3
    steps, stage = itertools.count(1), STAGES[name]

    def watch(event, arguments):
        if event in STEPS and re.search(like, f"{event} {arguments}") and next(steps) == step:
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


@pytest.mark.parametrize("name", WRITING)
def test_the_next_night_recovers_from_a_kill(home, name):
    root = prepare(home)
    assert night_killed_in(home, name, 1, like=WRITING[name])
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
    assert step > 1
