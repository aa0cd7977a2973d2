"""The guide is followed as written: its commands, its numbered steps' keys, and what it quotes."""

import asyncio
import os
import re
import shlex
import sys
from pathlib import Path

from click.testing import CliRunner

from muster.base.git import git
from muster.cli.main import muster
from muster.demo import notes, stock_sync
from muster.demo.logs import read_script, write_logs, write_repositories
from muster.demo.story_dates import Calendar
from muster.night.due import fell_due
from support.app import running
from support.programs import CRONTAB, Programs, posix_only

pytestmark = posix_only

PAGE = Path(__file__).parents[1] / "docs" / "first-week.md"
STEP = re.compile(
    r"(?m)^\$ (?P<command>.+)\n(?P<quoted>(?:(?!\$ |```).*\n)*)|^(?:(?:\d\.|  ) .*\n)+"
)
REMOTE = "git@example.com:me/muster-backup.git"


def newcomers_home(home):
    """The demo's logs, repositories and notes, before Muster has seen any of them."""
    when = Calendar(fell_due(home))
    sessions = read_script(home, when)
    write_repositories(sessions)
    write_logs(home, sessions)
    stock_sync.write_project(home, when)
    for source in notes.SHIPPED.rglob("*.md"):
        note = home.user / "notes" / source.relative_to(notes.SHIPPED)
        note.parent.mkdir(parents=True, exist_ok=True)
        note.write_text(when.dated(source.read_text(encoding="utf-8")), encoding="utf-8")
    (home.user / "Sync").mkdir()
    git(home.user, "init", "--quiet", "--bare", "remote.git")
    git(home.user, "config", "--global", f"url.{home.user}/remote.git.insteadOf", REMOTE)


def typed(arguments):
    """What a person sees who runs this at a terminal, and says yes to each question."""
    with CliRunner().isolation("y\n" * 9) as (_, _, seen):
        sys.stdin.isatty = sys.stderr.isatty = lambda: True
        code = muster.main(arguments, standalone_mode=False)
        sys.stdout.flush()
        sys.stderr.flush()
        return code or 0, seen.getvalue().decode()


async def in_the_app(home, keys):
    async with running(home) as app:
        for key in keys:
            before = app.screen
            await app.press(key)
            assert app.screen != before, f"{key} does nothing here:\n{before}"


def lines(text):
    """Dates, commit ids and the width of columns differ from run to run."""
    text = re.sub(r"\d{4}-\d\d-\d\d|\b[0-9a-f]{7}\b", "*", text)
    return [" ".join(line.split()) for line in text.splitlines()]


def test_a_newcomer_can_follow_the_guide(home, tmp_path, monkeypatch):
    newcomers_home(home)
    Programs(tmp_path, monkeypatch).add("crontab", CRONTAB)
    monkeypatch.setenv("GIT_ALLOW_PROTOCOL", "file")
    page, followed = PAGE.read_text(encoding="utf-8"), 0

    for step in STEP.finditer(page):
        if not step["command"]:
            if keys := re.findall(r"(?m)^\d\. Press `(\w+)`", step[0]):
                asyncio.run(in_the_app(home, keys))
                followed += len(keys)
            continue
        program, *arguments = map(os.path.expanduser, shlex.split(step["command"]))
        followed += 1
        if program == "cd":
            monkeypatch.chdir(*arguments)
        elif arguments:  # a bare `muster` opens the app, which the numbered steps do
            code, seen = typed(arguments)
            assert (program, code) == ("muster", int(": error " in step["quoted"])), seen
            assert [x for x in lines(step["quoted"]) if x not in lines(seen)] == [], seen

    assert followed == len(re.findall(r"(?m)^(?:\$|\d\.) ", page))
    assert git(home.user / "remote.git", "branch")
