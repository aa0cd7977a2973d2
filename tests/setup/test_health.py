import os
import subprocess

import pytest

from muster.setup.health import mechanisms
from support.logs import Log
from support.model import FakeModel


def by_name(home):
    return {mechanism.name: mechanism for mechanism in mechanisms(home)}


def doctor(muster, *flags, code):
    return {m["name"]: m for m in muster("doctor", *flags, "--json", code=code).json["mechanisms"]}


def test_in_a_bare_home_nothing_is_set_up_and_looking_changes_nothing(home, monkeypatch):
    monkeypatch.delattr(subprocess, "Popen")
    found = mechanisms(home)
    assert [m.name for m in found] == ["night", "log import", "backup", "model"]
    assert {m.state for m in found} == {"not set up"}
    assert list(home.user.iterdir()) == []


@pytest.mark.parametrize(("hours", "state"), [(1, "alive"), (7, "late"), (19, "dead")])
def test_another_job_is_watched_by_its_files_age(home, configure, clock, hours, state):
    configure('[[night.watch]]\nname = "sync"\nfile = "~/done"\nhours = 6\nmend = "make sync"\n')
    assert by_name(home)["sync"].state == "dead"
    (home.user / "done").touch()
    os.utime(home.user / "done", (0, clock.now.timestamp() - hours * 3600))
    sync = by_name(home)["sync"]
    assert (sync.state, sync.mend) == (state, "" if state == "alive" else "make sync")


def test_a_reader_that_finds_no_messages_in_new_logs_is_dead(home):
    log = Log(home).user("hello").say("Hi.")
    log.mine()
    assert by_name(home)["log import"].state == "alive"
    for name in ("a", "b", "c"):
        changed = f'{{"type":"utterance","sessionId":"{name}","uuid":"{name}","text":"hello"}}\n'
        log.path.with_name(f"{name}.jsonl").write_text(changed * 200)
    log.mine()
    assert "claude logs gave no messages" in by_name(home)["log import"].evidence


@pytest.fixture
def no_schedulers(monkeypatch):
    monkeypatch.setenv("PATH", "")


@pytest.mark.usefixtures("no_schedulers")
def test_the_doctor_says_a_mistyped_line_once_with_its_place(muster, configure):
    assert doctor(muster, code=0)["settings"]["state"] == "alive"
    configure("[bakup]\nkeep = 2\n")
    found = muster("doctor", "--json", code=1).json["mechanisms"]
    (fault,) = (mechanism for mechanism in found if mechanism["state"] == "dead")
    assert "config.toml:1" in fault["evidence"]
    assert "backup" in fault["mend"]


@pytest.mark.usefixtures("no_schedulers")
@pytest.mark.parametrize("file", ["guard-rules.json", "detectors.toml"])
def test_the_doctor_reads_the_rules_and_the_detectors(muster, home, configure, file):
    configure("")
    (home.config / file).write_text("{ not valid")
    assert f"{file}:1" in muster("doctor", code=1).stdout


@pytest.mark.usefixtures("no_schedulers")
def test_a_model_is_dead_until_a_call_works_again(muster, home):
    FakeModel(home, "no JSON here", {"ready": True})
    assert doctor(muster, "--ask-model", code=1)["model"]["mend"] == "muster doctor --ask-model"
    assert doctor(muster, "--ask-model", code=0)["model"]["state"] == "alive"
