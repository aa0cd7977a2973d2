"""`muster schedule`: having the night run by itself."""

from datetime import time

import click

from muster.base.home import Home
from muster.cli.doctor import report
from muster.cli.output import agreed, json_option, note, say, show_changes, yes_option
from muster.setup import schedule as schedules
from muster.setup.health import checked
from muster.setup.heartbeat import SCHEDULE, night_health
from muster.setup.settings import time_of_day


@click.group()
def schedule() -> None:
    """Have the nightly run start by itself, through systemd, launchd, Task Scheduler or cron.

    \b
    Examples:
      muster schedule install
      muster schedule install --time 04:15 --scheduler cron --yes
      muster schedule status
    """


@schedule.command()
@click.option("--time", "at", type=time_of_day, metavar="HH:MM", help="Default: 03:30.")
@click.option(
    "--scheduler",
    type=click.Choice(list(schedules.SCHEDULERS), case_sensitive=False),
    help="Default: the first of these that answers.",
)
@yes_option
def install(at: time | None, scheduler: str | None, yes: bool) -> None:
    """Register the night, and run it once through the scheduler as proof.

    \b
    Examples:
      muster schedule install --time 04:15
    """
    home = Home.find()
    if not offer_schedule(home, schedules.plan(home, scheduler=scheduler, at=at), yes):
        raise click.Abort


def offer_schedule(home: Home, plan: schedules.SchedulePlan, yes: bool) -> bool:
    show_changes(plan.preview)
    if not agreed(f"Run the night at {plan.job.at:%H:%M}, through {plan.scheduler.NAME}?", yes=yes):
        return False
    schedules.install(home, plan)
    if permission := schedules.permission_needed(home, plan.scheduler):
        note(permission)
    note(f"Registered with {plan.scheduler.NAME}, for {plan.job.at:%H:%M}. Trying it…")
    say(schedules.prove(home, plan.scheduler))
    return True


@schedule.command()
@json_option
def status(as_json: bool) -> None:
    """Check the scheduler and the last run. Exits 1 when either is late or dead.

    \b
    Examples:
      muster schedule status --json
    """
    home = Home.find()
    found = [*checked(SCHEDULE, lambda: [schedules.schedule_health(home)]), night_health(home)]
    report(found, as_json=as_json)


@schedule.command()
def uninstall() -> None:
    """Take the night off the scheduler. Its silence is then no alarm.

    \b
    Examples:
      muster schedule uninstall
    """
    held = schedules.uninstall(Home.find())
    say(f"Removed the night from {' and '.join(held)}." if held else "No scheduler held the night.")
