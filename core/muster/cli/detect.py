"""`muster detect`: the detectors on exchanges from stdin, or scored on a labelled file."""

import sys
from pathlib import Path

import click

from muster.base.document import Document
from muster.base.errors import MusterError
from muster.base.home import Home
from muster.base.text import count
from muster.cli.output import json_lines, json_option, note, say, say_json, say_table
from muster.cli.typed_path import TypedPath
from muster.detect.accuracy import MAX_FILE, Accuracy, read_exchanges, score
from muster.detect.detectors import Detectors, load_detectors


@click.command()
@click.option(
    "--score",
    "labelled",
    type=TypedPath(exists=True, dir_okay=False, path_type=Path),
    metavar="FILE",
    help="Score the detectors on labelled exchanges, overall and by source.",
)
@click.option("--explain", is_flag=True, help="Add each hit's words, reason and strength.")
@json_option
def detect(labelled: Path | None, explain: bool, as_json: bool) -> None:
    """Run the detectors on exchanges, or score them.

    Reads lines of {"id", "assistant", "reply"} from stdin, and prints for each its id and true or
    false for every detector. A labelled file has those booleans too, and may name a "source".
    A line may give the "request" that began the turn.

    \b
    Examples:
      echo '{"id": 1, "assistant": "Fixed.", "reply": "same error"}' | muster detect --explain
      muster detect --score labelled.jsonl
    """
    detectors = load_detectors(Home.find())
    if labelled and explain:
        raise click.UsageError("--explain is for exchanges on stdin, not for --score.")
    if labelled:
        _score(detectors, labelled, as_json)
    else:
        _run(detectors, explain)


def _run(detectors: Detectors, explain: bool) -> None:
    if sys.stdin.isatty():
        note('Reading lines of {"id", "assistant", "reply"}. End with Ctrl-D (Windows: Ctrl-Z).')
    for row in json_lines("assistant"):
        reply, request = (
            text if isinstance(text := row.get(key), str) else "" for key in ("reply", "request")
        )
        texts = {"prose": row["assistant"], "reply": reply}
        hits = {hit.detector: hit for hit in detectors.run(texts["prose"], reply, request)}
        result = {"id": row.get("id")} | {name: name in hits for name in detectors.names}
        if explain:
            result["hits"] = {
                name: {
                    "text": texts[hit.side][hit.start : hit.end],
                    "reason": hit.reason,
                    "strength": hit.strength,
                }
                for name, hit in hits.items()
            }
        say_json(result)


def _score(detectors: Detectors, path: Path, as_json: bool) -> None:
    scores = score(detectors, read_exchanges(Document.read(path, limit=MAX_FILE), detectors.names))
    if not scores.exchanges:
        raise MusterError(f"{path} holds no exchanges", hint="Give one JSON object a line.")
    if as_json:
        say_json(scores)
        return
    groups = [(f"All ({count(scores.exchanges, 'exchange')})", scores.overall)]
    for number, (title, group) in enumerate([*groups, *scores.sources.items()]):
        say(f"\n{title}" if number else title)
        say_table(
            ["detector", "precision", "recall", "F1"],
            ([name, *_cells(one)] for name, one in group.items()),
        )


def _cells(one: Accuracy) -> list[str]:
    def figure(value: float | None) -> str:
        return "   -" if value is None else f"{value:.2f}"

    return [
        f"{figure(one.precision)} ({one.right}/{one.right + one.false_alarms})",
        f"{figure(one.recall)} ({one.right}/{one.right + one.missed})",
        figure(one.f1),
    ]
