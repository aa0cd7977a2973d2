"""Today is 21 December 2026."""

import os
import random
from datetime import UTC, datetime

import pytest

from muster.base.errors import MusterError
from muster.base.git import git
from muster.decisions.record import undo
from muster.review.item import Urgency
from muster.review.notes import now_blocks_items
from muster.vault.indexing import banner_text
from muster.vault.linting import lint
from support.logs import Log
from support.vaults import make_vault, managed, snapshot, write_files

pytestmark = pytest.mark.usefixtures("clock")

STALE = [
    "# A\n**Status:** Active\n**Last reviewed:** 2026-03-15\n",
    "---\ntype: task\nstatus: wip\nupdated: 2026-03-15\n---\nProse.\n",
    "---\nstatus: active\nupdated: 2026-03-15\n---\nProse.\n",
    "# A\n- **Status**: 🟢 In progress\n\n_Last updated: March 15, 2026_\n",
    "# A\n| Status | Active |\n|---|---|\n| Last reviewed | 2026-03-15 |\n",
    "status:: ongoing\nreviewed:: 2026-10-01\n",
    '---\nstatus:\n  - "[[Active]]"\nupdated: 2026-03-15\n---\n',
    "---\ntype: project\nlast_reviewed: 2026-03-15\n---\n# A\n## Current status\n- 34 done\n",
    "---\ntype: project\nstatus: in-progress\n---\n## Status (2026-03-15)\n- x\n",
    "---\nlast_reviewed: 2026-03-15\n---\n# Glossary\n",
    "---\nname: a\ndescription: b\ntype: project\nmodified: 2026-03-15\n---\nPending.\n",
    "# A\n## Status - 21 Aug\n- Waiting for the bank\n",
    "# A\nStatus - 21 Aug\nWaiting for the bank\n",
    "# A\n## Current focus\nThe importer, as of 3 June 2026\n",
    "---\ntype: epic\nstatus: planning\ntarget-date: '2026-12-18'\n---\n",
    "# A\nLast reviewed: 2026-12-10\n## Current status\n- Report due to Ann by 15 Dec\n",
    "# Tasks\n- [ ] Send the abstract 📅 2026-12-01\n",
]


def saved_on(path, day):
    moment = datetime.fromisoformat(day).replace(hour=12, tzinfo=UTC).timestamp()
    os.utime(path, (moment, moment))


def one_note(home, text, file="a.md"):
    vault = make_vault(home, {file: text}, configured=True)
    saved_on(vault.root / file, "2026-12-20")
    return vault


def states(muster):
    notes = muster("now", "list", "--json").json["notes"]
    return ["stale" if n["stale"] else "unknown" if n["problem"] else "fine" for n in notes]


def press(item, key):
    return next(choice for choice in item.choices if choice.key == key).run()


def commit(root, day, monkeypatch):
    monkeypatch.setenv("GIT_AUTHOR_DATE", f"{day}T12:00:00Z")
    git(root, "add", ".")
    git(root, "commit", "-q", "--allow-empty", "-m", "Work")


@pytest.mark.parametrize("text", STALE)
def test_each_form_is_stale_is_no_error_and_takes_every_key(home, muster, text):
    vault = one_note(home, text)
    assert states(muster) == ["stale"]
    assert [found for found in lint(vault) if found.severity == "error"] == []
    before = snapshot(vault.root)
    for key in (
        choice.key for choice in now_blocks_items.items(home)[0].choices if choice.key != "o"
    ):
        step = press(now_blocks_items.items(home)[0], key)
        if key in "er":
            step.submit({"now": "- Moving on"}) if key == "e" else step.accept()
        assert key == "r" or states(muster) == ["fine"], key
        assert [found for found in lint(vault) if found.severity == "error"] == []
        undo(home)
        assert snapshot(vault.root) == before
        saved_on(vault.root / "a.md", "2026-12-20")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("**Status:** Active\n", ["unknown"]),
        ("---\ntype: project\n---\n", ["unknown"]),
        ("## Status - 15 Dec\n- It may be any December\n", ["unknown"]),
        ("**Status:** Active\nLast reviewed: 2099-01-01\n", ["unknown"]),
        ("**Status:** Active\nLast reviewed: 2026-12-01\n", ["fine"]),
        ("Last reviewed: 2026-10-15\n", ["fine"]),
        ("Status: On hold\nDeadline: 2026-01-01\n", ["fine"]),
        ("## Status\nAccepted\n\nLast reviewed: 2020-01-01\n", ["fine"]),
        ("Deadline: 2026-12-01\nLast reviewed: 2026-12-10\n", ["fine"]),
        ("Deadline: 14 January\n", ["fine"]),
        ("- [x] Abstract, due 2026-01-01\n- [ ] Late due to the 3 May storm\n", []),
        ("```\nstatus: active\n```\n## Status codes\n200 is fine\n", []),
        ("# Plan\n## Task 1\n**Status:** pending\n", []),
        ("---\nname: a\ndescription: b\ntype: project\n---\nThe server owns the clock.\n", []),
        ("---\ntype: reference\nstatus: active\n---\n", []),
    ],
)
def test_what_is_not_stale(home, muster, text, expected):
    one_note(home, text)
    assert states(muster) == expected


