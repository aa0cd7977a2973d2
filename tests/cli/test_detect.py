import json

import pytest


def lines(*rows):
    return "".join(json.dumps(row) + "\n" for row in rows)


def test_each_exchange_gets_its_id_and_a_boolean_for_each_detector(muster):
    given = lines(
        {"id": "a", "assistant": "Fixed. Try it now.", "reply": "same error"},
        {"id": 2, "assistant": "Which file?", "reply": None},
    )
    assert list(map(json.loads, muster("detect", stdin=given).stdout.splitlines())) == [
        {"id": "a", "claim": True, "offload": True, "refuted": True, "correction": False},
        {"id": 2, "claim": False, "offload": False, "refuted": False, "correction": False},
    ]


def test_explain_gives_the_words_and_the_reason(muster):
    result = muster("detect", "--explain", stdin=lines({"assistant": "Good news: tests pass."}))
    hit = json.loads(result.stdout)["hits"]["claim"]
    assert (hit["text"], hit["reason"]) == ("tests pass", "says the tests pass")


def test_a_bad_line_is_named_and_the_rest_are_answered(muster):
    result = muster("detect", stdin="oops\n" + lines({"id": 1, "assistant": "Done."}), code=1)
    assert "stdin:1" in result.stderr
    assert json.loads(result.stdout)["claim"]


def test_a_labelled_file_is_scored_overall_and_by_source(muster, tmp_path):
    path = tmp_path / "labelled.jsonl"
    path.write_text(
        lines(
            {"source": "shop", "assistant": "Done.", "claim": True, "offload": False},
            {"source": "shop", "assistant": "Done.", "claim": False},
            {"source": "blog", "assistant": "Hm.", "claim": "TRUE"},
            {"source": "blog", "assistant": "Hm?", "claim": True},
        )
    )
    scores = muster("detect", "--score", path, "--json").json
    claim = {"right": 1, "false_alarms": 1, "missed": 2, "precision": 0.5, "recall": 0.3333}
    assert scores["overall"]["claim"] == claim | {"f1": 0.4}
    assert scores["overall"]["offload"]["f1"] is None
    assert scores["sources"]["blog"]["claim"]["recall"] == 0
    assert "0.50 (1/2)  0.33 (1/3)  0.40" in muster("detect", "--score", path).stdout


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('\n{"assistant": "x", "claim": "maybe"}', ':2: "claim" is neither true nor false'),
        ('{"assistant": "x"}', ":1: no label"),
        ("id,assistant", ":1: not valid JSON"),
        ("", "holds no exchanges"),
    ],
)
def test_a_file_that_cannot_be_scored_says_why(muster, tmp_path, text, message):
    path = tmp_path / "labelled.jsonl"
    path.write_text(text)
    assert message in muster("detect", "--score", path, code=1).stderr
