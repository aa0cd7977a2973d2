"""A marked block in the crontab. cron forgets a missed time, so the entry asks every hour."""

import shlex
from pathlib import Path

from muster.base.change import Change
from muster.base.errors import MusterError
from muster.base.home import Home
from muster.setup.background import night_log
from muster.setup.schedulers.job import CHANGED, Job, JobStatus, ask, installed, tell

NAME = "cron"
BEGIN = "# BEGIN muster (muster schedule uninstall removes this)"
END = "# END muster"


def usable(home: Home) -> bool:
    return installed(home, "crontab") is not None


def registered(home: Home) -> bool:
    """The table is the account's, so an entry for another home's night does not count."""
    table = ask(home, "crontab", "-l").output
    return BEGIN in table and _quoted(str(night_log(home))) in table


def preview(home: Home, job: Job) -> list[Change]:
    table = _read(home)
    before, after = (
        text.encode("utf-8", "surrogateescape") for text in (table, with_entry(table, entry(job)))
    )
    return [Change(Path("crontab"), before, after)]


def register(home: Home, job: Job) -> None:
    _write(home, with_entry(_read(home), entry(job)))


def run_now(home: Home) -> bool:
    return False


def standing(home: Home, job: Job) -> JobStatus:
    table = _read(home)
    if BEGIN not in table:
        return JobStatus(False, "has no entry for the night")
    if entry(job) not in table.split("\n"):
        return CHANGED
    return JobStatus(True, f"has the entry, for {job.at.minute} past each hour")


def remove(home: Home) -> None:
    _write(home, with_entry(_read(home), None))


def entry(job: Job) -> str:
    command = " ".join(map(_quoted, job.command))
    return f"{job.at.minute} * * * * {command} >>{_quoted(str(job.log))} 2>&1"


def with_entry(table: str, line: str | None) -> str:
    """The table with Muster's block rewritten in place, added at the end, or (None) removed."""
    lines = table.removesuffix("\n").split("\n") if table else []
    markers = [n for n, text in enumerate(lines) if text.strip() in (BEGIN, END)]
    if markers and [lines[n].strip() for n in markers] != [BEGIN, END]:
        raise MusterError(
            f"crontab line {markers[0] + 1}: Muster's two comment lines do not form one block",
            hint="Remove them and Muster's entry with `crontab -e`, then try again.",
        )
    start, end = markers or (len(lines), len(lines))
    lines[start : end + 1] = [BEGIN, line, END] if line else []
    return "".join(f"{text}\n" for text in lines)


def _quoted(word: str) -> str:
    # cron ends the command at a bare %. Some crons keep the backslash that escapes it, so it
    # goes outside the quotes, where the shell drops it.
    return "\\%".join(shlex.quote(part) for part in word.split("%"))


def _read(home: Home) -> str:
    reply = ask(home, "crontab", "-l")
    if reply.code == 0:
        return reply.output
    # Only "there is none" may count as empty: writing after any other failure erases the table.
    said = reply.errors.lower()
    if "no crontab for" in said or (said.startswith("crontab: can't open") and "no such" in said):
        return ""
    raise MusterError(
        f"crontab -l failed: {reply.errors or f'exit code {reply.code}'}",
        hint="Your crontab was left as it is. Try again when `crontab -l` works.",
    )


def _write(home: Home, table: str) -> None:
    tell(home, "crontab", "-", stdin=table)
    if _read(home) != table:
        raise MusterError(
            "The crontab does not read back as it was written", hint="Look at `crontab -l`."
        )
