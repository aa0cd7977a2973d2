"""`muster detect`: the detectors on exchanges from stdin, or scored on a labelled file."""

import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import click

from muster.base.document import Document
from muster.base.errors import MusterError
from muster.base.home import Home
from muster.base.text import count
from muster.cli.output import json_lines, json_option, note, say, say_json, say_table
from muster.cli.typed_path import TypedPath
from muster.detect.accuracy import (
    MAX_FILE,
    Accuracy,
    LabelledExchange,
    Scores,
    read_exchanges,
    score,
)
from muster.detect.detectors import Detectors, load_detectors
from muster.detect.hit import Hit

Texts = tuple[str, str, str]
"""The agent's prose, the reply and the request."""
Run = Callable[[Iterable[Texts]], Iterator[dict[str, Hit]]]


@click.command()
@click.option(
    "--score",
    "labelled",
    type=TypedPath(exists=True, dir_okay=False, path_type=Path),
    metavar="FILE",
    help="Score the detectors on labelled exchanges, overall and by source.",
)
@click.option("--explain", is_flag=True, help="Add each hit's words, reason and strength.")
@click.option(
    "--model", "with_model", is_flag=True, help="Send them to your model, and apply its opinion."
)
@json_option
def detect(labelled: Path | None, explain: bool, with_model: bool, as_json: bool) -> None:
    """Run the detectors on exchanges, or score them.

    Reads lines of {"id", "assistant", "reply"} from stdin, and prints for each its id and true or
    false for every detector. A labelled file has those booleans too, and may name a "source".
    A line may give the "request" that began the turn.

    \b
    Examples:
      echo '{"id": 1, "assistant": "Fixed.", "reply": "same error"}' | muster detect --explain
      muster detect --score labelled.jsonl
      muster detect --model --score labelled.jsonl
    """
    home = Home.find()
    detectors = load_detectors(home)
    if labelled and explain:
        raise click.UsageError("--explain is for exchanges on stdin, not for --score.")
    cases = _labelled(labelled, detectors) if labelled else []  # before anything is sent
    run: Run = partial(_by_rules, detectors)
    consultation = None
    if with_model:
        from muster.detect.opinion.given_exchanges import Consultation

        consultation = Consultation(home, detectors)
        run = consultation.run
    if labelled:
        hits = run((case.prose, case.reply or "", case.request) for case in cases)
        _say_scores(score(zip(cases, hits, strict=True)), as_json)
    else:
        _say_hits(run, detectors.names, explain)
    if consultation:
        consultation.require_all_read()


def _by_rules(detectors: Detectors, exchanges: Iterable[Texts]) -> Iterator[dict[str, Hit]]:
    return ({hit.detector: hit for hit in detectors.run(*one)} for one in exchanges)


def _say_hits(run: Run, names: Sequence[str], explain: bool) -> None:
    if sys.stdin.isatty():
        note('Reading lines of {"id", "assistant", "reply"}. End with Ctrl-D (Windows: Ctrl-Z).')
    rows: deque[dict[str, Any]] = deque()
    stops: list[Exception] = []

    def given() -> Iterator[Texts]:
        try:
            for row in json_lines("assistant"):
                rows.append(row)
                yield row["assistant"], _text(row, "reply"), _text(row, "request")
        except (click.exceptions.Exit, MusterError) as stop:
            stops.append(stop)  # the lines that wait for a call are answered first

    for hits in run(given()):
        row = rows.popleft()
        texts = {"prose": row["assistant"], "reply": _text(row, "reply")}
        result = {"id": row.get("id")} | {name: name in hits for name in names}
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
    if stops:
        raise stops[0]


def _text(row: dict[str, Any], key: str) -> str:
    return text if isinstance(text := row.get(key), str) else ""


def _labelled(path: Path, detectors: Detectors) -> list[LabelledExchange]:
    if not (cases := list(read_exchanges(Document.read(path, limit=MAX_FILE), detectors.names))):
        raise MusterError(f"{path} holds no exchanges", hint="Give one JSON object a line.")
    return cases


def _say_scores(scores: Scores, as_json: bool) -> None:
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
