"""`muster doctor`: is each mechanism alive?"""

from collections.abc import Sequence
from itertools import zip_longest

import click

from muster.base.home import Home
from muster.cli.output import hanging, json_option, say, say_json
from muster.setup.health import Liveness, Mechanism

_LOOKS = {
    Liveness.ALIVE: ("✓", "green"),
    Liveness.LATE: ("!", "yellow"),
    Liveness.DEAD: ("✗", "red"),
    Liveness.NOT_SET_UP: ("·", None),
}


@click.command()
@click.option("--ask-model", "call", is_flag=True, help="First make one small call to the model.")
@click.option("--secrets", is_flag=True, help="List the sessions whose logs hold credentials.")
@json_option
def doctor(call: bool, secrets: bool, as_json: bool) -> None:
    """Show each part of Muster as alive, late, dead or not set up, and what mends it.

    Exits 1 when one is late or dead. What is not set up is no error.

    \b
    Examples:
      muster doctor
      muster doctor --json
    """
    from muster.night.checkup import ask_model, examine
    from muster.night.credentials import credentials_by_session

    home = Home.find()
    if call:
        ask_model(home)
    report(credentials_by_session(home) if secrets else examine(home), as_json=as_json)


def report(found: Sequence[Mechanism], *, as_json: bool) -> None:
    """Exits 1 when one is late or dead."""
    if as_json:
        say_json({"mechanisms": found})
    else:
        _say_mechanisms(found)
    if any(mechanism.failing for mechanism in found):
        raise click.exceptions.Exit(1)


def _say_mechanisms(found: Sequence[Mechanism]) -> None:
    width = max(len(mechanism.name) for mechanism in found)
    for mechanism, following in zip_longest(found, found[1:]):
        glyph, colour = _LOOKS[mechanism.state]
        state = f"{glyph} {mechanism.state:<12}"
        click.secho(state, fg=colour, nl=False)
        say(f"{mechanism.name:<{width}}  {hanging(mechanism.evidence, len(state) + width + 2)}")
        if mechanism.mend and not (following and following.mend == mechanism.mend):
            say(f"{'':<{len(state) + width}}  → {mechanism.mend}")
