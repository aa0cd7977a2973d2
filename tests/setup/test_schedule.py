import plistlib
import re
import shlex
import sys
from datetime import time
from pathlib import Path
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st

from muster.setup import schedule
from muster.setup.heartbeat import read_heartbeat
from muster.setup.schedulers import cron, launchd, windows
from muster.setup.schedulers.job import Job
from support.programs import CRONTAB, Programs, posix_only

pytestmark = posix_only

SYSTEMCTL = """
case "$2" in
  show) printf 'ActiveState=%s\\nUnitFileState=enabled\\n' "$(cat "$HERE/state")";;
  enable) echo active > "$HERE/state";;
  start) unit="$HOME/.config/systemd/user/$4"; {start};;
esac
"""
STARTS_THE_JOB = """env -i /bin/sh -c "$(sed -n 's/^ExecStart=//p' "$unit")" """
AWKWARD = Job(("/my apps/100%/it's/python", "-m", "$HOME & <more>"), time(4, 5), Path("/a b/log"))


@pytest.fixture(autouse=True)
def programs(tmp_path, monkeypatch):
    return Programs(tmp_path, monkeypatch)


def status(muster, code):
    return muster("schedule", "status", "--json", code=code).json["mechanisms"][0]


def test_with_no_scheduler_it_says_what_to_do(muster, home):
    assert "muster night --if-due" in muster("schedule", "install", "--yes", code=1).stderr
    assert status(muster, 0)["state"] == "not set up"
    assert not home.data.exists()


def test_install_proves_itself_through_the_scheduler_in_its_bare_environment(
    muster, programs, monkeypatch, tmp_path
):
    monkeypatch.setenv("MUSTER_HOME", str(tmp_path / "elsewhere"))
    monkeypatch.setenv("SOME_API_KEY", "not-for-the-record")
    programs.add("systemctl", SYSTEMCTL.format(start=STARTS_THE_JOB))
    assert "Proved" in muster("schedule", "install", "--yes").stdout
    assert read_heartbeat(type(programs.home).find()).whole
    assert "not-for-the-record" not in (tmp_path / "elsewhere/data/schedule.json").read_text()
    assert "called just now" in status(muster, 0)["evidence"]


def test_install_fails_when_the_scheduler_takes_the_job_and_never_starts_it(
    muster, programs, monkeypatch
):
    monkeypatch.setattr(schedule, "START_SECONDS", 0)
    programs.add("systemctl", SYSTEMCTL.format(start="true"))
    assert "did not start it" in muster("schedule", "install", "--yes", code=1).stderr


def test_status_believes_the_scheduler_and_not_the_file(muster, programs):
    programs.add("systemctl", SYSTEMCTL.format(start="true"))
    schedule.install(programs.home, schedule.plan(programs.home))
    assert status(muster, 0)["state"] == "alive"
    (programs.folder / "state").write_text("inactive")
    assert "inactive" in status(muster, 1)["evidence"]


def test_systemd_with_no_user_manager_gives_way_to_cron(muster, programs):
    programs.add("systemctl", "echo Failed to connect to bus >&2; exit 1")
    programs.add("crontab", CRONTAB)
    assert "not proved yet" in muster("schedule", "install", "--yes").stdout
    assert sys.executable in (programs.folder / "table").read_text()


def test_a_new_scheduler_takes_the_job_from_the_old(programs):
    programs.add("crontab", CRONTAB)
    schedule.install(programs.home, schedule.plan(programs.home))
    programs.add("systemctl", SYSTEMCTL.format(start="true"))
    schedule.install(programs.home, schedule.plan(programs.home))
    assert [holder.NAME for holder in schedule.holders(programs.home)] == ["systemd"]


def test_the_persons_crontab_survives_install_and_uninstall(muster, programs):
    programs.add("crontab", CRONTAB)
    table, theirs = programs.folder / "table", b"MAILTO=me\n\n# caf\xe9\n0 9 * * 1 report\n"
    table.write_bytes(theirs)
    for at in ("3:30", "4:15am"):
        muster("schedule", "install", "--time", at, "--yes")
    assert re.findall(rb"(?m)^(\d+) .*--if-due", table.read_bytes()) == [b"15"]
    assert status(muster, 0)["state"] == "alive"
    muster("schedule", "uninstall")
    assert table.read_bytes() == theirs


def test_uninstall_in_another_home_leaves_this_ones_entry(muster, programs, monkeypatch, tmp_path):
    programs.add("crontab", CRONTAB)
    muster("schedule", "install", "--yes")
    monkeypatch.setenv("MUSTER_HOME", str(tmp_path / "trial"))
    muster("schedule", "uninstall")
    assert "--if-due" in (programs.folder / "table").read_text()


