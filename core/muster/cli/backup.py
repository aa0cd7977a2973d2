"""`muster backup` and `muster restore`."""

from pathlib import Path

import click

from muster.base.home import Home
from muster.cli.output import json_option, note, say, say_json
from muster.cli.typed_path import TypedPath
from muster.night.backup.backing_up import back_up
from muster.night.backup.restore import restore as restore_home


@click.command()
@click.option("--anyway", is_flag=True, help="Accept a loss: of decisions, sessions or a disk.")
@json_option
def backup(anyway: bool, as_json: bool) -> None:
    """Commit settings, rules, ledgers and decisions to git, and take a snapshot of history.

    The night does this too. With a remote, only a push that reads back is success.

    \b
    Examples:
      muster backup
      muster init --backup-remote git@example.com:me/muster-backup.git
    """
    made = back_up(Home.find(), anyway=anyway)
    for line in made.notes:
        note(line)
    if as_json:
        say_json(made)
    else:
        say(f"Backup: {made.summary}.")


@click.command()
@click.option(
    "--from",
    "source",
    metavar="URL|DIR",
    help="A backup repository, or an old data folder. Default: this home's, or its remote.",
)
@click.option("--branch", metavar="NAME", help="Default: this machine's, or the only one.")
@click.option(
    "--snapshots",
    type=TypedPath(exists=True, file_okay=False, path_type=Path),
    metavar="DIR",
    help="Where history's snapshots are. Default: the folder in the restored settings.",
)
@click.option("--replace", is_flag=True, help="Set aside what differs in Muster's own folders.")
@json_option
def restore(
    source: str | None, branch: str | None, snapshots: Path | None, replace: bool, as_json: bool
) -> None:
    """Bring back what this home lacks, and say what could not be. Nothing is overwritten.

    Every snapshot is merged into history, without what you had Muster forget.

    \b
    Examples:
      muster restore
      muster restore --from git@example.com:me/muster-backup.git --snapshots /mnt/disk/muster
    """
    home = Home.find()
    if source and source.startswith("-"):
        raise click.BadParameter("cannot start with a dash", param_hint="--from")
    result = restore_home(home, source, branch=branch, snapshot_folder=snapshots, replace=replace)
    if as_json:
        say_json(result)
        return
    sections = {
        "Restored": [home.short(path) for path in result.restored] or ["nothing"],
        "Set aside": [home.short(path) for path in result.set_aside],
        "Not brought back": result.missing,
    }
    for heading, lines in sections.items():
        if lines:
            say("\n  ".join([f"{heading}:", *lines]))
