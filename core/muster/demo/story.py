"""Three weeks of work on a web shop, lived through the real code up to this morning."""

import shutil

from muster.base import clock
from muster.base.git import GitError
from muster.base.home import Home
from muster.base.settings import change_settings
from muster.demo import mornings, notes, opinions, stock_sync
from muster.demo.grouped_lesson import group_mistakes
from muster.demo.logged_hooks import install_hooks, watch
from muster.demo.logs import read_script, write_logs, write_repositories
from muster.demo.story_dates import Calendar
from muster.mine.mining import mine
from muster.night.due import fell_due
from muster.night.nightly import run_night
from muster.setup.heartbeat import SCHEDULE
from muster.setup.last_seen import write_mark
from muster.triage.now_checks import queue_checks
from muster.vault.folder import Vault


def furnish(home: Home) -> None:
    when = Calendar(fell_due(home))
    set_up = when.at(-12, "08:30")
    sessions = read_script(home, when)
    write_repositories(sessions)
    write_logs(home, sessions)
    if has_git := shutil.which("git"):
        stock_sync.write_project(home, when)
    with clock.stopped_at(set_up):
        opinions.turn_on(home)
        mine(home)
        install_hooks(home)
        write_mark(home, SCHEDULE, scheduler="cron")  # only the record: no scheduler is told

    mornings.keep_a_ledger(home, when)
    if has_git:
        stock_sync.mend_one_line_and_outdate_others(home, when)
    mornings.require_the_tests(home, when)
    mornings.train_the_guard(home, when)
    mornings.judge_older_claims(home, when)
    group_mistakes(home, when)
    for session in sessions:
        if session.events[0].at > set_up:
            watch(home, session)

    with clock.stopped_at(when.last_night):
        vault = notes.write_vault(home, when)
        notes.live_a_week(vault, when)
        opinions.read_exchanges(home)
        _night(home, vault)


def _night(home: Home, vault: Vault) -> None:
    try:
        notes.put_under_git(vault)
        change_settings(home, "backup", branch="muster/laptop").apply()
    except GitError:  # there is no backup without git, and its alarm is no part of the story
        change_settings(home, "backup", enabled=False).apply()
    queue_checks(home, vault, count=1)  # or the night would queue every note of so small a vault
    run_night(home)
