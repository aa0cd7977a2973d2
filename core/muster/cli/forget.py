"""`muster forget`."""

import click

from muster.base.errors import MusterError
from muster.base.home import Home
from muster.base.text import count
from muster.cli.output import agreed, json_option, note, say, say_json, yes_option
from muster.mine.forget import ForgetPlan, forget, plan_project, plan_sessions, unblock_project
from muster.setup.snapshots import delete_unfinished, every_snapshot, out_of_reach


@click.command("forget")
@click.argument("sessions", nargs=-1, metavar="[SESSION]...")
@click.option("--project", metavar="NAME", help="Forget this project, and never import it again.")
@click.option("--unblock", metavar="NAME", help="Import a forgotten project's new sessions again.")
@yes_option
@json_option
def forget_command(
    sessions: tuple[str, ...], project: str | None, unblock: str | None, yes: bool, as_json: bool
) -> None:
    """Remove sessions or a project from history, its search index and its snapshots, for good.

    The agent's own logs are not touched, and are not imported again. `muster history list` shows
    the ids of sessions.

    \b
    Examples:
      muster forget 4ec443d0
      muster forget --project client-site
    """
    if sum(map(bool, (sessions, project, unblock))) != 1:
        raise click.UsageError("Give the ids of sessions, or --project NAME.")
    home = Home.find()
    if unblock:
        key = unblock_project(home, unblock)
        if as_json:
            say_json({"project": key})
        else:
            say(f"New sessions of {key} will be imported again.")
        return
    copies = every_snapshot(home)
    plan = plan_project(home, project, copies) if project else plan_sessions(home, sessions, copies)
    _forget(home, plan, yes=yes, as_json=as_json)


def _forget(home: Home, plan: ForgetPlan, *, yes: bool, as_json: bool) -> None:
    what = _described(plan)
    copies = len(plan.copies) - 1
    also = f" and {count(copies, 'copy', 'copies')} of it" if copies else ""
    note(f"This removes {what} from history{also}.")
    if not agreed("It cannot be undone. Forget?", yes=yes):
        raise MusterError("Nothing was forgotten")
    done = forget(home, plan, out_of_reach(home))
    delete_unfinished(home)
    if as_json:
        say_json(done)
    elif not done.not_cleaned:
        say(f"Forgot {what}.")
    if done.not_cleaned:
        reasons = "".join(f"\n  {path}: {reason}" for path, reason in done.not_cleaned.items())
        raise MusterError(
            f"Not finished. It will not be imported or restored, but may remain in:{reasons}",
            hint="Mount the disk, or delete a damaged copy. The next backup then finishes this.",
        )


def _described(plan: ForgetPlan) -> str:
    if plan.project is not None:
        return f"the project {plan.project or 'unknown'} ({count(len(plan.sessions), 'session')})"
    return (
        f"{'session' if len(plan.sessions) == 1 else 'sessions'} {', '.join(sorted(plan.sessions))}"
    )
