"""The files that the manual shows are ones that Muster reads, and its lists are whole."""

import json
import re
from pathlib import Path

import pytest

from muster.base.settings import SECTIONS
from muster.night.checkup import READERS
from muster.night.nightly import STAGES
from muster.vault.lint_rules import RULES
from muster.vault.triggers import parse_triggers
from support.vaults import make_vault, write_files

DOCS = Path(__file__).parents[1] / "docs"


def page(name):
    return (DOCS / f"{name}.md").read_text(encoding="utf-8")


def blocks(name, language):
    return re.findall(rf"(?s)```{language}\n(.*?)```", page(name))


def answer(muster, *words):
    return json.loads(muster(*words, "--json").stdout)


SETTINGS = [
    pytest.param(block, id=path.stem)
    for path in sorted(DOCS.glob("*.md"))
    for block in blocks(path.stem, "toml")
    if block.startswith("[") and re.search(r"\w+", block)[0] in SECTIONS
]


@pytest.mark.parametrize("block", SETTINGS)
def test_settings(home, configure, block):
    configure(block)
    for read in READERS:
        read(home)  # raises on an unknown key or a bad value


def test_detectors_and_a_labelled_exchange(home, muster):
    write_files(home.config, {"detectors.toml": blocks("detectors", "toml")[0]})
    exchange = '{"id": 1, "assistant": "Fixed, I was wrong.", "reply": "Morning check: same error"}'
    found = json.loads(muster("detect", stdin=exchange).stdout)
    assert (found["apology"], found["claim"], found["refuted"]) == (True, True, False)
    write_files(home.user, {"labelled.jsonl": blocks("detectors", "json")[0]})
    assert "refuted" in muster("detect", "--score", str(home.user / "labelled.jsonl")).stdout


def test_guard_rules(home, muster):
    write_files(home.config, {"guard-rules.json": blocks("guard", "json")[0]})
    muster("guard", "test")
    assert "unseen-apply" in muster("guard", "check", "tofu apply -auto-approve").stdout
    assert "would block" in muster("guard", "check", "git push -f origin main").stdout
    assert "would block" not in muster("guard", "check", "git push -f origin gh-pages").stdout


def test_the_ledger(home, muster):
    write_files(home.user, {"Atlas.md": blocks("ledger", "markdown")[0]})
    listed = muster("ledger", "list", "--ledger", str(home.user / "Atlas.md")).stdout
    assert "a test fails and the cause is unknown" in listed


def test_triggers():
    assert len(parse_triggers(blocks("context", "markdown")[0])) == 4


def test_a_note_answers_a_golden_question(home, muster):
    files = {
        "Billing API.md": blocks("vault", "markdown")[0],
        "Work.md": "",
        "_eval/golden.toml": blocks("eval", "toml")[0],
    }
    make_vault(home, files, configured=True)
    assert answer(muster, "lint")["findings"] == []
    assert [one["grade"] for one in answer(muster, "eval")["questions"]] == ["pass"]


def test_every_lint_rule_is_listed_with_its_severity(home, muster):
    make_vault(home, {"a.md": ""}, configured=True)
    rows = [line.split()[:2] for line in muster("lint", "--rules").stdout.splitlines()[1:]]
    assert dict(rows) == {name: rule.severity for name, rule in RULES.items()}


def test_the_page_and_the_help_name_every_stage_of_the_night(muster):
    first_column = "".join(re.findall(r"(?m)^\| (`.*?) \|", page("night")))
    assert re.findall(r"\w+", first_column) == list(STAGES)
    in_help = re.search(r"(?s)In order:(.*?)\.", muster("night", "--help").stdout)[1]
    assert re.findall(r"\w+", in_help) == list(STAGES)
