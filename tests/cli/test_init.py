import json

import pytest
from click.testing import _NamedTextIOWrapper

from muster.base.git import git
from muster.model.settings import model_settings
from muster.night.nightly import STAGES
from muster.setup.settings import backup_settings
from muster.vault.folder import configured_vault
from support.logs import Log
from support.model import FakeModel
from support.nights import every_byte
from support.programs import CRONTAB, Programs, posix_only

pytestmark = posix_only


@pytest.fixture(autouse=True)
def crontab(tmp_path, monkeypatch):
    programs = Programs(tmp_path, monkeypatch)
    programs.add("crontab", CRONTAB)
    (programs.folder / "table").write_text("0 9 * * 1 report\n")
    return programs.folder / "table"


@pytest.fixture
def claude(home):
    folder = home.user / ".claude"
    (folder / "projects" / "-src-shop" / "memory").mkdir(parents=True)
    (folder / "projects" / "-src-shop" / "memory" / "MEMORY.md").write_text("- a fact\n")
    (folder / "settings.json").write_text('{\n  "model": "opus"\n}\n')
    (folder / "CLAUDE.md").write_text("Be brief.\n")
    return folder


def test_with_nobody_to_ask_it_says_what_it_found_and_changes_nothing(muster, home, claude):
    (home.user / ".config" / "obsidian").mkdir(parents=True)
    (home.user / "Brain").mkdir()
    known = {"vaults": {"1": {"path": str(home.user / "Brain")}, "2": {"path": "/gone"}}}
    (home.user / ".config" / "obsidian" / "obsidian.json").write_text(json.dumps(known))
    before, found = every_byte(home.user), muster("init").stdout
    assert all(name in found for name in ("claude logs", "-src-shop/memory", "~/Brain"))
    assert "/gone" not in found
    assert every_byte(home.user) == before
    assert "--yes" in muster("init", "--vault", "notes", code=1).stderr
    assert not (home.user / "notes").exists()
    assert not home.settings_file.exists()


def test_a_vault_alone_installs_nothing_and_is_enough_for_a_night(muster, home, claude, crontab):
    agent_files = every_byte(claude)
    muster("init", "--vault", "notes", "--yes")
    assert configured_vault(home).root == (home.user / "notes").resolve()
    assert (every_byte(claude), crontab.read_text()) == (agent_files, "0 9 * * 1 report\n")
    assert len(muster("night", "--json").json["stages"]) == len(STAGES)


def test_it_can_be_rerun_and_remove_takes_out_all_but_the_data(muster, home, claude, crontab):
    agent_files = every_byte(claude)
    flags = ("--vault", "notes", "--hooks", "--instructions", "--backup", "--schedule", "--yes")
    muster("init", *flags)
    installed = every_byte(claude), crontab.read_text(), home.settings_file.read_text()
    assert "muster" in (claude / "settings.json").read_text()
    assert "muster:router" in (claude / "CLAUDE.md").read_text()
    assert "--if-due" in crontab.read_text()
    assert backup_settings(home).files == ("~/.claude/CLAUDE.md",)
    muster("init", *flags)
    assert (every_byte(claude), crontab.read_text(), home.settings_file.read_text()) == installed

    notes = every_byte(home.user / "notes")
    muster("init", "--remove", "--yes")
    assert (every_byte(claude), crontab.read_text()) == (agent_files, "0 9 * * 1 report\n")
    assert every_byte(home.user / "notes") == notes
    assert home.decisions_db.exists()
    muster("doctor")


def test_the_guide_shows_each_change_and_takes_no_for_an_answer(
    muster, home, claude, crontab, monkeypatch
):
    monkeypatch.setattr(_NamedTextIOWrapper, "isatty", lambda self: True)
    agent_files = every_byte(claude)
    vault, hooks, block, backup, schedule = "~/notes\ny\n", "n\n", "n\n", "\n\ny\n", "y\n"
    shown = muster("init", stdin=vault + hooks + block + backup + schedule).stderr
    assert shown.index("PreToolUse") < shown.index("Install hooks for claude?")
    assert every_byte(claude) == agent_files
    assert configured_vault(home)
    assert "--if-due" in crontab.read_text()


def test_a_backup_remote_is_tried_at_once_and_may_hold_no_password(muster, home, tmp_path):
    address = "https://me:" + "hunter2hunter2" + "@example.com/backup.git"
    assert "hunter2" not in muster("init", "--backup-remote", address, "--yes", code=1).stderr
    assert not home.settings_file.exists()
    git(tmp_path, "init", "--bare", "remote.git")
    said = muster("init", "--backup-remote", tmp_path / "remote.git", "--yes").stdout
    assert "read back from the remote" in said


def test_one_step_that_fails_does_not_hold_up_the_next(muster, claude, crontab):
    (claude / "settings.json").write_text("{ not valid")
    assert "settings.json" in muster("init", "--hooks", "--schedule", "--yes", code=1).stderr
    assert "--if-due" in crontab.read_text()


@pytest.mark.parametrize(("typed", "on"), [("y\ncodex\n", True), ("n\n", None)])
def test_a_second_opinion_is_offered_once_with_a_sample(
    muster, home, crontab, monkeypatch, typed, on
):
    monkeypatch.setattr(_NamedTextIOWrapper, "isatty", lambda self: True)
    model = FakeModel(home)
    Log(home).user("fix the total").say("Fixed.").user("still wrong")
    before = "\nn\nn\n\n\n"  # the vault, hooks, the block and the backup
    shown = muster("init", stdin=f"{before}{typed}n\n").stderr
    assert shown.index('"reply": "still wrong"') < shown.index("Let fake give a second opinion?")
    assert (model_settings(home).second_opinion, model.calls) == (on, [])
    assert model_settings(home).exclude_agents == (("codex",) if on else ())
    assert "second opinion" not in muster("init", stdin=f"{before}n\nn\n").stderr
