import os
import shlex
import subprocess
import sys

import pytest

from support.ledgers import MIGRATION, MONEY, Project, ledger_text

LESSON = ("--when", MIGRATION.when, "--dont", MIGRATION.dont, "--instead", MIGRATION.instead)
LIFTED = "[ledger]\nconfirm_stop = false\n"
with_a_terminal = pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")


@pytest.fixture
def shop(home, monkeypatch):
    project = Project(home)
    monkeypatch.chdir(project.folder)
    return project


def at_a_terminal(*arguments, typed, **env):
    ours, theirs = os.openpty()
    os.write(ours, typed.encode())
    command = [sys.executable, "-m", "muster", "ledger", *arguments]
    try:
        done = subprocess.run(
            command, stdin=theirs, stdout=theirs, stderr=theirs, env=os.environ | env, timeout=60
        )
        return done.returncode, os.read(ours, 100_000).decode()
    finally:
        os.close(ours)
        os.close(theirs)


def test_a_bare_file_is_listed_compared_and_carried_with_no_set_up(muster, tmp_path):
    file = tmp_path / "lessons.md"
    file.write_text(ledger_text(MONEY, MIGRATION))

    def entries(*arguments):
        return muster("ledger", *arguments, "--ledger", file, "--json").json["entries"]

    wanted = {"id": "L1", "state": "clause", "confirmed": False, "seen": 1, "when": MONEY.when}
    assert entries("list")[0].items() >= wanted.items()
    assert entries("similar", *LESSON)[0]["id"] == "L2"
    assert [entry["id"] for entry in entries("carry", "Add VAT to the invoice total")] == ["L1"]
    assert entries("carry", "Write a haiku") == []
    assert muster("ledger", "propose", *LESSON, "--ledger", file, "--json").json["id"] == "P1"
    assert file.read_text() == ledger_text(MONEY, MIGRATION)


def test_a_proposal_is_shown_and_rejected_only_in_its_own_ledger(muster, shop, tmp_path):
    muster("ledger", "propose", *LESSON)
    assert f"INSTEAD: {MIGRATION.instead}" in muster("ledger", "show", "p1").stdout
    muster("ledger", "reject", "P1", "--ledger", tmp_path / "other.md", code=1)
    muster("ledger", "reject", "P1", "--ledger", shop.path)
    assert "already rejected" in muster("ledger", "show", "P1", code=1).stderr


def test_a_broken_entry_fails_list_with_its_line_but_never_stops_carry(muster, shop):
    shop.path.write_text(ledger_text(MIGRATION, MONEY).replace("  DON'T:   edit", "  edit"))
    listed = muster("ledger", "list", "--json", code=1)
    assert "Atlas.md:4: L1 has no DON'T line" in listed.stderr
    assert [entry["id"] for entry in listed.json["entries"]] == ["L2"]
    assert "[L2] (not confirmed" in muster("ledger", "carry", "add VAT to the price").stdout


def test_a_failed_gate_says_why_and_queues_nothing(muster, shop):
    refused = muster("ledger", "propose", *LESSON, "--when", "editing src/db/user.py", code=1)
    assert "Generalization gate failed: WHEN names a one-off path" in refused.stderr
    assert muster("ledger", "list", "--json").json["proposals"] == []


def test_a_script_can_neither_confirm_nor_adopt_nor_retire(muster, shop):
    shop.path.write_text(ledger_text(MONEY))
    muster("ledger", "propose", *LESSON)
    for command in (("confirm", "P1"), ("adopt", "L1"), ("retire", "L1")):
        refused = muster("ledger", *command, stdin="yes\nyes\n", code=1)
        assert "needs a person's confirmation" in refused.stderr
    assert (shop.path.read_text(), shop.ledger.records) == (ledger_text(MONEY), {})


@with_a_terminal
def test_a_person_confirms_with_a_whole_word_and_an_agent_with_a_terminal_cannot(muster, shop):
    muster("ledger", "propose", *LESSON, "--severity", "Data_Loss")
    code, screen = at_a_terminal("confirm", "P1", typed="y\nyes\n", CLAUDECODE="1")
    assert (code, "inside Claude Code" in screen) == (1, True)
    assert at_a_terminal("confirm", "P1", typed="y\ny\n")[0] == 1
    assert not shop.path.exists()
    code, screen = at_a_terminal("confirm", "P1", typed="y\nyes\n")
    assert (code, "+- [L1] (seen 1x, severity: high" in screen) == (0, True)
    assert shop["L1"].confirmed


def test_the_persons_own_setting_lifts_the_stop(muster, shop, configure):
    configure(LIFTED)
    for session in ("a", "b"):
        muster("ledger", "propose", *LESSON, "--session", session)
    muster("ledger", "confirm", "P1")
    assert "Promoted O1 to clause L1" in muster("ledger", "confirm", "p2", "--merge", "o1").stdout
    assert "already confirmed" in muster("ledger", "confirm", "P2", code=1).stderr
    muster("ledger", "edit", "L1", "--commands", "alembic")
    assert "[L1]" in muster("ledger", "carry", "go", "--command", "alembic upgrade").stdout
    shown = muster("ledger", "show", "L1", "--json").json
    assert (shown["seen"], shown["outcome"]["times_carried"]) == (2, 0)


def test_an_override_that_an_agent_recorded_can_be_undone(muster, shop):
    shop.path.write_text(ledger_text(MONEY))
    muster("ledger", "override", "L1")
    assert "marked stale" in muster("ledger", "override", "L1").stdout
    muster("undo")
    assert shop.path.read_text() == ledger_text(MONEY)


def test_settings_inside_a_repository_do_not_lift_it(muster, shop, monkeypatch):
    (shop.folder / "config").mkdir()
    (shop.folder / "config" / "config.toml").write_text(LIFTED)
    monkeypatch.setenv("MUSTER_HOME", str(shop.folder))
    muster("ledger", "propose", *LESSON)
    muster("ledger", "confirm", "P1", code=1)
    assert not shop.path.exists()


def test_an_unrelated_atlas_is_never_overwritten(muster, shop, configure):
    configure(LIFTED)
    shop.path.write_text("# Maps\n")
    refused = muster("ledger", "propose", *LESSON, "--ledger", shop.path, code=1)
    assert "not a ledger" in refused.stderr
    muster("ledger", "propose", *LESSON)
    assert "private/O1" in muster("ledger", "confirm", "P1").stdout
    assert "private/O1" in muster("ledger", "list").stdout
    assert shop.path.read_text() == "# Maps\n"


def test_the_skill_is_installed_as_printed_and_its_example_works(muster, home, shop):
    text = muster("ledger", "skill").stdout
    muster("ledger", "skill", "--install", "claude", "--yes")
    assert (home.user / ".claude/skills/muster-ledger/SKILL.md").read_text() == text
    example = text.partition("```sh")[2].partition("```")[0].replace("\\\n", "")
    assert muster(*shlex.split(example)[1:]).stdout == "P1\n"
