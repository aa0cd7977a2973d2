"""Antigravity's transcripts."""

import json
import shutil

from support.logs import imported, write_records
from support.recordings import recording


def test_calls_get_their_arguments_and_results_in_the_order_of_the_steps(home):
    first, second, woken = imported(home, recording("antigravity-invented"))[1]
    assert (first.folder, first.model) == ("/home/dev/shop", "Model 3.1 (Low)")
    assert [(call.command or call.paths, call.exit_code) for call in first.calls] == [
        ("python3 check.py", 1),
        (("/home/dev/shop/cart.py",), None),
        ("python3 check.py", 0),
    ]
    assert [bool(call.subagent) for call in second.calls] == [False, True]
    assert (woken.origin, woken.prose) == ("machine", "The total is computed in cart.py.")


def test_the_editors_full_transcript_is_read_in_place_of_the_short_one(home):
    root = shutil.copytree(recording("antigravity-invented"), home.user / ".gemini/antigravity")
    (root / "history.jsonl").unlink()
    short = min(root.rglob("transcript.jsonl"))
    steps = [json.loads(line) for line in short.read_text().splitlines()]
    steps[1]["tool_calls"][0]["args"] = {"CommandLine": '"$PY" check.py --all', "Cwd": "/shop"}
    write_records(short.with_name("transcript_full.jsonl"), *steps)
    first, *rest = imported(home)[1]
    assert (first.folder, first.calls[0].command) == ("/shop", '"$PY" check.py --all')
    assert (len(first.calls), len(rest)) == (3, 2)
