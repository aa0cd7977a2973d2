"""Scoring the detectors against labelled exchanges."""

import json
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass

from muster.base.document import Document
from muster.base.errors import MusterError

MAX_FILE = 200_000_000
_LABELS = {"true": True, "1": True, "yes": True, "false": False, "0": False, "no": False}


@dataclass(frozen=True, slots=True)
class LabelledExchange:
    source: str
    prose: str
    reply: str | None
    labels: dict[str, bool]
    request: str = ""


@dataclass(frozen=True, slots=True)
class Accuracy:
    """A ratio is None when there is nothing to divide by."""

    right: int
    false_alarms: int
    missed: int
    precision: float | None
    recall: float | None
    f1: float | None


@dataclass(frozen=True, slots=True)
class Scores:
    exchanges: int
    overall: dict[str, Accuracy]
    sources: dict[str, dict[str, Accuracy]]


def read_exchanges(document: Document, names: Sequence[str]) -> Iterator[LabelledExchange]:
    """A line that cannot be read is an error: a score over some of the file would mislead."""
    for number, line in enumerate(document.text.split("\n"), start=1):
        try:
            if line.strip():
                yield _exchange(line, names)
        except (ValueError, RecursionError) as error:
            raise MusterError(
                f"{document.path}:{number}: {error}",
                hint='Give one JSON object a line, with "assistant", "reply" and true or false '
                f"for any of: {', '.join(names)}.",
            ) from None


def _exchange(line: str, names: Sequence[str]) -> LabelledExchange:
    try:
        parsed = json.loads(line, strict=False)
    except json.JSONDecodeError as error:
        raise ValueError(f"not valid JSON: {error.msg}") from None
    if not isinstance(parsed, dict):
        raise ValueError("not an object")
    row = {key.strip().lower(): value for key, value in parsed.items()}
    prose, reply = row.get("assistant"), row.get("reply")
    if not isinstance(prose, str) or not isinstance(reply, str | None):
        raise ValueError('"assistant" and "reply" must be text')
    labels = {name: str(row[name]).strip().lower() for name in names if row.get(name) is not None}
    if not labels:
        raise ValueError("no label")
    for name, label in labels.items():
        if label not in _LABELS:
            raise ValueError(f'"{name}" is neither true nor false')
    truths = {name: _LABELS[label] for name, label in labels.items()}
    request = row.get("request")
    source = str(row.get("source") or "")
    return LabelledExchange(
        source, prose, reply, truths, request if isinstance(request, str) else ""
    )


def score(results: Iterable[tuple[LabelledExchange, Collection[str]]]) -> Scores:
    """From the detectors that fired on each exchange. Each is scored where it has a label."""
    overall: dict[str, Counter[tuple[bool, bool]]] = {}
    sources: dict[str, dict[str, Counter[tuple[bool, bool]]]] = {}
    total = 0
    for exchange, fired in results:
        total += 1
        tallies = (
            [overall, sources.setdefault(exchange.source, {})] if exchange.source else [overall]
        )
        for tally in tallies:
            for name, true in exchange.labels.items():
                tally.setdefault(name, Counter())[name in fired, true] += 1
    return Scores(total, _scores(overall), {key: _scores(sources[key]) for key in sorted(sources)})


def _scores(tally: dict[str, Counter[tuple[bool, bool]]]) -> dict[str, Accuracy]:
    scores = {}
    for name, counts in tally.items():
        right, wrong, missed = counts[True, True], counts[True, False], counts[False, True]
        precision, recall = _share(right, wrong), _share(right, missed)
        f1 = _share(2 * right, wrong + missed)
        scores[name] = Accuracy(right, wrong, missed, precision, recall, f1)
    return scores


def _share(part: int, rest: int) -> float | None:
    return round(part / (part + rest), 4) if part + rest else None
