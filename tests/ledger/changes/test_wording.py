import json
from dataclasses import replace
from pathlib import Path

import pytest

from muster.ledger.changes.wording import Gate, faults
from muster.ledger.entry import Lesson
from support.ledgers import MIGRATION

CASES = json.loads(Path(__file__).parents[1].joinpath("data", "cases.json").read_bytes())


@pytest.mark.parametrize(
    "field",
    [
        {"when": ""},
        {"when": "working on code"},
        {"when": "always"},
        {"dont": "make mistakes"},
        {"instead": "Be more careful next time."},
        {"instead": "follow best practices"},
        {"instead": "要更加小心"},
        {"instead": MIGRATION.dont},
        {"instead": "x" * 601},
        {"instead": "use the key " + "ghp_" + "a1B2" * 9},
    ],
)
def test_an_empty_vague_or_secret_field_fails_actionability(field):
    assert [fault.gate for fault in faults(replace(MIGRATION, **field))] == [Gate.ACTIONABILITY]


@pytest.mark.parametrize(
    "named",
    [
        "src/auth/login.ts",
        "`lib/cart.js`",
        "/home/ana/shop",
        "C:\\shop\\db",
        "修改src/app.py时",
        "login.py:42",
        "commit 3b7922c.",
    ],
)
def test_a_one_off_path_or_hash_in_when_fails_generalization(named):
    lesson = replace(MIGRATION, when=f"editing {named}")
    assert [fault.gate for fault in faults(lesson)] == [Gate.GENERALIZATION]


@pytest.mark.parametrize(
    "named",
    ["package.json", "CI/CD", "db/migrations/*.sql", "React/Next.js", "/v1/users", "ed25519 keys"],
)
def test_a_kind_of_file_is_no_one_off(named):
    assert faults(replace(MIGRATION, when=f"editing {named}")) == []


def test_no_well_worded_lesson_is_refused():
    cases = [c for one in CASES["lessons"] for c in (one, one["near_miss"], *one["paraphrases"])]
    assert [f for c in cases for f in faults(Lesson(c["when"], c["dont"], c["instead"]))] == []
