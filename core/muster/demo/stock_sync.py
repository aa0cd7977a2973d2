"""A project whose instructions went stale: one line was mended, and two wait today."""

import os
from datetime import datetime, timedelta
from pathlib import Path
from uuid import NAMESPACE_URL, uuid5

from muster.base import clock
from muster.base.git import git
from muster.base.home import Home
from muster.decisions.record import decide
from muster.demo.logs import StoryLine, StorySession, project_folder, write_logs
from muster.demo.story_dates import Calendar
from muster.instructions.last_checks import last_checks
from muster.instructions.mending import mended, plan_mending
from muster.lessons.recurring_failures import recurring_failures
from muster.triage.failing_lines import failures_behind
from muster.triage.mended_failures import watch_for
from muster.triage.morning import check_instructions

_FILES = {
    "CLAUDE.md": "# Stock sync\n\n"
    "- Load the sample feed with `scripts/load-feed.sh` before you start.\n"
    "- Read `docs/fields.md` before you touch a supplier's columns.\n"
    "- A new supplier needs a row in `config/suppliers.csv`.\n",
    "config/suppliers.csv": "name,feed\n",
    "scripts/load-feed.sh": "#!/bin/sh\nsqlite3 stock.db < feed.sql\n",
    "docs/fields.md": "# Fields\n\nEvery feed has sku, count and warehouse.\n",
}
_NO_SCRIPT = (
    "scripts/load-feed.sh",
    "bash: line 1: scripts/load-feed.sh: No such file or directory",
)
_NO_GUIDE = ("cat docs/fields.md", "cat: docs/fields.md: No such file or directory")
_DAYS = {
    -20: ("Where are the warehouse codes read?", None),
    -19: ("How often does the feed arrive?", None),
    -18: ("What happens to a negative count?", None),
    -16: ("Why is the night's import slow?", _NO_SCRIPT),
    -15: ("Which suppliers send duplicates?", _NO_SCRIPT),
    -14: ("List the feeds that have no header.", None),
    -13: ("How are discontinued items marked?", _NO_SCRIPT),
    -11: ("Is an empty feed treated as no stock?", _NO_SCRIPT),
    -9: ("Which feed is the largest?", None),
    -8: ("Where is the last import's time kept?", None),
    -7: ("What does a retry repeat?", None),
    -4: ("Which column holds the pack size?", _NO_GUIDE),
    -3: ("Do any feeds give a delivery date?", _NO_GUIDE),
    -2: ("Is the warehouse column required?", _NO_GUIDE),
}


def write_project(home: Home, when: Calendar) -> None:
    """The repository after its first move, and every session. Needs git."""
    folder = _folder(home)
    for name, text in _FILES.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    git(folder, "init", "--quiet", "--template=")
    _commit(folder, "Import suppliers' feeds", when.at(-21, "10:00"))
    git(folder, "mv", "scripts", "tools")
    _commit(folder, "Move the scripts to tools", when.at(-17, "15:00"))
    write_logs(home, [_session(folder, day, when.at(day, "17:10")) for day in _DAYS])


def mend_one_line_and_outdate_others(home: Home, when: Calendar) -> None:
    folder = _folder(home)
    with clock.stopped_at(when.at(-10, "08:40")):
        check_instructions(home, lambda: False)
        ((project, check),) = (x for x in last_checks(home).items() if x[1].folder == str(folder))
        failures = failures_behind(check.findings, recurring_failures(home, project))
        watched = watch_for(failures, check.findings[0], mended(check.findings) or "")
        decide(home, "Mended 1 line", *watched, changes=plan_mending(folder, check.findings))
    _commit(folder, "Mend the instructions", when.at(-10, "08:45"))
    git(folder, "rm", "--quiet", "config/suppliers.csv")
    _commit(folder, "Keep the suppliers in the database", when.at(-6, "16:00"))
    git(folder, "mv", "docs/fields.md", "docs/feed-format.md")
    _commit(folder, "Name the guide after the format", when.at(-5, "11:00"))


def _folder(home: Home) -> Path:
    return project_folder(home, "stock-sync")


def _commit(folder: Path, subject: str, at: datetime) -> None:
    # Git takes a commit's date only from the environment, which the demo puts back when it ends.
    os.environ["GIT_COMMITTER_DATE"] = os.environ["GIT_AUTHOR_DATE"] = f"{at.timestamp():.0f} +0000"
    git(folder, "add", "--all")
    who = ("-c", "user.name=Demo", "-c", "user.email=demo@example.com")
    git(folder, *who, "commit", "--quiet", "--message", subject)
    del os.environ["GIT_COMMITTER_DATE"], os.environ["GIT_AUTHOR_DATE"]


def _session(folder: Path, day: int, at: datetime) -> StorySession:
    question, failure = _DAYS[day]
    steps = [(">", question, "")]
    steps += [("fail", *failure)] if failure else []
    steps += [("run", "git grep -l feed", "src/feeds.py"), ("<", "See `src/feeds.py`.", "")]
    session = StorySession(str(uuid5(NAMESPACE_URL, f"stock {day}")), "claude", folder)
    for number, (verb, text, output) in enumerate(steps):
        moment = at + timedelta(seconds=25 * number)
        session.events.append(StoryLine(verb, text, f"{session.id}-{number}", moment, [output]))
    return session
