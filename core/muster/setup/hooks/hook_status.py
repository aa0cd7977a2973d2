"""Whether each agent's hooks work, judged by what they logged against what the agent ran."""

import zlib
from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

from muster.agents.hook_setup import hook_setups
from muster.agents.profiles import agent_folder, profile
from muster.base import clock, hook_log, hook_results
from muster.base.document import Document
from muster.base.errors import MusterError
from muster.base.home import Home
from muster.base.text import count
from muster.history import hook_runs
from muster.history.store import history_db, session_turns, sessions
from muster.setup.hooks.installed_command import missing_files
from muster.setup.hooks.native_packages import package_record
from muster.setup.hooks.settings_file import (
    found_with_hooks,
    hook_path,
    installed_commands,
    is_trusted,
    off_switch,
)
from muster.setup.last_seen import past_moment, read_mark
from muster.setup.mechanism import Liveness, Mechanism

_ROUNDING = timedelta(seconds=1)
"""The hook log's times are cut to the second; the agents' are not."""


@dataclass(frozen=True, slots=True)
class HookFailure:
    """Every time that hooks failed with the same words."""

    id: str
    error: str
    agents: tuple[str, ...]
    events: tuple[str, ...]
    times: int
    last: datetime


def status(home: Home) -> dict[str, Mechanism]:
    """For each agent that is on this machine, or had hooks. Starts no process."""
    marks = {agent: read_mark(home, f"hooks-{agent}") for agent in hook_setups()}
    here = found_with_hooks(home)
    agents = [agent for agent in marks if marks[agent].get("installed") or agent in here]
    logged = _last_logged(home) if agents else {}
    found = {
        agent: Mechanism(f"{agent} hooks", *_judged(home, agent, marks[agent], logged.get(agent)))
        for agent in agents
    }
    return {agent: _with_borrowed(home, agent, found, logged.get(agent)) for agent in agents}


def ever_installed(home: Home) -> bool:
    return any(read_mark(home, f"hooks-{a}") or package_record(home, a) for a in hook_setups())


def failures(home: Home) -> list[HookFailure]:
    """Of the last 30 days, the latest first."""
    records = [record for record in _waiting(home) if record["kind"] == "failure"]
    if home.history_db.exists():
        with history_db(home, hook_runs.SCHEMA) as db:
            records += hook_runs.stored_failures(db)
    groups: dict[str, list[tuple[datetime, Mapping[str, Any]]]] = {}
    for record in {record["id"]: record for record in records}.values():
        if (at := past_moment(record["at"])) and clock.now() - at < hook_runs.FAILURES_KEPT:
            groups.setdefault(str(record.get("error")), []).append((at, record))
    found = [
        HookFailure(
            f"{zlib.crc32(error.encode(errors='replace')):08x}",
            error,
            tuple(sorted({record["agent"] for _, record in group})),
            tuple(sorted({str(record.get("event")) for _, record in group})),
            len(group),
            max(at for at, _ in group),
        )
        for error, group in groups.items()
    ]
    return sorted(found, key=lambda failure: failure.last, reverse=True)


def _judged(
    home: Home, agent: str, mark: Mapping[str, Any], logged: datetime | None
) -> tuple[Liveness, str, str]:
    setup = hook_setups()[agent]
    install = f"muster hooks install --agent {agent}"
    broken = Liveness.DEAD if mark.get("installed") else Liveness.NOT_SET_UP
    try:
        document = Document.read(hook_path(home, agent))
        commands = installed_commands(document, agent)
    except MusterError as error:
        return broken, error.message, install
    record = None if commands else package_record(home, agent)
    if not commands and not record:
        gone = f"no longer in {home.short(document.path)}"
        return broken, gone if mark.get("installed") else "not installed", install
    if commands and (fault := _fault(agent, commands)):
        return Liveness.DEAD, fault, install
    if switch := off_switch(document, agent):
        mend = f"Remove {switch} from {home.short(document.path)}"
        return Liveness.DEAD, f"{switch} is set", mend
    if record:
        return _judged_package(home, agent, record, logged)
    # Settings that came from another machine's dotfiles have no mark.
    installed = past_moment(mark.get("at")) or _written(document.path, logged)
    if logged and logged >= installed:
        if silence := _silence(home, agent, logged + _ROUNDING):
            return Liveness.DEAD, silence, install
        return Liveness.ALIVE, f"checked {clock.ago(logged)}", ""
    if silence := _silence(home, agent, installed):
        return Liveness.DEAD, silence, setup.after_install
    if not is_trusted(document, agent):
        return Liveness.NOT_SET_UP, "not yet trusted", setup.after_install
    return Liveness.ALIVE, f"installed {clock.ago(installed)}", ""


