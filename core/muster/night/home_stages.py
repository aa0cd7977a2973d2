"""The stages that need no vault: reading the logs, and backing up."""

from muster.base.errors import MusterError
from muster.base.home import Home
from muster.base.text import count
from muster.history.exclusions import doubts
from muster.history.last_import import last_import
from muster.history.log_places import places
from muster.history.settings import history_settings
from muster.lessons.routines import look_for_routines_weekly
from muster.mine.mining import mine as mine_logs
from muster.night.backup.backing_up import back_up, finish_without_a_backup
from muster.night.stage import Night, Skipped
from muster.setup.losses import described, lost_sessions
from muster.setup.settings import backup_settings


def mine(night: Night) -> str:
    home = night.home
    agents = sorted({place.agent for place in places(home) if place.path.exists()})
    if not agents and not home.history_db.exists() and not any(home.data.glob("hook-log*")):
        _fail_if_lost(home)
        raise Skipped("no agent's logs were found")
    night.unless_dry(f"import new logs of {', '.join(agents) or 'no agent'}")
    mined = mine_logs(home)
    night.findings += doubts(home, "[history] exclude", history_settings(home).exclude)
    if last := last_import(home):
        night.findings += [f"{home.short(p.path)}:{p.line}: {p.reason}" for p in last.problems]
        if last.silent:
            raise MusterError(
                f"New logs of {' and '.join(last.silent)} gave no messages",
                hint="Their format may have changed. Upgrade Muster before the agent deletes them.",
            )
    _fail_if_lost(home)
    look_for_routines_weekly(home)
    said = f"{count(mined.sessions, 'session')}, {count(mined.tool_calls, 'tool call')} stored"
    if mined.unreadable_files:
        said += f"; could not read {count(mined.unreadable_files, 'file')}"
    return said


def _fail_if_lost(home: Home) -> None:
    if lost := lost_sessions(home):
        raise MusterError(described(lost), hint="`muster restore` merges the snapshots back in.")


def backup(night: Night) -> str:
    if not backup_settings(night.home).enabled:
        if not night.dry_run:
            finish_without_a_backup(night.home)
        raise Skipped("turned off in the settings")
    night.unless_dry("back up")
    made = back_up(night.home)
    night.findings += made.notes
    if not (made.commit or made.snapshot):
        raise Skipped(made.summary)
    return made.summary
