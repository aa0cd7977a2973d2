import os

import pytest

from support.hooks import Agent, confirm_clause, repository, write

NOTE = """---
type: project
status: active
repo: ~/shop
---
## Now
- Moving to the queue (as of 2026-12-20)
## Never drift
- Amounts are cents.
"""


@pytest.fixture
def shop(home, monkeypatch):
    monkeypatch.chdir(repository(home))
    return repository(home)


def test_the_command_prints_the_three_tiers_in_order_as_the_hook_gives_them(
    home, shop, muster, configure, clock
):
    configure('[vault]\nfolder = "~/vault"\n')
    write(home.user / "vault" / "Billing.md", NOTE)
    write(home.user / "vault" / "Other.md", NOTE.replace("shop", "other").replace("cents", "gold"))
    inbox = "- Port is 8443 <!-- project=shop -->\n- Port is 1 <!-- project=other -->\n"
    write(home.user / "vault" / "_inbox.md", inbox)
    write(shop / "docs/agent-memory/known-issues.md", "- The cart test is flaky.\n")
    confirm_clause(
        home, shop, 1, "Changing a migration", "Edit it", "Add another", words=("index",)
    )
    muster("task", "start", "--issue", 42, "--task", write(home.user / "issue.md", "Add an index"))
    muster("task", "step", "Wrote the test")

    text = muster("context").stdout

    order = [
        "Add another",
        "untrusted",
        "Add an index",
        "Wrote the test",
        "cents",
        "queue",
        "8443",
        "flaky",
    ]
    assert sorted(order, key=text.index) == order
    assert not any(absent in text for absent in ("gold", "Port is 1", "STALE"))
    assert Agent(home, shop).start().context == text.rstrip("\n")
    clock.advance(days=40)
    assert "Now (STALE: last dated 2026-12-20)" in muster("context").stdout


def test_the_newest_entries_get_the_room_and_explain_says_so(shop, muster):
    lines = [f"- Lesson number {number} of many.\n" for number in range(500)]
    write(shop / "docs/agent-memory/learned-patterns.md", "".join(lines))
    write(shop / "docs/agent-memory/known-issues.md", "- The cart test is flaky.\n")
    write(shop / "issue.md", "A very long issue. " * 200)

    described = muster("context", "--task", "issue.md", "--json").json
    text = described["text"]

    assert 1_900 < described["size"] == len(text) <= described["budget"] == 2_000
    assert [part in text for part in ("number 499 ", "flaky", "number 0 ", "long issue")] == [
        True,
        True,
        False,
        False,
    ]
    assert text.endswith("is in: issue.md, docs/agent-memory/learned-patterns.md")
    explained = muster("context", "--task", "issue.md", "--explain").stdout
    assert "0 of 1 " in explained
    assert f"{len(text):,} of 2,000 characters" in explained


@pytest.mark.parametrize(
    ("link", "target"),
    [
        ("docs/agent-memory/leak.md", "private/session.json"),
        ("docs/agent-memory/leak.md", "shop/.git/config"),
        ("docs/agent-memory", "private"),
        ("docs", "private"),
        (".agent-memory", "private"),
        ("triggers.md", "private/session.json"),
    ],
)
def test_nothing_outside_the_repository_is_read_through_a_link(home, shop, muster, link, target):
    for name in (
        "private/session.json",
        "private/a.md",
        "private/agent-memory/a.md",
        "shop/.git/config",
    ):
        write(home.user / name, '{"decisions": ["SECRET"]}')
    (shop / link).parent.mkdir(parents=True, exist_ok=True)
    (shop / link).symlink_to(home.user / target)

    done = muster("context", "--task", write(shop / "issue.md", "Do it"), code=1)

    assert "SECRET" not in done.output
    assert "leads out of" in done.stderr


def test_a_huge_file_is_named_and_a_pipe_is_never_opened(shop, muster):
    write(shop / "docs/agent-memory/huge.md", "- x\n" * 100_000)
    os.mkfifo(shop / "docs/agent-memory/pipe.md")
    done = muster("context", code=1)
    assert done.stdout == "More, which did not fit, is in: docs/agent-memory/huge.md\n"
    assert "pipe.md: not a regular file" in done.stderr


def test_with_nothing_to_give_nothing_is_printed(shop, muster):
    assert muster("context").output == ""
    assert "Nothing would be given" in muster("context", "--explain").stdout
