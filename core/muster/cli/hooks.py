"""`muster hooks`: install, remove and check the agents' hooks."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict

import click

from muster.agents.hook_setup import hook_setups
from muster.agents.profiles import profile, titles
from muster.base import clock
from muster.base.errors import MusterError
from muster.base.home import Home
from muster.base.text import count, one_line
from muster.cli.output import (
    agreed,
    json_option,
    note,
    say,
    say_json,
    say_table,
    show_changes,
    yes_option,
)
from muster.decisions.record import decide
from muster.setup.health import Mechanism
from muster.setup.hooks import hook_status
from muster.setup.hooks import installing as setup
from muster.setup.hooks.advisories import rates
from muster.setup.hooks.native_packages import package_record
from muster.setup.hooks.settings import OPT_IN, advisory_change, hook_settings
from muster.setup.hooks.settings_file import found_with_hooks

_AGENTS = list(hook_setups())
_NO_AGENT = f"Found no folder of {titles(_AGENTS)}"

agent_option = click.option(
    "--agent",
    "agents",
    type=click.Choice(_AGENTS, case_sensitive=False),
    multiple=True,
    help="Default: every agent on this machine.",
)


@click.group()
def hooks() -> None:
    """Install and check the agents' hooks.

    The hooks check each shell command against the guard's rules, give the agent its clauses and
    memory, and tell you when a closing claim is contradicted.

    \b
    Examples:
      muster hooks install
      muster hooks install --agent codex --yes
      muster hooks status
    """


@hooks.command()
@agent_option
@yes_option
@json_option
def install(agents: Sequence[str], yes: bool, as_json: bool) -> None:
    """Add Muster's hooks to an agent's user-level settings.

    Shows the change, keeps everything else in the file, and runs the command once as proof.

    \b
    Examples:
      muster hooks install --agent claude
    """
    home = Home.find()
    if not (agents := list(dict.fromkeys(agents)) or found_with_hooks(home)):
        raise MusterError(
            _NO_AGENT,
            hint=f"Name one: `muster hooks install --agent {_AGENTS[0]}`.",
        )
    changes = {agent: setup.plan(home, agent) for agent in agents}
    show_changes(changes.values())
    if any(changes.values()) and not agreed("Install these hooks?", yes=yes):
        raise MusterError("Nothing was changed")
    done, failures = [], []
    for agent, change in changes.items():
        try:
            done.append(setup.install(home, agent, change))
        except MusterError as failure:  # one agent's shell is no reason to leave out the others
            failures.append(failure)
    if done and as_json:
        say_json({"installed": done})
    elif done:
        _say_installed(home, done)
    if failures:
        raise MusterError("\n".join(map(str, failures)))


def _say_installed(home: Home, done: Sequence[setup.Installed]) -> None:
    for one in done:
        state = "installed" if one.changed else "already"
        say(f"{profile(one.agent).title}: hooks {state} in {home.short(one.path)}")
        say(f"  Ran the command once: {one.proof}.")
        if package_record(home, one.agent):
            say("  Muster's plugin is on too. Its hooks stand aside for these.")
        if one.needs:
            say(f"  {one.needs}")
    say(f"Rules that block: {', '.join(done[0].blocking) or 'none'}. The others only watch.")


@hooks.command()
@agent_option
@yes_option
@json_option
def uninstall(agents: Sequence[str], yes: bool, as_json: bool) -> None:
    """Remove Muster's hooks, and nothing else.

    \b
    Examples:
      muster hooks uninstall --yes
    """
    home = Home.find()
    changes = {agent: setup.plan_removal(home, agent) for agent in agents or _AGENTS}
    show_changes(changes.values())
    if any(changes.values()) and not agreed("Remove these hooks?", yes=yes):
        raise MusterError("Nothing was changed")
    setup.uninstall(home, changes)
    removed = {agent: change for agent, change in changes.items() if change}
    if as_json:
        say_json({"removed": [{"agent": a, "path": change.path} for a, change in removed.items()]})
        return
    for agent, change in removed.items():
        say(f"{profile(agent).title}: hooks removed from {home.short(change.path)}")
    for agent, change in removed.items():
        if change.after and (warning := hook_setups()[agent].after_removal):
            note(warning)
    if not removed:
        say("No hook of Muster's was installed.")
    for agent in changes:
        if package_record(home, agent):
            note(f"Muster's plugin still runs hooks. Turn it off in {profile(agent).title}.")


@hooks.command()
@json_option
def status(as_json: bool) -> None:
    """Show whether the hooks work, and how they have failed.

    Imports new logs, and exits 1 if an agent ran shell commands that its hook never logged.

    \b
    Examples:
      muster hooks status
    """
    home = Home.find()
    if hook_status.ever_installed(home):
        from muster.mine.mining import mine

        try:
            mine(home)
        except MusterError as error:
            note(f"The newest logs could not be read, so this may be out of date: {error}")
    found, failures = hook_status.status(home), hook_status.failures(home)
    if as_json:
        keys = ("state", "evidence", "mend")
        agents = [{"agent": a} | {key: getattr(m, key) for key in keys} for a, m in found.items()]
        say_json({"agents": agents, "failures": failures})
    else:
        _say_status(found, failures)
    if any(one.failing for one in found.values()):
        raise click.exceptions.Exit(1)


def _say_status(
    found: Mapping[str, Mechanism], failures: Sequence[hook_status.HookFailure]
) -> None:
    if found:
        rows = [(agent, one.state, one.evidence) for agent, one in found.items()]
        say_table(("agent", "state", "evidence"), rows)
    else:
        say(f"{_NO_AGENT}.")
    for agent, one in found.items():
        if one.mend:
            say(f"ALARM, {agent}: {one.mend}" if one.failing else f"{agent}: {one.mend}")
    for failure in failures[:10]:
        times = f"{count(failure.times, 'time')}, last {clock.ago(failure.last)}"
        say(f"Failed {times}: {one_line(failure.error, 400)}")


@hooks.command()
@click.argument("name", type=click.Choice(["contradicted", *OPT_IN]), required=False)
@click.argument("switch", type=click.Choice(["on", "off"]), default="on")
@json_option
def advise(name: str | None, switch: str, as_json: bool) -> None:
    """Choose which closing claims get a line when the agent stops.

    Lists each with how often it would have appeared in your history.

    \b
    Examples:
      muster hooks advise
      muster hooks advise stale on
    """
    home = Home.find()
    if name and (change := advisory_change(home, name, on=switch == "on")):
        decide(home, f"Turned {switch} the line for {name} claims", changes=[change])
    on, found = hook_settings(home).advisories, rates(home)
    if as_json:
        say_json({"advisories": [asdict(rate) | {"on": rate.advisory in on} for rate in found]})
    else:
        rows = [(r.advisory, "on" if r.advisory in on else "off", r) for r in found]
        say_table(("claim", "line", "in your history"), rows)
