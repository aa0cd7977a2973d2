"""Score `muster search` on question sets with known evidence.

    python benchmarks/score_recall.py DATA [SET ...]

Each set is a folder in DATA with `vault/` and `questions.jsonl`, whose lines are
`{"question", "evidence": [{"file", "line"}], "category"}`. Name sets to score only those.
Each vault is asked its own questions, and those of every other set, which it should refuse.
Questions of the category `false-premise` have no right answer, and are left out.
"""

import json
import subprocess
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

from measure import MUSTER, clean_env

TARGETS = {
    "note@1": "≥ 75",
    "note@5": "≥ 92",
    "line@1": "",
    "line@5": "≥ 72",
    "refuses own": "≤ 12",
    "refuses other": "≥ 85",
}
Marks = dict[str, list[bool]]


def questions_of(folder: Path) -> list[dict]:
    lines = (folder / "questions.jsonl").read_text(encoding="utf-8").splitlines()
    return [q for q in map(json.loads, lines) if q.get("category") != "false-premise"]


def ask(folder: Path, questions: list[dict], home: Path) -> list[dict]:
    done = subprocess.run(
        [MUSTER, "search", "--jsonl", "--vault", folder / "vault"],
        input="".join(json.dumps({"question": q["question"]}) + "\n" for q in questions),
        stdout=subprocess.PIPE,
        encoding="utf-8",
        env=clean_env(home),
        check=True,
    )
    return [json.loads(line) for line in done.stdout.splitlines()]


def mark(folder: Path, others: list[Path], home: Path) -> Marks:
    marks: Marks = defaultdict(list)
    own = questions_of(folder)
    for question, answer in zip(own, ask(folder, own, home), strict=True):
        files = {evidence["file"] for evidence in question["evidence"]}
        lines = {(e["file"], e["line"]) for e in question["evidence"] if e["line"]}
        cited = [(line["file"], line["line"]) for line in answer["lines"]]
        for top in (1, 5):
            marks[f"note@{top}"].append(not files.isdisjoint(answer["notes"][:top]))
            if lines:
                marks[f"line@{top}"].append(not lines.isdisjoint(cited[:top]))
        marks["refuses own"].append(answer["outcome"] == "nothing")
    foreign = [question for other in others for question in questions_of(other)]
    marks["refuses other"] = [a["outcome"] == "nothing" for a in ask(folder, foreign, home)]
    return marks


def print_row(name: str, cells: list[str]) -> None:
    print(f"{name:<14}" + "".join(f"{cell:>15}" for cell in cells), flush=True)


def print_marks(name: str, marks: Marks) -> None:
    given = (marks[measure] for measure in TARGETS)
    print_row(name, [f"{100 * sum(m) / len(m):.1f} ({len(m)})" if m else "-" for m in given])


def main(data: Path, names: list[str]) -> None:
    sets = [data / name for name in names] or sorted(p.parent for p in data.glob("*/vault"))
    if not sets:
        raise SystemExit(f"{data} holds no folder with a vault/ in it")
    print_row("% (questions)", list(TARGETS))
    pooled: Marks = defaultdict(list)
    with tempfile.TemporaryDirectory() as home:
        for folder in sets:
            marks = mark(folder, [other for other in sets if other != folder], Path(home))
            print_marks(folder.name, marks)
            for measure, given in marks.items():
                pooled[measure] += given
    print_marks("all", pooled)
    print_row("target", list(TARGETS.values()))


if __name__ == "__main__":
    if len(sys.argv) < 2:
        raise SystemExit(__doc__)
    main(Path(sys.argv[1]).resolve(), sys.argv[2:])
