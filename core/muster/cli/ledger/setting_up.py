"""The `muster ledger` commands that are run once: where it lives, and the agents' skill."""

import click

from muster.agents.profiles import profiles
from muster.base.home import Home
from muster.cli.ledger.options import check_caller, chosen_ledger_id
from muster.cli.output import agreed, say, show_changes, yes_option
from muster.decisions.record import decide
from muster.ledger import ledger_places
from muster.ledger.changing import skill_change, skill_text
from muster.ledger.reading import LedgerScope


@click.command()
@click.argument(
    "where", type=click.Choice([LedgerScope.REPOSITORY.value, LedgerScope.PRIVATE.value])
)
def place(where: str) -> None:
    """Choose where this project's new entries go. Those already written stay where they are.

    \b
    Examples:
      muster ledger place private
    """
    home = Home.find()
    ledger_id = chosen_ledger_id(home, None)
    if where == LedgerScope.PRIVATE:
        ledger_id = ledger_places.private_ledger(home, ledger_id.project)
    else:
        check_caller(home)
    decide(home, f"Chose the {where} ledger", ledger_places.place_answer(ledger_id))
    say(f"New entries go to {ledger_id.path}.")


@click.command()
@click.option(
    "--install",
    "agent",
    type=click.Choice([agent for agent, one in profiles().items() if one.skills]),
    help="Write it to this agent's skills folder.",
)
@yes_option
def skill(agent: str | None, yes: bool) -> None:
    """Print or install the agents' skill. It teaches them to propose a lesson, then stop.

    \b
    Examples:
      muster ledger skill --install claude
    """
    if agent is None:
        say(skill_text().rstrip())
        return
    home = Home.find()
    if change := skill_change(home, agent):
        show_changes([change])
        if not agreed("Install it?", yes=yes):
            raise click.exceptions.Exit(1)
        decide(home, f"Installed the ledger skill for {agent}", changes=[change])
    say(f"Installed: {change.path}")


COMMANDS = [place, skill]
