"""`muster golden`."""

from datetime import datetime
from pathlib import Path

import click

from muster.base import clock
from muster.cli.inbox import open_chosen_vault
from muster.cli.output import json_option, note, say, say_json, say_table, vault_option
from muster.golden import curation
from muster.golden.propose import propose as propose_candidates
from muster.golden.questions import GoldenQuestion, Tier, candidates_file, load_questions
from muster.model.client import find_model

_DATE = click.DateTime(["%Y-%m-%d"])
_TIERS = click.Choice([tier.value for tier in Tier], case_sensitive=False)


@click.group(invoke_without_command=True)
@json_option
@vault_option
@click.pass_context
def golden(ctx: click.Context, as_json: bool, vault_folder: Path | None) -> None:
    """Keep the questions that your notes are tested on each night. Alone, it lists them.

    These are the golden questions. A candidate is one that Muster proposes, until you promote it.

    \b
    Examples:
      muster golden
      muster golden add "When is the billing cut-over?" "14 January" --tier index
      muster golden promote billing-staging-port
    """
    if ctx.invoked_subcommand is None:
        ctx.invoke(listing, as_json=as_json, vault_folder=vault_folder)
    elif as_json:
        ctx.fail(f"Only --vault may stand before {ctx.invoked_subcommand!r}.")


@golden.command("list")
@json_option
@vault_option
def listing(as_json: bool, vault_folder: Path | None) -> None:
    """List the questions, then the candidates."""
    root = open_chosen_vault(vault_folder).root
    questions, candidates = load_questions(root), candidates_file(root).questions
    if as_json:
        say_json({"questions": questions, "candidates": candidates})
    elif questions or candidates:
        rows = [_row(q, "expired" if q.expired(clock.today()) else "asked") for q in questions]
        rows += [_row(candidate, "candidate") for candidate in candidates]
        say_table(("id", "state", "tier", "expires", "answer", "question"), rows)
    else:
        note("There are no questions yet. Add one with `muster golden add QUESTION ANSWER`.")


def _row(one: GoldenQuestion, state: str) -> tuple[object, ...]:
    return one.id, state, one.tier, one.expires or "", " | ".join(one.answer), one.question


@golden.command()
@click.argument("question")
@click.argument("answers", nargs=-1, required=True, metavar="ANSWER...")
@click.option("--tier", type=_TIERS, default=Tier.SEARCH.value, show_default=True)
@click.option("--expires", type=_DATE, metavar="DATE", help="The last day to ask it.")
@vault_option
def add(
    question: str,
    answers: tuple[str, ...],
    tier: str,
    expires: datetime | None,
    vault_folder: Path | None,
) -> None:
    """Add a question, with each answer that counts as right."""
    vault, until = open_chosen_vault(vault_folder), expires and expires.date()
    say(curation.add(vault, question=question, answer=answers, tier=Tier(tier), expires=until))


@golden.command()
@click.argument("name", metavar="ID")
@click.argument("answers", nargs=-1, required=True, metavar="ANSWER...")
@vault_option
def answer(name: str, answers: tuple[str, ...], vault_folder: Path | None) -> None:
    """Change a question's accepted answers."""
    say(curation.edit(open_chosen_vault(vault_folder), name, answer=answers))


@golden.command()
@click.argument("name", metavar="ID")
@click.option("--until", type=_DATE, metavar="DATE", help="Default: [golden] expire_days more.")
@vault_option
def extend(name: str, until: datetime | None, vault_folder: Path | None) -> None:
    """Keep asking a question for longer."""
    say(curation.extend(open_chosen_vault(vault_folder), name, until.date() if until else None))


@golden.command()
@click.argument("name", metavar="ID")
@vault_option
def retire(name: str, vault_folder: Path | None) -> None:
    """Remove a question."""
    say(curation.retire(open_chosen_vault(vault_folder), name))


@golden.command()
@click.argument("name", metavar="ID")
@vault_option
def promote(name: str, vault_folder: Path | None) -> None:
    """Make a candidate a golden question."""
    say(curation.promote(open_chosen_vault(vault_folder), name))


@golden.command()
@click.argument("name", metavar="ID")
@vault_option
def drop(name: str, vault_folder: Path | None) -> None:
    """Remove a candidate."""
    say(curation.drop(open_chosen_vault(vault_folder), name))


@golden.command()
@json_option
@vault_option
def propose(as_json: bool, vault_folder: Path | None) -> None:
    """Propose questions from newly filed facts. Two a day at most, as the night does."""
    vault = open_chosen_vault(vault_folder)
    made = propose_candidates(vault, find_model(vault.home))
    groups = {"proposed": made.added, "promoted": made.promoted, "lapsed": made.lapsed}
    if as_json:
        say_json({**groups, "failures": made.failures})
    elif rows := [_row(one, state) for state, group in groups.items() for one in group]:
        say_table((), rows)
    else:
        note("Nothing to propose today.")
    for failure in made.failures:
        note(f"Error: {failure}")
    if made.failures:
        raise click.exceptions.Exit(1)
