import json

import pytest

from muster.base.errors import MusterError
from muster.guard.rule_file import load_rules, named, rules_path, shipped_rules
from support.guard import DEPLOY, write_rules


def test_with_no_file_the_shipped_rules_apply_and_nothing_is_written(home):
    assert load_rules(home) == list(shipped_rules())
    assert not home.config.exists()


def test_an_entry_for_a_shipped_rule_holds_only_what_differs(home):
    write_rules(home, {"id": "git-stash", "mode": "off", "exceptions": {"operands": "x"}})
    mine, shipped = named(load_rules(home), "git-stash"), shipped_rules()[0]
    assert (mine.mode, mine.match) == ("off", shipped.match)
    assert mine.exceptions[1:] == shipped.exceptions


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_encoding_line_ends_and_letter_case_do_not_matter(home, encoding):
    write_rules(home, DEPLOY, {"id": "git-stash", "mode": "enforce"})
    clean = load_rules(home)
    shouted = {key.upper().replace("_", "-"): value for key, value in DEPLOY.items()}
    text = json.dumps({"Rules": [shouted, {"Id": " Git-Stash", "Mode": "Enforce"}]}, indent=1)
    rules_path(home).write_bytes(text.replace("\n", "\r\n").encode(encoding))
    assert load_rules(home) == clean


@pytest.mark.parametrize(
    ("entry", "said"),
    [
        ({"id": "git-stahs", "mode": "off"}, r"json:3: .*\nDid you mean git-stash"),
        ({"id": "git-stash", "mood": "off"}, r"json:5: .*\nDid you mean mode"),
        ({"id": "git-stash", "mode": "enforced"}, "Did you mean enforce"),
        ({"mode": "off"}, "has no id"),
        (DEPLOY | {"must_not_match": []}, "must_not_match is empty"),
        (DEPLOY | {"match": {"program": "fly deploy"}}, "program is one name"),
        (DEPLOY | {"match": {"subcommand": "deploy"}}, "needs a program"),
        (DEPLOY | {"match": {"program": "fly", "options": "now"}}, "starts with a dash"),
        (DEPLOY | {"match": {"program": "fly", "subcommand": " "}}, "subcommand is empty"),
        (DEPLOY | {"exceptions": [{}]}, "would fit every command"),
    ],
)
def test_a_mistake_is_named_with_its_line(home, entry, said):
    write_rules(home, entry)
    with pytest.raises(MusterError, match=said):
        load_rules(home)


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("[]", "one object"),
        ('{"rule": []}', "Did you mean rules"),
        ('{"rules": 1}', "must be a list"),
        ('{"rules": [{"id": "a"}, {"id": "A"}]}', "twice"),
        ('{"rules": [\n,]}', ":2: not valid JSON"),
        pytest.param(" " * 1_000_001, "over the limit", id="huge"),
    ],
)
def test_a_file_of_the_wrong_shape_is_refused(home, text, said):
    write_rules(home)
    rules_path(home).write_text(text)
    with pytest.raises(MusterError, match=said):
        load_rules(home)
