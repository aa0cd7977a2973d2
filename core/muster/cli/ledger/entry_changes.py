"""The `muster ledger` commands that change an entry. All but `override` pass the confirm stop."""

from pathlib import Path

import click

from muster.base.home import Home
from muster.base.text import count
from muster.cli.ledger.options import (
    chosen_ledgers,
    ledger_option,
    lesson_options,
    through_the_stop,
)
from muster.cli.output import say
from muster.ledger import changing
from muster.ledger.entry import Cues, cue_list
from muster.ledger.reading import find, locate

id_argument = click.argument("label", metavar="ID")


@click.command()
@id_argument
@lesson_options(required=False)
@click.option("--words", metavar="LIST", help="Carry it when a request says one of these.")
@click.option("--paths", metavar="LIST", help="Carry it when the agent touches one of these.")
@click.option("--commands", metavar="LIST", help="Carry it when the agent runs one of these.")
@click.option("--always/--not-always", default=None, help="Carry it always in this project.")
@ledger_option
def edit(
    label: str,
    when: str | None,
    dont: str | None,
    instead: str | None,
    words: str | None,
    paths: str | None,
    commands: str | None,
    always: bool | None,
    file: Path | None,
) -> None:
    """Reword an entry, or set its tasks. A LIST has commas between; an empty one clears it.

    \b
    Examples:
      muster ledger edit L2 --paths "migrations/*" --commands "alembic, prisma migrate"
    """
    if all(given is None for given in (when, dont, instead, words, paths, commands, always)):
        raise click.UsageError("Say what to change, with --when or --paths for example.")
    home = Home.find()
    one = find(chosen_ledgers(home, file), label)
    cues = Cues(
        one.cues.words if words is None else cue_list(words),
        one.cues.paths if paths is None else cue_list(paths),
        one.cues.commands if commands is None else cue_list(commands),
        one.cues.always if always is None else always,
    )
    plan = changing.reword(home, one, one.entry.lesson.reworded(when, dont, instead), cues)
    through_the_stop(home, plan, f"Cues: {'; '.join(cues.described) or 'none'}")


@click.command()
@id_argument
@click.argument("other", metavar="OTHER")
@lesson_options(required=False)
@ledger_option
def merge(
    label: str,
    other: str,
    when: str | None,
    dont: str | None,
    instead: str | None,
    file: Path | None,
) -> None:
    """Make one entry of two. It keeps the words of the first, unless you give new ones.

    \b
    Examples:
      muster ledger merge L2 L7 --when "a change is about to be reported as live"
    """
    home = Home.find()
    ledgers = chosen_ledgers(home, file)
    kept = find(ledgers, label)
    lesson = kept.entry.lesson.reworded(when, dont, instead)
    through_the_stop(home, changing.join(kept, find(ledgers, other), lesson))


@click.command()
@id_argument
@ledger_option
def promote(label: str, file: Path | None) -> None:
    """Make an observation permanent, without waiting to see it again.

    \b
    Examples:
      muster ledger promote O1
    """
    home = Home.find()
    through_the_stop(home, changing.promote(find(chosen_ledgers(home, file), label)))


@click.command()
@id_argument
@ledger_option
def retire(label: str, file: Path | None) -> None:
    """Move an entry to Retired Clauses, so that it is carried no more.

    \b
    Examples:
      muster ledger retire L4
    """
    home = Home.find()
    through_the_stop(home, changing.retire(find(chosen_ledgers(home, file), label)))


@click.command()
@id_argument
@ledger_option
def override(label: str, file: Path | None) -> None:
    """Record that the user waved a clause off. The second time marks it `review: stale`.

    \b
    Examples:
      muster ledger override L4
    """
    home = Home.find()
    one = find(chosen_ledgers(home, file), label)
    times = changing.override(home, one)
    stale = " It is marked stale, and waits in the review." if times >= changing.STALE_AFTER else ""
    say(f"{one.label} has {count(times, 'override')}.{stale}")


@click.command()
@id_argument
@ledger_option
def keep(label: str, file: Path | None) -> None:
    """Keep a clause that came up for review. Its overrides and repeats count afresh.

    \b
    Examples:
      muster ledger keep L4
    """
    home = Home.find()
    through_the_stop(home, changing.keep(find(chosen_ledgers(home, file), label)))


@click.command()
@id_argument
@ledger_option
def adopt(label: str, file: Path | None) -> None:
    """Confirm an entry as the file has it. For after a clone, or someone else's edit.

    \b
    Examples:
      muster ledger adopt L1
    """
    home = Home.find()
    ledger, entry_id = locate(chosen_ledgers(home, file), label)
    through_the_stop(home, changing.adopt(ledger, entry_id), *changing.difference(ledger, entry_id))


@click.command()
@id_argument
@ledger_option
def restore(label: str, file: Path | None) -> None:
    """Write the text that you last confirmed back into the file.

    \b
    Examples:
      muster ledger restore L1
    """
    home = Home.find()
    through_the_stop(home, changing.restore(*locate(chosen_ledgers(home, file), label)))


COMMANDS = [edit, merge, promote, retire, override, keep, adopt, restore]