def test_a_crontab_that_cannot_be_read_is_never_written(muster, programs):
    programs.add("crontab", "echo 'crontab: Permission denied' >&2; exit 1")
    assert "left as it is" in muster("schedule", "install", "--yes", code=1).stderr
    assert "-" not in programs.calls("crontab")


def test_a_refused_install_is_not_recorded(muster, programs):
    programs.add("crontab", '[ "$1" = -l ] || exit 1')
    muster("schedule", "install", "--yes", code=1)
    assert status(muster, 0)["state"] == "not set up"


def test_nothing_is_installed_unasked(muster, programs):
    programs.add("crontab", CRONTAB)
    assert "--if-due" in muster("schedule", "install", code=1).stderr
    assert not (programs.folder / "table").exists()


def test_status_notices_a_changed_time_and_a_daemon_that_never_calls(
    muster, programs, configure, clock
):
    programs.add("crontab", CRONTAB)
    muster("schedule", "install", "--yes")
    clock.advance(hours=2)
    assert "is its daemon running" in status(muster, 1)["evidence"]
    configure('[night]\ntime = "05:10"\n')
    assert "differs from the settings" in status(muster, 1)["evidence"]


def test_a_temporary_environment_is_refused(muster, monkeypatch):
    monkeypatch.setattr(sys, "executable", "/home/me/.cache/uv/archive-v0/x/bin/python")
    assert "temporary environment" in muster("schedule", "install", "--yes", code=1).stderr


@given(st.lists(st.text(st.characters(exclude_characters="\n")), max_size=6))
def test_a_cron_block_comes_out_as_it_went_in(lines):
    table = "".join(f"{line}\n" for line in lines)
    twice = cron.with_entry(cron.with_entry(table, "one"), "two")
    assert twice == cron.with_entry(table, "two")
    assert cron.with_entry(twice, None) == table


@pytest.mark.parametrize("percent", ["%", "\\%"], ids=["vixie", "busybox"])
def test_awkward_paths_reach_crons_shell_whole(percent):
    line = cron.entry(AWKWARD).split(" ", 5)[5]
    assert not re.search(r"(?<!\\)%", line)
    assert shlex.split(line.replace("\\%", percent))[:4] == [*AWKWARD.command, ">>/a b/log"]


def test_the_launchd_agent_catches_up_and_is_loaded_before_it_is_started(programs):
    programs.add("launchctl")
    launchd.register(programs.home, AWKWARD)
    launchd.run_now(programs.home)
    file = programs.home.user / "Library/LaunchAgents/muster.night.plist"
    agent = plistlib.loads(file.read_bytes())
    assert agent["ProgramArguments"] == list(AWKWARD.command)
    assert (agent["StartCalendarInterval"], agent["RunAtLoad"]) == ({"Hour": 4, "Minute": 5}, True)
    assert [c.split()[0] for c in programs.calls("launchctl")] == [
        "bootout",
        "bootstrap",
        "kickstart",
    ]
    assert launchd.standing(programs.home, AWKWARD).active
    programs.add("launchctl", "exit 113")
    assert not launchd.standing(programs.home, AWKWARD).active
    launchd.remove(programs.home)
    assert not file.exists()


@pytest.mark.parametrize(("folder", "warned"), [("Documents/notes", True), ("notes", False)])
def test_a_vault_that_macos_guards_gets_a_hint(
    programs, configure, muster, monkeypatch, folder, warned
):
    programs.add("launchctl")
    configure(f'[vault]\nfolder = "~/{folder}"\n')
    monkeypatch.setattr(schedule, "START_SECONDS", 0)

    said = muster("schedule", "install", "--scheduler", "launchd", "--yes", code=1).output

    assert ("Full Disk Access" in " ".join(said.split())) == warned


def test_the_windows_task_suits_a_laptop(programs):
    programs.add(
        "schtasks", 'case $1 in /Create) cp "$5" "$HERE/task";; *) cat "$HERE/task";; esac'
    )
    windows.register(programs.home, AWKWARD)
    held = programs.folder / "task"
    task = ElementTree.parse(held)
    assert task.findtext(".//{*}Arguments") == '-m "$HOME & <more>"'
    assert task.findtext(".//{*}StartWhenAvailable") == "true"
    assert task.findtext(".//{*}DisallowStartIfOnBatteries") == "false"
    assert windows.standing(programs.home, AWKWARD).active
    held.write_text("<Settings><Enabled>false</Enabled></Settings>")
    assert "disabled" in windows.standing(programs.home, AWKWARD).says
