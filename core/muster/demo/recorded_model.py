"""The demo's model, run as a command: it replays written answers, and needs no network."""

import json
import sys
from pathlib import Path
from typing import Any

QUOTED_FROM = {
    "claim": "assistant",
    "offload": "assistant",
    "refuted": "reply",
    "correction": "reply",
}


def answers(prompt: str, recording: Path, test: Path) -> list[dict[str, object]]:
    rows = {row.pop("agent"): row for row in _lines(recording.read_text("utf-8"))}
    for case in _lines(test.read_text("utf-8")):
        rows[case["assistant"]] = {k: case[v] for k, v in QUOTED_FROM.items() if case.get(k)}
    replayed = []
    for sent in _lines(prompt.partition("## The exchanges")[2]):
        row = next((rows[start] for start in rows if sent["agent"].startswith(start)), None)
        # What was never recorded stays with the rules.
        said = {"correction": None} if row is None else dict.fromkeys(QUOTED_FROM) | row
        replayed.append({"id": sent["id"], **said})
    return replayed


def _lines(text: str) -> list[dict[str, Any]]:
    return [json.loads(line) for line in text.split("\n") if line.startswith("{")]


if __name__ == "__main__":
    print(json.dumps(answers(sys.stdin.buffer.read().decode(), *map(Path, sys.argv[1:]))))
