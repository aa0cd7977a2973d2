"""`muster init`: the guided set-up, and its removal."""

import sys
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from textwrap import fill

import click

from muster.agents.hook_setup import hook_setups
from muster.base.change import Change
from muster.base.errors import MusterError
from muster.base.home import Home
from muster.base.redact import redact
from muster.base.settings import change_settings
from muster.cli.output import agreed, note, say, show_changes, yes_option
from muster.cli.schedule import offer_schedule
from muster.cli.typed_path import TypedPath
from muster.context.router import instruction_files, router_change, router_removal
from muster.decisions.record import decide
from muster.history.log_places import places
from muster.setup import schedule
from muster.setup.health import Liveness
from muster.setup.hooks import installing
from muster.setup.hooks.settings_file import found_with_hooks
from muster.setup.memory_folders import memory_folders
from muster.setup.settings import backup_settings
from muster.vault.folder import mark_in_use, open_vault
from muster.vault.scaffold import missing_files
from muster.vault.settings import vault_settings

Step = Callable[[], None]
_FOLDER = TypedPath(file_okay=False, path_type=Path)


@click.command()
@click.option("--vault", type=_FOLDER, metavar="DIR", help="Record it, and create what it lacks.")
@click.option("--hooks", "with_hooks", is_flag=True, help="Install hooks for every agent found.")
@click.option("--instructions", is_flag=True, help="Add Muster's block to their instruction files.")
@click.option("--backup", is_flag=True, help="Add those files to the backup, and make one now.")
@click.option("--backup-remote", metavar="URL", help="Push backups to this git remote.")
@click.option("--snapshots", type=_FOLDER, metavar="DIR", help="Keep history's snapshots here.")
@click.option("--schedule", "with_schedule", is_flag=True, help="Have the night run by itself.")
@click.option("--remove", is_flag=True, help="Remove all that was installed, and keep the data.")
@yes_option
def init(
    vault: Path | None,
    with_hooks: bool,
    instructions: bool,
    backup: bool,
    backup_remote: str | None,
    snapshots: Path | None,
    with_schedule: bool,
    remove: bool,
    yes: bool,
) -> None:
    """Set up notes, hooks, backup, a second opinion and the nightly run, showing each change first.

    With no flag it asks about each; with flags it does only what they name. It can be run again.

    \b
    Examples:
      muster init
      muster init --vault ~/notes --hooks --schedule --yes
      muster init --remove
    """
    home = Home.find()
    named: list[Step] = [partial(_vault, home, vault, yes)] if vault else []
    named += _hook_steps(home, yes) if with_hooks else []
    named += [partial(_instructions, home, yes)] if instructions else []
    if backup or backup_remote or snapshots:
        named.append(partial(_backup, home, backup_remote, snapshots, yes, instructions=backup))
    named += [partial(_schedule, home, yes)] if with_schedule else []
    if remove and named:
        raise click.UsageError("--remove takes everything out, and goes only with --yes.")
    if remove or named:
        _run(_removal_steps(home, yes) if remove else named)
        return
    _say_found(home)
    if yes or not sys.stdin.isatty():
        note("Nothing was changed. Add any of --vault, --hooks, --backup, --schedule.")
        note("A second opinion from a model is offered only at a terminal, and on Today.")
        return
    _run(_guided_steps(home))
    note("\nNext: `muster` opens the review, and `muster doctor` shows what is running.")


def _run(steps: Sequence[Step]) -> None:
    """A step that fails does not hold up the rest."""
    failed = False
    for step in steps:
        try:
            step()
        except MusterError as error:
            note(f"Error: {error}")
            failed = True
    if failed:
        raise click.exceptions.Exit(1)


def _say_found(home: Home) -> None:
    logs = [(f"{place.agent} logs", place.path) for place in places(home) if place.path.exists()]
    found = logs + [(kind, path) for path, kind in memory_folders(home, Path.cwd()).items()]
    say("Found:" if found else "Found no agent's logs and no memory folder.")
    for kind, path in found:
        say(f"  {kind:<20}{home.short(path)}")
    if len(found) > len(logs):
        say("Each project's memory is read where it lies. Only a vault needs setting up.")


def _ask(question: str, default: str | None) -> str:
    return str(click.prompt(question, default or "", show_default=bool(default), err=True))


def _guided_steps(home: Home) -> list[Step]:
    def vault() -> None:
        note("\nA vault is a folder of Markdown notes that Muster keeps honest. It is optional.")
        if typed := _ask("Its folder, or Enter for none", vault_settings(home).folder).strip():
            _vault(home, home.expand(typed) if typed[0] == "~" else Path(typed), False)

    def backup() -> None:
        note("\nEach night backs up to this machine. A copy elsewhere outlives the disk.")
        now = backup_settings(home)
        remote = _ask("A git remote for settings, ledgers and decisions, or Enter", now.remote)
        folder = _ask("A folder for history's snapshots, or Enter", now.snapshots).strip()
        _backup(home, remote, home.expand(folder) if folder else None, False, instructions=True)

    return [
        vault,
        partial(note, "\nHooks check each shell command, and carry your clauses into tasks."),
        *_hook_steps(home, False),
        partial(_instructions, home, False),
        backup,
        partial(_second_opinion, home),
        partial(note, "\nThe night reads new logs, tends the vault and backs up."),
        partial(_schedule, home, False),
    ]


