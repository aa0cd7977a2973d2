"""The stages that need no vault: reading the logs, and backing up."""

from muster.base.errors import MusterError
from muster.base.text import count
from muster.history.last_import import last_import
from muster.history.log_places import places
from muster.lessons.routines import look_for_routines_weekly
from muster.mine.mining import mine as mine_logs
from muster.night.backup.backing_up import back_up
from muster.night.stage import Night, Skipped
from muster.setup.settings import backup_settings


def mine(night: Night) -> str:
    home = night.home
    agents = sorted({place.agent for place in places(home) if place.path.exists()})
    if not agents and not home.history_db.exists() and not any(home.data.glob("hook-log*")):
        raise Skipped("no agent's logs were found")
    night.unless_dry(f"import new logs of {', '.join(agents) or 'no agent'}")
    mined = mine_logs(home)
    if last := last_import(home):
        night.findings += [f"{home.short(p.path)}:{p.line}: {p.reason}" for p in last.problems]
        if last.silent:
            raise MusterError(
                f"New logs of {' and '.join(last.silent)} gave no messages",
                hint="Their format may have changed. Upgrade Muster before the agent deletes them.",
            )
    look_for_routines_weekly(home)
    said = f"{count(mined.sessions, 'session')}, {count(mined.tool_calls, 'tool call')} stored"
    if mined.unreadable_files:
        said += f"; could not read {count(mined.unreadable_files, 'file')}"
    return said


def backup(night: Night) -> str:
    if not backup_settings(night.home).enabled:
        raise Skipped("turned off in the settings")
    night.unless_dry("back up")
    made = back_up(night.home)
    night.findings += made.notes
    if not (made.commit or made.snapshot):
        raise Skipped(made.summary)
    return made.summary