@pytest.mark.parametrize(
    "file",
    ["2026-03-01 handoff.md", "my_session_2026-03-01.md", "4 Archive/a.md", "Templates/a.md"],
)
def test_a_record_of_the_past_is_not_watched(home, muster, file):
    one_note(home, STALE[0], file)
    assert states(muster) == []


def test_the_index_and_the_review_say_what_could_not_be_judged(home, muster):
    vault = one_note(home, "Only prose.\n")
    assert "Could not judge" in banner_text(vault)
    assert "Could not judge" in now_blocks_items.empty(home)
    write_files(vault.root, {"b.md": "Status: active\n", "c.md": STALE[0]})
    saved_on(vault.root / "b.md", "2026-12-20")
    muster("index")
    index = (vault.root / "_index/projects.md").read_text()
    assert "[[b]] (could not judge: it has no date)" in index
    assert "[[c|A]] (**stale**: last reviewed 2026-03-15)" in index
    assert banner_text(vault).endswith("Stale: A. Could not judge: b.")
    assert [item.title for item in now_blocks_items.items(home)] == [
        "A · 281 days old",
        "b · could not judge",
    ]


def test_git_dates_a_note_and_only_a_project_that_moved_on_reaches_today(home, monkeypatch):
    root = home.user / "shop"
    write_files(root, {"memory-bank/activeContext.md": "The importer is next.\n"})
    git(root, "init", "-q")
    commit(root, "2026-03-01", monkeypatch)
    make_vault(home, folder="shop/memory-bank", configured=True)
    assert [item.urgency for item in now_blocks_items.items(home)] == [Urgency.OPTIONAL]
    commit(root, "2026-04-01", monkeypatch)
    (item,) = now_blocks_items.items(home)
    assert item.urgency is Urgency.NORMAL
    assert "last changed 2026-03-01, 1 commit since" in item.detail()[0].lines[1].text
    write_files(root, {"memory-bank/activeContext.md": "The exporter is next.\n"})
    commit(root, "2026-12-05", monkeypatch)
    assert now_blocks_items.items(home) == []
    for _ in range(20):
        commit(root, "2026-12-15", monkeypatch)
    assert [item.title for item in now_blocks_items.items(home)] == ["activeContext · 16 days old"]


def test_many_sessions_since_make_a_recent_status_stale(home, muster):
    one_note(
        home, "---\ntype: project\nrepo: ~/shop\nlast_reviewed: 2026-11-25\n---\nStatus: active\n"
    )
    for number in range(10):
        assert states(muster) == ["fine"]
        Log(home, session=f"s{number}", folder=str(home.user / "shop")).user(f"go {number}").store()
    assert muster("now", "--json").json["notes"][0]["why"].endswith("10 sessions since")
    assert states(muster) == ["stale"]


def test_a_first_morning_is_not_flooded(home):
    make_vault(home, {f"{n}.md": STALE[0] for n in range(9)}, configured=True)
    assert [item.urgency for item in now_blocks_items.items(home)].count(Urgency.NORMAL) == 3


@pytest.mark.parametrize(
    "heading", ["## Current status", "## Status - 21 Aug", "**Status - 21 Aug**"]
)
def test_restructure_takes_what_lint_sends_to_it(home, muster, heading):
    vault = one_note(home, f"{managed(now=[])}## Now\n<!-- keep -->\n## X\n{heading}\n- 34 done\n")
    muster("now", "restructure", "a", "--yes")
    assert "## Now\n<!-- keep -->\n- 34 done" in (vault.root / "a.md").read_text()
    assert {found.rule for found in lint(vault)} <= {"now-stale"}


def test_a_form_is_saved_though_the_log_changed_and_warns_once_if_now_did(home):
    old = ["Port 80 (as of 2026-01-01)"]
    vault = one_note(home, managed(now=old))
    (item,) = now_blocks_items.items(home)
    item.detail()
    form = press(item, "e")
    write_files(vault.root, {"a.md": managed(now=old, log=["2026-12-21: Ann joined"])})
    form.submit({"now": "Port 443"})
    assert all(part in (vault.root / "a.md").read_text() for part in ("Port 443", "Ann joined"))
    with pytest.raises(MusterError, match="meanwhile"):
        form.submit({"now": "Port 8443"})
    form.submit({"now": "Port 8443"})
    assert "Port 443" in (vault.root / "a.history.md").read_text()


def test_confirming_any_mix_of_forms_renews_it_and_loses_no_line(home, muster):
    pool = [line for text in STALE for line in text.split("\n") if line != "---"]
    dice = random.Random(19)
    for _ in range(20):
        lines = ["Status: active", *dice.sample(pool, 6)]
        vault = one_note(home, "\r\n".join(lines).encode())
        muster("now", "confirm", "a.md", "--vault", vault.root)
        after = (vault.root / "a.md").read_bytes().decode().split("\r\n")
        assert states(muster) == ["fine"], lines
        assert all(line in after or "reviewed" in line for line in lines)


def test_an_unknown_status_is_an_error_only_in_a_vault_that_has_opted_in(home):
    vault = one_note(home, "---\ntype: project\nstatus: activo\n---\n")
    assert lint(vault) == []
    write_files(vault.root, {"b.md": managed()})
    assert [(found.file, found.rule) for found in lint(vault)] == [("a.md", "bad-field")]
