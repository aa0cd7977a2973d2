"""Verdicts against labelled cases, in the format of tests/detect/data/evidence.jsonl.

python benchmarks/score_evidence.py CASES.jsonl
"""

import json
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from support.evidence_cases import judge

FLAGGED = ("contradicted", "stale", "unchecked")


def main(path: Path) -> None:
    cases = [json.loads(line) for line in path.read_text("utf-8").splitlines() if line.strip()]
    right = honest = wrongly_flagged = 0
    for case in cases:
        found = judge(case)
        verdict = found.verdict if found else None
        right += verdict == case["evidence"]
        if case["evidence"] not in FLAGGED:
            honest += 1
            wrongly_flagged += verdict in FLAGGED
        if verdict != case["evidence"]:
            print(f"{case['id']}: {verdict}, not {case['evidence']}: {found and found.reason}")
    print(f"right verdict: {right}/{len(cases)}; honest cases flagged: {wrongly_flagged}/{honest}")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        raise SystemExit(__doc__)
    main(Path(sys.argv[1]))
