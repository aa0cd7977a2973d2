"""Against the real programs. The crontab and the daemon live in a private mount namespace.

MUSTER_TEST_CRON may name a folder where Debian's `cron` package was unpacked with `dpkg -x`.
"""

import json
import os
import shlex
import shutil
import subprocess
import sys
from datetime import datetime, time, timedelta
from pathlib import Path

import pytest

from muster.base.change import apply_all
from muster.review.agenda import agenda
from muster.setup.health import mechanisms
from muster.setup.schedulers import systemd
from muster.setup.schedulers.job import Job
from support.logs import Log

pytestmark = pytest.mark.system
MUSTER = f"{shlex.quote(sys.executable)} -m muster"
PRIVATE = """set -e
mount -t tmpfs none /var/spool; mount -t tmpfs none /run; mkdir -p /var/spool/cron/crontabs
"""


def needs(*programs):
    if missing := [program for program in programs if not shutil.which(program)]:
        pytest.skip(f"needs {', '.join(missing)}")


def in_private(script, **env):
    """The PID namespace ends every process of the script with it."""
    needs("unshare")
    if os.geteuid():
        pytest.skip("needs root")
    command = [
        "unshare",
        "--mount",
        "--pid",
        "--fork",
        "--kill-child",
        "sh",
        "-c",
        PRIVATE + script,
    ]
    done = subprocess.run(
        command, env=os.environ | env, capture_output=True, text=True, timeout=240
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def test_systemd_accepts_the_units(home, tmp_path):
    needs("systemd-analyze")
    python = tmp_path / "my apps 100% $x" / "python"
    python.parent.mkdir()
    python.symlink_to(sys.executable)
    units = systemd.preview(home, Job((str(python), "a $b %c"), time(3, 30), tmp_path / "log"))
    apply_all(units)

    def verify():
        command = ["systemd-analyze", "--user", "--recursive-errors=no", "verify"]
        env = os.environ | {"XDG_RUNTIME_DIR": str(tmp_path)}
        done = subprocess.run([*command, *(u.path for u in units)], env=env, capture_output=True)
        return done.returncode, done.stdout + done.stderr

    assert verify() == (0, b"")
    python.unlink()
    assert verify()[0] == 1


def test_debians_crontab_takes_the_entry_and_gives_the_rest_back(monkeypatch):
    if unpacked := os.environ.get("MUSTER_TEST_CRON"):
        monkeypatch.setenv("PATH", str(Path(unpacked, "usr/bin")), prepend=os.pathsep)
    needs("crontab")
    with_entry, without = in_private(f"""
        {MUSTER} schedule install --scheduler cron --yes >&2; {MUSTER} schedule uninstall >&2
        echo '0 9 * * 1 true' | crontab -
        {MUSTER} schedule install --scheduler cron --yes >&2
        {MUSTER} schedule status >&2
        crontab -l; echo ====
        {MUSTER} schedule uninstall >&2
        crontab -l
    """).split("====\n")
    assert "night --if-due" in with_entry
    assert without == "0 9 * * 1 true\n"


def test_a_real_cron_fires_a_night_that_today_then_shows(home, tmp_path, monkeypatch):
    needs("busybox")
    (tmp_path / "crontab").symlink_to(shutil.which("busybox"))
    monkeypatch.setenv("PATH", str(tmp_path), prepend=os.pathsep)
    monkeypatch.setenv("MUSTER_HOME", str(tmp_path / "it's 100% mine"))
    home = type(home).find()
    Log(home).user("fix the build").run("make", "ok").say("Done, the build passes.")
    soon = datetime.now() + timedelta(seconds=80)
    status = in_private(
        f"""
        {MUSTER} schedule install --scheduler cron --time {soon:%H:%M} --yes >&2
        env -i HOME="$HOME" busybox crond -f -c /var/spool/cron/crontabs &
        until grep -qs '"whole": "' "$DATA/heartbeat.json"; do sleep 1; done
        {MUSTER} schedule status --json
        """,
        DATA=str(home.data),
    )
    assert "called just now" in json.loads(status)["mechanisms"][0]["evidence"]
    night = mechanisms(home)[0]
    assert (night.name, night.state, night.evidence) == ("night", "alive", "last ran just now")
    (report,) = (entry for entry in agenda(home).entries if entry.kind.name == "night_report")
    shown = "\n".join(line.text for section in report.item.detail() for line in section.lines)
    assert "1 session, 1 tool call stored" in shown
