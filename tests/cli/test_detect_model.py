"""`muster detect --model`."""

import json

from support.model import FakeModel
from support.opinion import reads, sent

ANSWERS = {"Two mails": {"refuted": "Two mails"}, "invented": {"refuted": "no such words"}}
ROWS = [
    {"id": 0, "assistant": "Fixed the mails.", "reply": "Two mails.", "refuted": True},
    {"id": 1, "assistant": "Fixed the tab.", "reply": "It is still broken", "refuted": False},
    {"id": 2, "assistant": "Fixed the invented tab.", "reply": "still broken", "refuted": True},
]
LINES = "".join(f"{json.dumps(row)}\n" for row in ROWS)


def refuted(result):
    return [json.loads(line)["refuted"] for line in result.stdout.splitlines()]


def test_the_model_overrules_the_rules_where_it_answers(home, muster, tmp_path):
    model = FakeModel(home, reads(ANSWERS))
    assert refuted(muster("detect", stdin=LINES)) == [False, True, True]
    assert model.calls == []
    assert refuted(muster("detect", "--model", stdin=LINES * 9)) == [True, False, True] * 9
    assert [len(sent(prompt)) for prompt in model.prompts[1:]] == [20, 7]
    (file := tmp_path / "labelled.jsonl").write_text(LINES)
    scores = muster("detect", "--model", "--score", str(file), "--json").json
    assert scores["overall"]["refuted"]["f1"] == 1


def test_a_bad_line_or_a_failed_call_loses_no_other_line(home, muster):
    model = FakeModel(home, reads(ANSWERS))
    assert refuted(muster("detect", "--model", stdin=f"{LINES}oops\n", code=1)) == [
        True,
        False,
        True,
    ]
    model.will_reply("no idea")
    result = muster("detect", "--model", stdin=LINES, code=1)
    assert refuted(result) == [False, True, True]
    assert "The rules alone judged 3 exchanges" in result.stderr


def test_no_model_or_a_poor_one_is_refused(home, muster):
    assert "none is set" in muster("detect", "--model", stdin=LINES, code=1).stderr
    model = FakeModel(home, "I am a helpful model.")
    assert "did not pass" in muster("detect", "--model", stdin=LINES, code=1).stderr
    assert "Fixed the mails" not in "".join(model.prompts)
    model.will_reply(reads(ANSWERS))
    assert refuted(muster("detect", "--model", stdin=LINES)) == [True, False, True]