def _written(path: Path, logged: datetime | None) -> datetime:
    """A file dated in the future would excuse any silence until then."""
    at = datetime.fromtimestamp(path.stat().st_mtime, UTC)
    return at if at <= clock.horizon() else logged or clock.now() - timedelta(days=1)


def _judged_package(
    home: Home, agent: str, record: Path, logged: datetime | None
) -> tuple[Liveness, str, str]:
    """Only the agent's own PATH matters to a plugin, so silence is the only sign of a fault."""
    installed = _written(record, logged)
    checked = logged if logged and logged + _ROUNDING >= installed else None
    if silence := _silence(home, agent, checked + _ROUNDING if checked else installed):
        mend = f"Put muster-hook on the agent's PATH, or run: muster hooks install --agent {agent}"
        return Liveness.DEAD, f"through the plugin: {silence}", mend
    last = f"checked {clock.ago(checked)}" if checked else f"installed {clock.ago(installed)}"
    return Liveness.ALIVE, f"through the plugin: {last}", ""


def _with_borrowed(
    home: Home, agent: str, found: Mapping[str, Mechanism], logged: datetime | None
) -> Mechanism:
    """Whether an agent runs another's hooks is a setting of its own, so only a call proves it."""
    own = found[agent]
    working = {name for name, one in found.items() if one.state is Liveness.ALIVE}
    lender = next((name for name in hook_setups()[agent].borrows if name in working), "")
    if not lender or own.state is not Liveness.NOT_SET_UP:
        return own
    theirs = f"{profile(lender).title}'s hooks"
    removed = past_moment(read_mark(home, f"hooks-{agent}").get("at"))
    if not logged or (removed and logged <= removed):
        return replace(own, evidence=f"{own.evidence}; no call has come through {theirs}")
    if silence := _silence(home, agent, logged + _ROUNDING):
        return replace(own, state=Liveness.DEAD, evidence=f"through {theirs}: {silence}")
    evidence = f"through {theirs}: checked {clock.ago(logged)}"
    return replace(own, state=Liveness.ALIVE, evidence=evidence)


def _fault(agent: str, commands: Mapping[str, str]) -> str:
    setup = hook_setups()[agent]
    if lacking := [name for event, name in setup.events.items() if event not in commands]:
        return f"no hook for {', '.join(lacking)}"
    gone = missing_files(commands["tool"])
    return f"they run {gone[0]}, which is gone" if gone else ""


def _waiting(home: Home) -> list[dict[str, Any]]:
    return [record for at in (home.data, home.cache) for record in hook_log.waiting(str(at))]


def _last_logged(home: Home) -> dict[str, datetime | None]:
    stamps: dict[str, str] = {}
    if home.history_db.exists():
        with history_db(home, hook_runs.SCHEMA) as db:
            stamps = {a: at for a, at in hook_runs.last_evaluations(db).items() if past_moment(at)}
    for record in _waiting(home):
        if record["kind"] == "evaluation" and past_moment(record["at"]):
            stamps[record["agent"]] = max(record["at"], stamps.get(record["agent"], ""))
    return {agent: past_moment(stamp) for agent, stamp in stamps.items()}


def _silence(home: Home, agent: str, since: datetime) -> str:
    """The alarm, if the agent has run commands since then."""
    if not home.history_db.exists():
        return ""
    if hook_setups()[agent].logs_outcomes:
        with history_db(home) as db:
            ran = hook_runs.commands_since(db, agent, clock.stamp(since))
    else:
        ran = _unhooked_commands(home, agent, since)
    missed = sum(ran[session] for session in _ran_here(home, agent, list(ran)))
    return f"missed {count(missed, 'shell command')} since {clock.when(since)}" if missed else ""


def _unhooked_commands(home: Home, agent: str, since: datetime) -> dict[str, int]:
    """A log with no outcomes may have no times either, so any call to a hook clears a session."""
    called = set(hook_results.kept(cache := str(home.cache)))
    with history_db(home) as db:
        recent = (one.session for one in sessions(db) if one.agent == agent and one.ended > since)
        unheard = [one for one in recent if hook_results.folder(cache, one) not in called]
        horizon = clock.horizon()
        turns = {s: [t for t in session_turns(db, s) if since < t.at <= horizon] for s in unheard}
    return {s: sum(bool(c.command) for t in turns[s] for c in t.calls) for s in unheard}


def _ran_here(home: Home, agent: str, sessions: list[str]) -> list[str]:
    """A session imported from another machine answers to that machine's hooks."""
    if session_log := profile(agent).session_log:
        return [session for session in sessions if session_log(home, session)]
    setup = hook_setups()[agent]
    logs = agent_folder(home, agent).glob(setup.logs) if sessions else ()
    here = " ".join(log.name for log in logs)
    return [session for session in sessions if setup.in_log_name(session) in here]
