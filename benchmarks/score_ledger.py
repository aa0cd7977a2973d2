"""Score carry-in and merge ranking on labelled cases, with no cues stored.

python benchmarks/score_ledger.py tests/ledger/data/cases.json [--misses]
"""

import argparse
import json
from collections import Counter
from pathlib import Path
from typing import Any

from muster.ledger.carrying import Task, fitting
from muster.ledger.entry import Clause, EntryState, LedgerEntry, Lesson
from muster.ledger.matching.similar import similar


def lesson(case: dict[str, Any]) -> Lesson:
    return Lesson(case["when"], case["dont"], case["instead"])


def score_carry(cases: dict[str, Any], misses: list[str]) -> str:
    clauses = [Clause(case["id"], case["id"], lesson(case)) for case in cases["lessons"]]
    tally: Counter[str] = Counter()
    for prompt in cases["prompts"]:
        carried = {fit.clause.ref for fit in fitting(clauses, Task(prompt["text"]))}
        relevant = set(prompt["relevant"])
        wrong = carried - relevant - set(prompt["acceptable"])
        tally.update(relevant=len(relevant), right=len(carried & relevant), wrong=len(wrong))
        misses += [f"{prompt['id']}: did not carry {ref}" for ref in sorted(relevant - carried)]
        misses += [f"{prompt['id']}: wrongly carried {ref}" for ref in sorted(wrong)]
    return f"carried {tally['right']} of {tally['relevant']} relevant, and {tally['wrong']} wrong"


def score_merging(cases: dict[str, Any], misses: list[str]) -> str:
    entries = [
        LedgerEntry(case["id"], EntryState.CLAUSE, lesson(case)) for case in cases["lessons"]
    ]
    pairs = [(case["id"], draft) for case in cases["lessons"] for draft in case["paraphrases"]]
    first = 0
    for right, draft in pairs:
        ranked = [one.entry.id for one in similar(lesson(draft), entries)]
        first += ranked[:1] == [right]
        if ranked[:1] != [right]:
            misses.append(f"{draft['id']}: ranked {', '.join(ranked[:3])}")
    return f"right merge candidate first for {first} of {len(pairs)}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", type=Path)
    parser.add_argument("--misses", action="store_true", help="list each case that went wrong")
    arguments = parser.parse_args()
    cases, misses = json.loads(arguments.cases.read_text(encoding="utf-8")), list[str]()
    print(score_carry(cases, misses), score_merging(cases, misses), sep="\n")
    if arguments.misses:
        print(*misses, sep="\n")


if __name__ == "__main__":
    main()
