"""Score the shipped guard rules: python benchmarks/score_guard.py CASES.jsonl

Each line has `shell`, `command` and `rule` (an id, or null). No command is run.
"""

import json
import sys
from pathlib import Path

from muster.base.shells.splitting import UnreadableCommand
from muster.guard.evaluator import Evaluator
from muster.guard.rule_file import shipped_rules


def main(path: Path) -> None:
    evaluator = Evaluator(shipped_rules())
    cases = [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]
    right = false_blocks = 0
    for case in cases:
        try:
            found = evaluator.matches(case["command"], case["shell"])
        except UnreadableCommand:
            found = []
        rule = found[0].rule.id if found else None
        right += rule == case["rule"]
        false_blocks += bool(rule and not case["rule"])
        if rule != case["rule"]:
            print(f"{case['command']!r}: wanted {case['rule']}, got {rule}")
    print(f"{right} of {len(cases)} right, {false_blocks} false blocks")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
