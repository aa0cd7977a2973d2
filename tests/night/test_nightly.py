import pytest

from muster.base.document import Document
from muster.base.locks import locked
from muster.night.nightly import STAGES, Stage
from muster.setup.heartbeat import notice, read_heartbeat
from support.logs import Log
from support.nights import FACT, commit_upstream, every_byte, make_vault

ORDER = """mine lint pull route regenerate banner relint eval explore instructions budgets
    commit backup opinion lessons repeats report"""


def night(muster, *flags, code=0):
    stages = muster("night", *flags, "--json", code=code).json["stages"]
    return {stage["name"]: stage for stage in stages}


def having(stages, status):
    return [name for name, stage in stages.items() if stage["status"] == status]


def test_the_night_is_useful_with_logs_alone(muster, home):
    Log(home).user("fix it").run("pytest", "1 failed", code=1).say("Done, all tests pass.")
    stages = night(muster)
    assert list(stages) == ORDER.split()
    assert having(stages, "ok") == ["mine", "backup", "report"]
    assert stages["route"]["detail"] == "no vault is set up"
    assert all(stage["seconds"] >= 0 and stage["detail"] for stage in stages.values())
    assert read_heartbeat(home).whole


def test_the_lack_of_a_vault_is_said_once(muster):
    said = muster("night", "--dry-run").stdout
    assert said.count("no vault is set up") == 1
    assert "· vault stages skipped" in said
    assert " backup " in said


def test_a_vault_without_git_skips_only_pull_and_commit(muster, home):
    Log(home).user("hello")
    (home.user / ".claude" / "CLAUDE.md").write_text("Be brief.\n")
    root = make_vault(home, under_git=False)
    assert having(night(muster), "skipped") == [
        "pull",
        "instructions",
        "commit",
        "opinion",
        "lessons",
        "repeats",
    ]
    assert FACT in (root / "Billing.md").read_text()


def test_a_second_night_with_nothing_new_changes_nothing_in_the_vault(muster, home):
    root = make_vault(home, under_git=False)
    night(muster)
    before = every_byte(root)
    night(muster)
    assert every_byte(root) == before


def test_only_the_named_machine_writes_to_a_synced_vault(muster, home):
    root = make_vault(home, under_git=False, settings="writer = 'some-other-machine'\n")
    before, stages = every_byte(root), night(muster)
    assert every_byte(root) == before
    assert "some-other-machine" in stages["route"]["detail"]
    assert {"lint", "eval"} <= set(having(stages, "ok"))


@pytest.mark.parametrize("after_a_night", [False, True])
def test_a_dry_run_changes_no_byte(muster, home, after_a_night):
    Log(home).user("hello")
    root = make_vault(home)
    commit_upstream(root, "New.md", "New\n")
    if after_a_night:
        night(muster, "--only", "mine,route,regenerate,backup")
        (root / "_inbox.md").write_text("- Garden has two raised beds\n")
    before, stages = every_byte(home.user), night(muster, "--dry-run")
    assert every_byte(home.user) == before
    assert stages["route"]["detail"] == "dry run: would file 1 fact"


def test_a_failure_stops_only_the_stage_that_needs_it(muster, home, monkeypatch):
    make_vault(home, under_git=False)
    monkeypatch.setitem(STAGES, "regenerate", Stage(lambda night: {}["missing"]))
    stages = night(muster, code=1)
    assert having(stages, "failed") == ["regenerate"]
    assert "KeyError" in stages["regenerate"]["error"]
    assert stages["banner"]["detail"] == "regenerate failed"
    assert {"relint", "eval", "backup", "report"} <= set(having(stages, "ok"))
    assert read_heartbeat(home).finished
    assert "regenerate failed" in notice(home)


def test_a_new_error_of_the_nights_making_stops_the_commit_and_an_old_one_does_not(
    muster, home, monkeypatch
):
    root, broken = make_vault(home), "---\ntype: project\nstatus: sideways\n---\n"
    (root / "Old.md").write_text(broken)
    assert night(muster, "--only", "lint,relint,commit")["commit"]["status"] == "ok"
    spoil = Document.read(root / "Garden.md").edited(broken)
    monkeypatch.setitem(STAGES, "regenerate", Stage(lambda night: night.write("Spoilt", [spoil])))
    stages = night(muster, "--only", "lint,regenerate,relint,commit", code=1)
    assert "Garden.md has a new error" in stages["relint"]["error"]
    assert stages["commit"]["detail"] == "relint failed"


def test_settings_that_do_not_parse_still_leave_a_heartbeat_and_a_report(muster, home, configure):
    configure("[night\n")
    stages = night(muster, "--if-due", code=1)
    assert "config.toml:1" in stages["backup"]["error"]
    assert stages["report"]["status"] == "ok"
    assert "failed" in notice(home)


def test_only_clears_the_failures_of_its_own_stages_and_is_no_whole_night(muster, home, clock):
    root = make_vault(home, under_git=False)
    root.rename(home.user / "unmounted")
    night(muster, code=1)
    whole = read_heartbeat(home).whole
    (home.user / "unmounted").rename(root)
    clock.advance(hours=1)
    assert having(night(muster, "--only", "Route, lint"), "ok") == ["lint", "route"]
    beat = read_heartbeat(home)
    assert ("lint" in beat.failed, "eval" in beat.failed, beat.whole) == (False, True, whole)


def test_a_misspelt_stage_gets_a_suggestion(muster):
    assert "Did you mean backup" in muster("night", "--only", "bakup", code=2).stderr


def test_one_night_runs_at_a_time(muster, home):
    with locked(home, "night"):
        assert "Another night" in muster("night", code=1).stderr
        assert night(muster, "--if-due") == {}
    assert read_heartbeat(home).started is None


def test_if_due_runs_once_a_night_and_catches_up(muster, clock):
    ran = []
    for days in (0, 0, 1, 0, 5):
        clock.advance(days=days)
        ran.append(bool(night(muster, "--if-due")))
    assert ran == [True, False, True, False, True]


def test_if_due_gives_a_failing_night_three_tries(muster, configure, clock):
    configure("[vault]\nfolder = '~/unmounted'\n")
    for _ in range(3):
        night(muster, "--if-due", code=1)
    assert night(muster, "--if-due") == {}
    clock.advance(days=1)
    assert night(muster, "--if-due", code=1)
