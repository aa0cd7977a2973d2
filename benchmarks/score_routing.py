"""Score routing, and its finding of disagreements, on facts with known owners.

    python benchmarks/score_routing.py FACTS.jsonl [-v]

Each line is `{"vault": DIR, "fact", "owners": [FILE], "disagrees_with": {"file", "line"} or null}`.
A fact with no owners belongs in no note. Each is routed alone, with no model, and nothing is
written. -v lists every fact that did not go as it should.
"""

import json
import re
import sys
import tempfile
from collections import Counter
from pathlib import Path

from measure import clean_env

from muster.base.home import Home
from muster.vault.folder import open_vault
from muster.vault.inbox import parse_line
from muster.vault.routing.plan import plan


def outcome_of(case: dict, home: Home) -> tuple[str, str]:
    made = plan(open_vault(home, Path(case["vault"])), [parse_line(case["fact"])], {}, None)
    said = made.facts[0].file if made.facts else made.waiting[0].reason
    asked = bool(made.waiting) and made.waiting[0].disagrees
    if old := case["disagrees_with"]:
        if asked:
            shown = re.search(rf"{re.escape(old['file'])}:{old['line']}\b", said)
            return f"disagrees: caught, {'at that' if shown else 'at another'} line", said
        return f"disagrees: missed, {'filed' if made.facts else 'waits'}", said
    kind = "has an owner" if case["owners"] else "has no owner"
    if made.facts:
        return f"{kind}: filed {'rightly' if said in case['owners'] else 'wrongly'}", said
    return f"{kind}: {'false disagreement' if asked else 'waits'}", said


def main(facts: Path, verbose: bool) -> None:
    counts = Counter[str]()
    with tempfile.TemporaryDirectory() as folder:
        home = Home.find(clean_env(Path(folder)))
        for case in map(json.loads, facts.read_text(encoding="utf-8").splitlines()):
            outcome, said = outcome_of(case, home)
            counts[outcome] += 1
            if verbose and not outcome.endswith(("rightly", "at that line", "no owner: waits")):
                print(f"{outcome}: {case['fact']}\n    {said[:220]}")
    for outcome, number in sorted(counts.items()):
        print(f"{number:>4}  {outcome}")


if __name__ == "__main__":
    if len(sys.argv) < 2:
        raise SystemExit(__doc__)
    main(Path(sys.argv[1]), "-v" in sys.argv)
