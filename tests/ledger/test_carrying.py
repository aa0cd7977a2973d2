import json
import subprocess
import sys
from pathlib import Path

import pytest

from muster.ledger.carrying import Task, fitting, render
from muster.ledger.cue_match import runs_command, touches_path
from muster.ledger.entry import Clause, Cues, EntryState, LedgerEntry, Lesson
from muster.ledger.matching.similar import similar
from support.ledgers import MIGRATION, MONEY

CASES = json.loads(Path(__file__).parent.joinpath("data", "cases.json").read_bytes())
CHINESE = Lesson(
    "定时任务的配置已经修改", "没有看到它运行就说已经生效", "查看下一次运行的日志再报告"
)


def carried(task, *lessons, **cues):
    clauses = [Clause(f"L{n}", f"L{n}", one, Cues(**cues)) for n, one in enumerate(lessons, 1)]
    task = Task(task) if isinstance(task, str) else task
    return [fit.clause.ref for fit in fitting(clauses, task)]


def lesson(case):
    return Lesson(case["when"], case["dont"], case["instead"])


@pytest.mark.parametrize(
    ("prompt", "one", "expected"),
    [
        ("The users migration is applied already; widen the email column", MIGRATION, ["L1"]),
        ("Add VAT and a $5 discount to the cart", MONEY, ["L1"]),
        ("把定时任务改成每天早上八点运行", CHINESE, ["L1"]),
        ("Write a haiku about autumn", MIGRATION, []),
        ("写一首关于秋天的诗", CHINESE, []),
        ("What is a migration?", MIGRATION, []),
        ("Write a blog post about our migration to Teams", MIGRATION, []),
        ("Draft an email about the database migration", MIGRATION, []),
        ("定时任务是什么意思", CHINESE, []),
        ("", MIGRATION, []),
    ],
)
def test_a_ledger_of_one_clause_carries_it_only_where_it_fits(prompt, one, expected):
    assert carried(prompt, one) == expected


def test_a_request_that_says_the_when_outright_is_carried_however_plain_its_words():
    commit = Lesson("committing changes", "stage unrelated files", "name each path")
    assert carried("Commit what we have so far", commit) == ["L1"]
    assert carried(Task("commit it", "I tidied the walrus pen. " * 20), commit) == ["L1"]
    assert carried("Who wrote the last commit?", commit) == []


def test_a_second_topic_is_carried_beside_a_far_stronger_first():
    first = "The applied migration has the wrong schema: alter the database column"
    assert carried(first, MIGRATION, MONEY) == ["L1"]
    assert carried(f"{first}, then add VAT", MIGRATION, MONEY) == ["L1", "L2"]


@pytest.mark.parametrize(
    "task",
    [
        Task("the pipeline should run on tags too"),
        Task("reproduce it locally and read the log"),
        Task("Tidy the page. Don't bother with the failing CI."),
        Task("Tidy the page:\n```\nCI is failing\n```"),
        Task("yes", "CI was failing, and is green again. That took a while. Shall I tidy up?"),
        Task("Read the diff for any typos, failing CI jobs or leftovers"),
        Task("rename the helper", "Shall I look at why CI is failing?"),
    ],
)
def test_a_clause_is_carried_only_on_its_occasion(task):
    red = Lesson("CI is failing", "guess at the cause", "read the log and reproduce it locally")
    assert carried(task, red) == []
    assert carried("the github actions run went red again", red) == ["L1"]


def test_at_most_five_are_carried():
    assert len(carried("change the applied migration to alter a column", *[MIGRATION] * 8)) == 5


def test_a_short_prompt_is_read_with_the_message_it_answers_and_a_long_one_is_not():
    previous = "The migration is already applied. Shall I alter the column anyway?"
    assert carried(Task("yes to all", previous), MIGRATION, MONEY) == ["L1"]
    other = "No, leave that. Write a haiku about autumn for the office wall instead."
    assert carried(Task(other, previous), MIGRATION, MONEY) == []


def test_a_long_prompt_does_not_match_by_sheer_length():
    filler = " ".join(f"walrus{n} swims" for n in range(40))
    scattered = f" {filler} ".join(["code", "calculates", "amounts", "floating", "integer", ""])
    assert carried(scattered, MONEY) == []
    assert carried(f"{scattered} Now calculate the invoice amount in cents.", MONEY) == ["L1"]


def test_cues_carry_a_clause_that_shares_no_word_with_the_task():
    assert carried("tidy the widgets", MONEY, words=("widget",)) == ["L1"]
    assert carried(Task(paths=("/srv/shop/src/pay/a.py",)), MONEY, paths=("src/pay/*.py",)) == [
        "L1"
    ]
    assert carried(Task(commands=("git -C api push",)), MONEY, commands=("git push",)) == ["L1"]
    assert carried(Task(), MONEY, always=True) == ["L1"]
    assert carried(Task("hello", commands=("git pull",)), MONEY, commands=("git push",)) == []


def test_path_and_command_cues_match_whole_parts():
    assert touches_path("migrations/", "C:\\shop\\Migrations\\0001.py")
    assert not touches_path("*.py", "notes.pyc")
    assert not touches_path("api", "rapid/main.go")
    assert runs_command("pytest", "cd api&&.venv/bin/pytest -q")
    assert not runs_command("pytest", "cat pytest.ini")


def test_clauses_are_framed_as_defaults_with_a_required_response():
    text = render([Clause("ref", "L1", MONEY, confirmed=False)])
    assert text.startswith("## Carried-in Ledger Clauses\nDefaults")
    assert "The current request overrides them" in text
    assert "Must Not Do: use floating point\n  Required response: use integer cents" in text
    assert "not confirmed" in text
    assert render([]) == ""


def test_carry_in_holds_its_accuracy_on_the_labelled_cases():
    clauses = [Clause(case["id"], "", lesson(case)) for case in CASES["lessons"]]
    right = wrong = 0
    for prompt in CASES["prompts"]:
        found = {fit.clause.ref for fit in fitting(clauses, Task(prompt["text"]))}
        right += len(found & set(prompt["relevant"]))
        wrong += len(found - {*prompt["relevant"], *prompt["acceptable"]})
    assert right >= 20
    assert wrong <= 3


def test_the_right_merge_candidate_comes_first_on_the_labelled_cases():
    entries = [
        LedgerEntry(case["id"], EntryState.CLAUSE, lesson(case)) for case in CASES["lessons"]
    ]
    firsts = [
        similar(lesson(draft), entries)[0].entry.id == case["id"]
        for case in CASES["lessons"]
        for draft in case["paraphrases"]
    ]
    assert sum(firsts) >= 22


def test_carry_in_loads_nothing_heavy():
    probe = "import sys, muster.ledger.carrying; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", probe], text=True).split()
    assert {"rapidfuzz", "click", "sqlite_utils", "filelock"}.isdisjoint(loaded)
