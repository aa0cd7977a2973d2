"""Every `Choice` in the source, including those of items that no other test reaches."""

import ast
from collections import defaultdict
from pathlib import Path

from muster.review import item
from muster_tui.keys import ACTIONS


def written_choices():
    for path in Path(item.__file__).parent.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Call) and getattr(node.func, "id", "") == "Choice":
                key, label = (getattr(one, "value", None) for one in node.args[:2])
                if key:
                    yield key, label


CHOICES = list(written_choices())


def test_an_action_has_one_key():
    keys = defaultdict(set)
    for key, label in CHOICES:
        keys[label].add(key)
    assert {label: used for label, used in keys.items() if label and len(used) > 1} == {}
    assert keys["Mend"] == {"y"}


def test_the_common_keys_mean_one_thing():
    meant = defaultdict(set)
    for key, label in CHOICES:
        meant[key].add(label)
    assert {key: meant[key] for key in "ceos"} == {
        "c": {"Check"},
        "e": {"Edit"},
        "o": {"Open"},
        "s": {"Tomorrow", "Unsure"},
    }


def test_no_item_takes_a_key_of_the_app():
    assert {key for key, _ in CHOICES}.isdisjoint(ACTIONS)