def _offer(home: Home, what: str, changes: Sequence[Change], yes: bool) -> bool:
    """Show, ask, and apply as one decision. True when the files now stand as proposed."""
    if not any(changes):
        return True
    show_changes(changes)
    if accepted := agreed(f"{what}?", yes=yes):
        decide(home, what, changes=changes)
    return accepted


def _vault(home: Home, folder: Path, yes: bool) -> None:
    folder = folder.resolve()
    # With `~`, so that the settings still hold when they are restored on another machine.
    recorded = change_settings(home, "vault", folder=home.short(folder))
    changes = [*missing_files(home, folder), recorded]
    if _offer(home, f"Use {home.short(folder)} as the vault", changes, yes):
        mark_in_use(open_vault(home, folder))
        say(f"The vault is {home.short(folder)}.")


def _hook_steps(home: Home, yes: bool) -> list[Step]:
    steps: list[Step] = [partial(_hooks, home, agent, yes) for agent in found_with_hooks(home)]
    return steps or [partial(note, "No agent was found. Name one: muster hooks install --agent")]


def _hooks(home: Home, agent: str, yes: bool) -> None:
    if not (change := installing.plan(home, agent)):
        say(f"The hooks for {agent} are installed.")
        return
    show_changes([change])
    if agreed(f"Install hooks for {agent}?", yes=yes):
        done = installing.install(home, agent, change)
        say(f"Installed hooks for {agent}. In a trial {done.proof}. {done.needs}".strip())


def _instructions(home: Home, yes: bool) -> None:
    for path in instruction_files(home):
        what = f"Add Muster's block to {home.short(path)}"
        if _offer(home, what, [router_change(home, path)], yes):
            say(f"{home.short(path)} has Muster's block.")


def _backup(
    home: Home, remote: str | None, snapshots: Path | None, yes: bool, *, instructions: bool
) -> None:
    from muster.night.backup.backing_up import back_up

    now, values = backup_settings(home), dict[str, object]()
    if remote := (remote or "").strip():
        if redact(remote) != remote or remote.startswith("-"):
            hint = "Give an address with no password in it; git's credential helper keeps those."
            raise MusterError(f"{redact(remote)} cannot be kept in the settings", hint=hint)
        values["remote"] = str(Path(remote).resolve()) if Path(remote).exists() else remote
    if snapshots:
        values["snapshots"] = home.short(snapshots.resolve())
    files = [home.short(path) for path in instruction_files(home) if instructions and path.exists()]
    if added := [file for file in files if file not in now.files]:
        values["files"] = [*now.files, *added]
    changes = [change_settings(home, "backup", **values)] if values else []
    if _offer(home, "Back up like this", changes, yes):
        say(f"Backup: {back_up(home).summary}.")


def _second_opinion(home: Home) -> None:
    from muster.triage.morning import import_logs
    from muster.triage.opinion_offer import PITCH, SAMPLE_HEADING, opinion_offer

    if not (offer := opinion_offer(home)):
        return
    note("\nReading your agents' logs, to show what a second opinion would send…")
    import_logs(home)
    if not (ahead := offer.forecast()):
        note("There is no exchange yet. Today will offer it when there is.")
        return
    note(fill(PITCH, 79))
    for label, text in offer.terms(ahead).items():
        note(fill(text, 79, initial_indent=f"  {label:<7}", subsequent_indent=" " * 9))
    note(f"{SAMPLE_HEADING}:\n  {ahead.sample}")
    if not agreed(f"Let {offer.recipient} give a second opinion?", yes=False):
        offer.decline()
        return
    question = "Projects or agents to leave out, with commas between, or Enter"
    offer = offer.leaving_out(_ask(question, offer.left_out))
    show_changes([change := offer.change()])
    offer.accept(change)
    say("The second opinion is on. The night reads your exchanges, newest first.")


def _schedule(home: Home, yes: bool) -> None:
    if (standing := schedule.schedule_health(home)).state is Liveness.ALIVE:
        say(f"The night is scheduled: {standing.evidence}.")
        return
    offer_schedule(home, schedule.plan(home), yes)


def _removal_steps(home: Home, yes: bool) -> list[Step]:
    def remove_hooks(agent: str) -> None:
        if change := installing.plan_removal(home, agent):
            show_changes([change])
            if agreed(f"Remove the hooks for {agent}?", yes=yes):
                installing.uninstall(home, {agent: change})
                say(f"Removed the hooks for {agent}.")

    def remove_block(path: Path) -> None:
        what = f"Remove Muster's block from {home.short(path)}"
        if (change := router_removal(path)) and _offer(home, what, [change], yes):
            say(f"Removed Muster's block from {home.short(path)}.")

    def remove_schedule() -> None:
        held = " and ".join(scheduler.NAME for scheduler in schedule.holders(home))
        if not held or agreed(f"Remove the night from {held}?", yes=yes):
            schedule.uninstall(home)
            say(f"Removed the night from {held}." if held else "No scheduler held the night.")

    kept = f"Kept: your notes and ledgers, {home.short(home.config)} and {home.short(home.data)}."
    return [
        *(partial(remove_hooks, agent) for agent in hook_setups()),
        *(partial(remove_block, path) for path in instruction_files(home)),
        remove_schedule,
        partial(say, kept),
    ]
