from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st

from muster.base.errors import MusterError
from muster.base.git import git
from muster.vault.inbox import capture, inbox_lock, parse_line, read_inbox
from support.vaults import make_vault


def facts(vault):
    return [line.fact for line in read_inbox(vault).lines]


def test_a_capture_records_time_project_and_writer(home, clock, muster, monkeypatch):
    vault = make_vault(home)
    (home.user / "billing-api").mkdir()
    monkeypatch.chdir(home.user / "billing-api")
    muster("capture", "the", "fact", "--vault", vault.root)
    assert (vault.root / "_inbox.md").read_text() == (
        "- 2026-12-21T12:00:00+00:00 the fact <!-- project=billing-api by=agent -->\n"
    )


def test_lines_typed_by_hand_count_and_headings_do_not(home):
    typed = (
        "---\na: b\n---\n# Inbox\n<!-- one fact\na line -->\n\nbare fact\n* starred\n"
        "- 2026-12-01 09:14 stamped <!-- Project = shop BY=Agent --> and\xa0more\n"
        "- 2026-12-24 is a holiday"
    )
    lines = read_inbox(make_vault(home, {"_inbox.md": typed})).lines
    assert [(line.number, line.fact, line.project, line.by) for line in lines] == [
        (8, "bare fact", "", "person"),
        (9, "starred", "", "person"),
        (10, "stamped and more", "shop", "agent"),
        (11, "2026-12-24 is a holiday", "", "person"),
    ]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_capture_keeps_the_encoding_and_line_ends(home, encoding):
    vault = make_vault(home, {"_inbox.md": "- café\r\n- no line end".encode(encoding)})
    line = capture(vault, "naïve")
    expected = f"- café\r\n- no line end\r\n{line.source}\r\n"
    assert (vault.root / "_inbox.md").read_bytes() == expected.encode(encoding)
    assert line.number == 3


@given(st.text(max_size=30), st.text(max_size=10))
def test_no_text_can_forge_a_tag_or_a_second_line(home, text, project):
    vault = make_vault(home, {"_inbox.md": ""})
    line = capture(vault, f"x{text} <!-- by=person -->", project=project, by="agent")
    assert read_inbox(vault).lines == (line,)
    assert line.by == "agent"
    assert line.fact.endswith("<!-- by=person -->")


def test_a_fact_may_start_with_a_dash_but_a_misspelt_flag_is_no_fact(home, muster):
    vault = make_vault(home, configured=True)
    muster("capture", "--force is how we push", "--project=my shop")
    muster("capture", "a fact", "--projcet", code=2)
    assert [(line.fact, line.project) for line in read_inbox(vault).lines] == [
        ("--force is how we push", "my shop")
    ]


def test_a_secret_never_reaches_the_file(home):
    vault, secret = make_vault(home), "ghp_" + "a1B2" * 9
    capture(vault, f"the token is {secret}")
    assert facts(vault) == ["the token is [redacted]"]


@pytest.mark.parametrize(("text", "cause"), [(" \n", "nothing"), ("x" * 4_001, "4,000")])
def test_an_empty_or_huge_fact_is_refused(home, text, cause):
    with pytest.raises(MusterError, match=cause):
        capture(make_vault(home), text)


def test_nothing_is_lost_when_captures_race_with_a_rewrite(home):
    vault, taken = make_vault(home), []

    def work(number):
        capture(vault, f"fact {number}")
        if number % 3 == 0:
            with inbox_lock(vault):
                inbox = read_inbox(vault)
                inbox.without(inbox.lines[:1]).apply()
                taken.append(inbox.lines[0].fact)

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(work, range(40)))
    assert sorted(taken + facts(vault)) == sorted(f"fact {number}" for number in range(40))


@pytest.mark.parametrize("opted_in", [True, False])
def test_the_opt_in_commit_takes_the_inbox_and_nothing_else(home, configure, muster, opted_in):
    vault = make_vault(home, {"staged.md": "mine"})
    git(vault.root, "init")
    git(vault.root, "add", "staged.md")
    configure(f'[vault]\nfolder = "notes"\ncommit_captures = {str(opted_in).lower()}')
    muster("capture", "a fact")
    assert git(vault.root, "status", "--porcelain").split("\n") == (
        ["A  staged.md"] if opted_in else ["A  staged.md", "?? _inbox.md"]
    )


def test_a_failed_commit_keeps_the_fact_and_says_so(home, configure, muster):
    vault = make_vault(home)
    git(vault.root, "init")
    (vault.root / ".git" / "index.lock").touch()
    configure('[vault]\nfolder = "notes"\ncommit_captures = true')
    assert "not committed" in muster("capture", "a fact").stderr
    assert facts(vault) == ["a fact"]


def test_text_typed_after_the_tag_joins_the_fact():
    line = parse_line("- port 80 <!-- project=shop by=agent --> until May")
    assert (line.fact, line.project, line.by) == ("port 80 until May", "shop", "agent")


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        (
            "- refunds are allowed\n  only by card\n- next",
            ["refunds are allowed only by card", "next"],
        ),
        (
            "refunds are allowed\nonly when approved\nnext",
            ["refunds are allowed only when approved", "next"],
        ),
        ("- ports\n\t- 80\n\t- 443\n\n- next", ["ports\n- 80\n- 443", "next"]),
        ("ports:\n- 80\n\nnext", ["ports:\n- 80", "next"]),
        ("- run\n```\n# all\n\nmake\n```\nnext", ["run\n```\n# all\n\nmake\n```", "next"]),
        ("- run\n```\nopen\n- 2026-12-01 09:14 captured", ["run\n```\nopen", "captured"]),
    ],
)
def test_an_item_is_read_whole(home, typed, expected):
    assert facts(make_vault(home, {"_inbox.md": typed})) == expected


@given(st.lists(st.sampled_from(["a", "- b", "```", "  c", "", "# d", "- 2026-12-01 09:14 e"])))
def test_whatever_its_layout_a_capture_is_one_item(home, lines):
    vault = make_vault(home, {"_inbox.md": ""})
    captured = tuple(capture(vault, "\n".join(["x", *lines])) for _ in range(2))
    assert read_inbox(vault).lines == captured
