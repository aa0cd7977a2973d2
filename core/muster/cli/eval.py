"""`muster eval`."""

from pathlib import Path

import click

from muster.base.home import Home
from muster.base.text import one_line
from muster.cli.output import json_option, note, say, say_json, vault_option
from muster.golden.evaluate import evaluate
from muster.golden.questions import GOLDEN_FILE, Tier
from muster.golden.result import EvalScore, Grade, QuestionResult
from muster.golden.trends import read_record
from muster.model.client import find_model
from muster.triage.tier_table import tier_heading, tier_row
from muster.vault.folder import open_vault


@click.command("eval")
@click.option("--no-model", is_flag=True, help="Grade by code, even if a model is set.")
@json_option
@vault_option
def evaluation(no_model: bool, as_json: bool, vault_folder: Path | None) -> None:
    """Test whether your notes still answer your questions, and say why each miss missed.

    `muster golden` keeps the questions. Each has a tier, which is how far the test may look: the
    indexes, one search, or several notes.

    A miss is a result, not a failure: the exit code is 1 only when a question could not be graded.

    \b
    Examples:
      muster eval
      muster eval --vault ~/notes --no-model --json
    """
    home = Home.find()
    vault = open_vault(home, vault_folder)
    run = evaluate(vault, None if no_model else find_model(home))
    if as_json:
        tiers = {tier: _counts(run.score(tier)) for tier in Tier}
        say_json({"tiers": tiers, "grader": run.grader, "questions": list(map(_row, run.results))})
    elif run.results and (record := read_record(vault)):
        say(tier_heading(record))
        for tier in Tier:
            say(tier_row(record, tier))
        for result in run.results:
            if result.grade is not Grade.PASS or record.flipped(result):
                _show(result, flipped=record.flipped(result))
    if not run.results:
        note(f"{vault.root / GOLDEN_FILE} holds no questions. Add one with `muster golden add`.")
    if run.unwritten_index:
        note("No index has been written, so the index tier read what `muster index` would write.")
    for failure in run.failures:
        note(f"Error: {failure}")
    if run.failures:
        raise click.exceptions.Exit(1)


def _counts(score: EvalScore) -> dict[Grade, int]:
    return dict(
        zip(Grade, (score.passed, score.missed, score.expired, score.ungraded), strict=True)
    )


def _row(result: QuestionResult) -> dict[str, object]:
    return {
        "id": result.id,
        "tier": result.tier,
        "grade": result.grade,
        "cause": result.cause,
        "why": result.why,
        "file": result.file or None,
        "line": result.line or None,
        "retrieved": result.retrieved,
    }


def _show(result: QuestionResult, *, flipped: bool) -> None:
    say(f"\n{'new ' * flipped}{result.grade}, {result.tier}: {result.id}")
    say(f"  {one_line(result.question)}")
    say(f"  {result.why or f'Found at {result.file}:{result.line}.'}")
    for line in result.retrieved if result.grade is Grade.MISS else ():
        say(f"    {line}")
