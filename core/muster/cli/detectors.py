"""`muster detectors` and `muster label`."""

import click

from muster.base.errors import MusterError
from muster.base.home import Home
from muster.base.typed_file import suggestion
from muster.cli.output import json_option, note, say, say_json, say_table
from muster.decisions.precision import Judgement
from muster.detect.findings import findings_db, hits_of, turns_hit
from muster.detect.sample import Sample
from muster.triage import sample_questions
from muster.triage.standings import standing_data, standings
from muster.triage.verdicts import why_it_does_not_count

ANSWERS = {judgement.replace(" ", "-"): judgement for judgement in Judgement}


def _check_name(home: Home, name: str) -> None:
    with findings_db(home) as db:
        known = list(Sample(home, db).versions)
    if name not in known:
        hint = suggestion(name, known) if known else "Run `muster mine` first."
        raise MusterError(f"No detector called {name!r} has run", hint=hint)


@click.command()
@click.argument("name", required=False)
@json_option
def detectors(name: str | None, as_json: bool) -> None:
    """Show what each detector flagged and how often rightly, or list the hits of one.

    A detector is one of Muster's ways of flagging a message. Its precision is unvalidated until
    you have judged 20 of its hits.

    \b
    Examples:
      muster detectors
      muster detectors correction
    """
    from muster.detect.scan import scan

    home = Home.find()
    scan(home)  # so that an edit of detectors.toml shows at once
    if name:
        _list_hits(home, name, as_json)
    elif as_json:
        say_json({"detectors": [standing_data(one) for one in standings(home)]})
    else:
        say_table(
            ("detector", "hits", "precision", "missed in unflagged turns"),
            [(x.name, f"{x.hits:,}", x.precision, x.precision.missed) for x in standings(home)],
        )
        with findings_db(home) as db:
            if both := Sample(home, db).side_by_side():
                say("\nSide by side, on turns that the model has read:")
                say_table((), both.items())


def _list_hits(home: Home, name: str, as_json: bool) -> None:
    _check_name(home, name)
    with findings_db(home) as db:
        hits = [(turn, hits_of(db, turn)[name]) for turn in turns_hit(db, name)]
        rows = [
            (turn, hit.strength, hit.reason, sample_questions.quoted(db, turn, hit))
            for turn, hit in hits
        ]
        standing = Sample(home, db).precision(name)
    if as_json:
        keys = ("turn", "strength", "reason", "text")
        say_json(
            {
                "hits": [dict(zip(keys, row, strict=True)) for row in rows],
                "standing": standing.brief,
            }
        )
        return
    say_table((), [(turn, reason, text) for turn, _, reason, text in rows])
    note(f"{len(rows):,} hits; {standing}.")


@click.command()
@click.argument("item", required=False, metavar="[ID]")
@click.argument(
    "answer",
    required=False,
    type=click.Choice(list(ANSWERS), case_sensitive=False),
    metavar="[real|false-alarm|unsure]",
)
@json_option
def label(item: str | None, answer: str | None, as_json: bool) -> None:
    """List today's sample of what was flagged, or judge one. Pane 3 of the app is quicker.

    Only the sample counts towards precision. For a turn that was not flagged, `real` means that
    the detector missed it.

    \b
    Examples:
      muster label
      muster label refuted:t4f2a9c1e07b3d5 real
    """
    home = Home.find()
    if item and answer:
        detector, _, turn = item.partition(":")
        _check_name(home, detector)
        sample_questions.label(home, detector, turn, ANSWERS[answer])
        if why := why_it_does_not_count(home):
            note(why)
        if as_json:
            say_json({"id": item, "answer": answer})
        else:
            say(f"Saved as {ANSWERS[answer]}.")
        return
    if item:
        raise click.UsageError(f"Add an answer: {', '.join(ANSWERS)}.")
    waiting = sample_questions.unlabelled(home)
    if as_json:
        say_json(
            {"sample": [{"id": x.id, "question": x.question, "text": x.title} for x in waiting]}
        )
    elif waiting:
        say_table((), [(one.id, one.title) for one in waiting])
    else:
        note(sample_questions.why_none_is_asked(home))
