"""`muster claims`."""

import sqlite3

import click

from muster.base import clock
from muster.base.errors import MusterError
from muster.base.home import Home
from muster.base.project import project_name
from muster.base.text import count, one_line
from muster.cli.output import json_option, note, say, say_json, say_table
from muster.decisions.precision import labels
from muster.decisions.record import latest
from muster.detect import findings
from muster.detect.episodes.episode import episode_of, episodes_of
from muster.detect.hit import sentence_at
from muster.detect.sample import Sample
from muster.triage.verdicts import judge as record
from muster.triage.verdicts import verdicts, why_it_does_not_count

VERDICTS = ("supported", "contradicted", "stale", "unchecked", "unknown")
ROWS = 40


@click.group(invoke_without_command=True)
@click.option("--refuted", is_flag=True, help="Only those that your reply said were false.")
@click.option("--evidence", type=click.Choice(VERDICTS), help="Only those with this verdict.")
@click.option("--project", default="", help="Only projects whose name or remote holds this text.")
@click.option("--agent", default="", help="Only this agent's.")
@click.option(
    "--limit", type=click.IntRange(1), help=f"At most so many. Default: {ROWS}; all in JSON."
)
@json_option
@click.pass_context
def claims(
    ctx: click.Context,
    refuted: bool,
    evidence: str | None,
    project: str,
    agent: str,
    limit: int | None,
    as_json: bool,
) -> None:
    """List the turns in which an agent claimed success, newest first.

    \b
    Examples:
      muster claims --refuted
      muster claims --evidence contradicted --project billing --json
      muster claims judge t4f2a9c1e07b3d5 false
    """
    if ctx.invoked_subcommand:
        return
    home = Home.find()
    with findings.findings_db(home) as db:
        found = findings.claims(
            db, refuted=refuted, evidence=evidence or "", project=project, agent=agent
        )
        standing = Sample(home, db).standing()
        if as_json:
            say_json({"claims": found[:limit], "detectors": standing})
            return
        shown = [
            (claim, findings.hits_of(db, claim.id)["claim"]) for claim in found[: limit or ROWS]
        ]
        answers = _answers(home, db, {claim.id for claim, _ in shown})
    if not standing:
        note("No history yet. Run: muster mine")
        return
    rows = [
        (
            *(claim.id, clock.when(claim.at), one_line(project_name(claim.project), 18)),
            *(claim.evidence, "refuted" if claim.refuted else "", answers.get(claim.id, "")),
            sentence_at(claim.text, hit, 60),
        )
        for claim, hit in shown
    ]
    headings = ("id", "when", "project", "evidence", "reply", "you said", "claim")
    say_table(headings if rows else (), rows)
    detectors = f"claim {standing['claim']}, refuted {standing['refuted']}"
    note(f"{len(rows):,} of {count(len(found), 'claim')}. Detectors: {detectors}.")


def _answers(home: Home, db: sqlite3.Connection, turns: set[str]) -> dict[str, str]:
    """By turn, what the app shows as the person's answer."""
    caught = episodes_of(db, turns)
    said = verdicts(caught, latest(home, "claim"), labels(home)).answers
    return {turn: said[x.id] for x in caught if x.id in said for turn in x.turns}


@claims.command()
@click.argument("claim_id", metavar="ID")
@click.argument("answer", type=click.Choice(["false", "fine", "unsure"], case_sensitive=False))
def judge(claim_id: str, answer: str) -> None:
    """Say whether a refuted or contradicted claim really was false.

    \b
    Examples:
      muster claims judge t4f2a9c1e07b3d5 false
    """
    home = Home.find()
    with findings.findings_db(home) as db:
        episode = episode_of(db, claim_id)
    if episode is None:
        hint = "`muster claims --refuted` lists the ids."
        raise MusterError(f"No refuted or contradicted claim has the id {claim_id}", hint=hint)
    counts = record(home, episode, answer)
    say(f"Saved as {answer}.")
    if why := why_it_does_not_count(home):
        note(why)
    elif counts:
        note("This claim was drawn for the sample, so the answer counts towards precision.")
