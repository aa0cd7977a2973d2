"""Folders here do not exist, unless a test makes them."""

import random
import subprocess
from collections import defaultdict
from contextlib import chdir

import pytest
from tests.support.logs import Log, files_holding, imported, write_records

from muster.base.home import Home
from muster.history import store

SHOP = "example.com/acme/shop"
HISTORY = ("git log --oneline -3", "a1b2c3d Round totals\nb2c3d4e Add cart\nc3d4e5f Start")
COMMIT = ("git commit -am x", "[fix/cart a1b2c3d] Round totals\n 1 file changed")
FILES = ("src/cart_total.py", "src/tax_rates.py", "tests/test_cart.py")


def push(name="acme/shop", before="", host="example.com"):
    return f"{before}git push", f"To {host}:{name}.git\n   a1b2c3d..d4e5f6a  main -> main"


def visit(home, number, folder, *did):
    log = Log(home, f"s{number}", folder).user(f"work {number}")
    for step in did:
        log.edit(step) if isinstance(step, str) else log.run(*step)
    return log.say("Done.")


def projects(home):
    found = defaultdict(list)
    with store.history_db(home) as db:
        for session in sorted(store.sessions(db), key=lambda one: one.session):
            found[session.project].append(session.session)
    return dict(found)


MAIN = ("/home/a/src/shop", push(), HISTORY, *FILES)
ONE = {
    "a push": [("/home/a/x", push())],
    "a listed remote": [
        ("/x/y", ("git remote -v", "origin\thttps://example.com/acme/shop (fetch)"))
    ],
    "a pull request": [("/x/y", ("gh pr create -f", "https://example.com/acme/shop/pull/7"))],
    "a push after a cd to itself": [("/x/y", push(before="cd /x/y && "))],
    "a Windows folder": [("C:\\src\\y", push(before='cd "C:\\src\\y"; '))],
    "an ssh nickname": [("/x/y", push(host="work"))],
    "a fork of the same name": [("/x/y", push("b/shop"), HISTORY), ("/x/z", push())],
    "another's checkout, by its commits": [("/Users/b/shop", HISTORY)],
    "a sibling, by its files": [("/home/a/src/shop-2", *FILES)],
    "a sibling, by its branch": [
        ("/home/a/src/shop-fix-cart", ("git status", "On branch fix/cart"))
    ],
    "any folder, by a commit made there": [("/tmp/w/oslo", COMMIT, FILES[0])],
    "a listed worktree": [
        ("/home/a/src/shop", ("git worktree list", "/w/oslo  a1b2c3d [fix]")),
        ("/w/oslo",),
    ],
    "an added worktree": [
        ("/home/a/src/shop", ("git worktree add -b fix ../oslo", "Preparing worktree")),
        ("/home/a/src/oslo",),
    ],
    "a sub-folder": [("/home/a/src/shop/web",)],
    "tools' own folders": [
        ("/home/a/.codex/worktrees/3f2a/shop",),
        ("/home/a/.cursor/worktrees/shop/abc",),
        ("/home/a/conductor/workspaces/shop/oslo/web",),
        ("/home/a/.claude-worktrees/shop/brave-noether",),
        ("/home/a/src/shop/.conductor/oslo",),
        ("/home/a/src/shop.worktrees/fix",),
    ],
}
APART = {
    "the same name alone": [("/home/a/other/shop",)],
    "a like name alone": [("/home/a/src/shop-web", "src/index.ts")],
    "the same name under another owner": [("/x/shop", push("b/shop"), *FILES)],
    "a template's commits": [("/x/blog", HISTORY)],
    "a template's commits and files, with its own remote": [("/x/b", push("a/b"), HISTORY, *FILES)],
    "a push from another folder": [("/x/y", push(before="cd ../shop && "))],
    "a push from a shell left elsewhere": [("/x/y", ("cd /home/a/src/shop", ""), push())],
    "a push with -C": [("/x/y", ("git -C ../shop push", push()[1]))],
    "a fetch of another remote": [("/x/y", ("git fetch shop", "From example.com:acme/shop"))],
    "a pull request that was only read": [("/x/y", ("gh pr view 7", f"https://{SHOP}/pull/7"))],
    "a repository inside it": [("/home/a/src/shop/vendored", push("b/lib"))],
    "the folder above it": [("/home/a/src",)],
    "the same folder, used again": [("/home/a/src/shop", push("b/blog"))],
    "another repository in a tool's folder": [("/home/a/.claude-worktrees/blog/x",)],
}


@pytest.mark.parametrize("case", ONE)
def test_checkouts_of_one_repository_are_one_project(home, case):
    for number, session in enumerate([MAIN, *ONE[case]]):
        visit(home, number, *session)
    imported(home)
    assert list(projects(home)) == [SHOP]


@pytest.mark.parametrize("case", APART)
def test_other_repositories_stay_apart(home, case):
    for number, session in enumerate([MAIN, *APART[case]]):
        visit(home, number, *session)
    imported(home)
    assert projects(home)[SHOP] == ["s0"]


def test_a_worktree_that_could_be_of_two_repositories_joins_neither(home):
    visit(home, 0, *MAIN)
    visit(home, 1, "/home/a/play/shop", push("b/shop"))
    visit(home, 2, "/home/a/.codex/worktrees/3f2a/shop")
    visit(home, 3, "/home/a/.codex/worktrees/77b0/shop")
    imported(home)
    assert sorted(projects(home).values()) == [["s0"], ["s1"], ["s2", "s3"]]


def test_one_folder_of_worktrees_may_serve_several_repositories(home):
    visit(home, 0, "/src/.worktrees/shop/a", push())
    visit(home, 1, "/src/.worktrees/blog/a", push("b/blog"))
    visit(home, 2, "/src/.worktrees/shop/b")
    imported(home)
    assert projects(home) == {SHOP: ["s0", "s2"], "example.com/b/blog": ["s1"]}


def test_the_order_of_import_makes_no_difference(home, tmp_path, monkeypatch):
    sessions = [MAIN, *(one for cases in (ONE, APART) for some in cases.values() for one in some)]
    paths = [visit(home, number, *session).path for number, session in enumerate(sessions)]
    for name in ("acme/shop", "b/blog"):
        git = {"repository_url": f"https://example.com/{name}"}
        meta = {"id": name[0], "cwd": "/workspace", "git": git}
        records = [("session_meta", meta), ("event_msg", {"type": "user_message", "message": "hi"})]
        stamped = (
            {"timestamp": "2026-12-01T09:00:00Z", "type": t, "payload": p} for t, p in records
        )
        paths.append(write_records(tmp_path / f"rollout-{name[0]}.jsonl", *stamped))
    imported(home, *paths)
    at_once = projects(home)
    assert "a" in at_once[SHOP]
    assert "b" in at_once["example.com/b/blog"]
    for seed in range(2):
        monkeypatch.setenv("MUSTER_HOME", str(tmp_path / str(seed)))
        for path in random.Random(seed).sample(paths, len(paths)):
            imported(Home.find(), path)
        assert projects(Home.find()) == at_once


def test_a_checkout_on_disk_keeps_the_key_that_hooks_find_there(home, tmp_path):
    subprocess.run(["git", "init", "-q", shop := tmp_path / "shop"], check=True)
    subprocess.run(["git", "clone", "-q", shop, second := tmp_path / "b" / "shop"], check=True)
    visit(home, 0, shop, HISTORY)
    visit(home, 1, "/gone/shop", HISTORY)
    imported(home)
    assert projects(home) == {shop.as_posix(): ["s0", "s1"]}
    visit(home, 2, second, HISTORY)
    imported(home)
    assert projects(home)[second.as_posix()] == ["s2"]


def test_an_alias_outranks_the_evidence_and_follows_its_target(home, configure):
    configure('[history.aliases]\n"/x/y" = "/x/apart"\n"/x/z" = "/home/a/src/shop"')
    for number, session in enumerate([MAIN, ("/x/y", push()), ("/x/z",)]):
        visit(home, number, *session)
    imported(home)
    assert projects(home) == {SHOP: ["s0", "s2"], "/x/apart": ["s1"]}


def test_a_worktree_of_an_excluded_project_is_not_kept(home, configure):
    configure('[history]\nexclude = ["example.com/acme"]')
    visit(home, 0, "/x/y", push(), ("echo zanzibar", "QUETZAL_API_KEY=q8Zr2LxV0pTn4Wd7Hs1K"))
    visit(home, 1, "/x/y")
    visit(home, 2, "/x/blog")
    imported(home)
    assert projects(home) == {"/x/blog": ["s2"]}
    assert files_holding(home, "zanzibar") == files_holding(home, "QUETZAL") == []


def test_a_forgotten_project_stays_out_whichever_of_its_folders_is_used(home, muster):
    visit(home, 0, *MAIN)
    visit(home, 1, "/home/a/src/shop-2", *FILES).mine()
    assert muster("forget", "--project", "shop", "--yes", "--json").json["sessions"] == ["s0", "s1"]
    assert files_holding(home, "tax_rates") == []
    visit(home, 2, "/home/a/src/shop-2")
    visit(home, 3, "/x/y", push()).mine()
    assert projects(home) == {}


def test_what_was_decided_under_a_former_key_still_applies(home, muster, configure, tmp_path):
    from muster.review.clauses import failures_items

    def listed():
        return failures_items.items(home)

    (oslo := tmp_path / "oslo").mkdir()
    mended = ("python a.py", "python: command not found", 127), ("python3 a.py", "ok")
    for number in (0, 1):
        visit(home, number, oslo, *mended, ("make nuke", ""), push()).mine()
    configure("[ledger]\nconfirm_stop = false")
    lesson = ("--when", "a total is rounded", "--dont", "use floats", "--instead", "use cents")
    ledger = ("--ledger", oslo / "Atlas.md")
    muster("ledger", "propose", *lesson, "--permanent", *ledger)
    muster("ledger", "confirm", "P1", *ledger)
    muster("ledger", "edit", "L1", "--always", *ledger)
    muster("guard", "add", "make nuke", "--reason=r", "--instead=i", "--project=oslo", "--yes")
    (item,) = listed()
    next(choice for choice in item.choices if choice.key == "n").run()

    (oslo / "Atlas.md").unlink()
    oslo.rmdir()
    subprocess.run(["git", "init", "-q", home.user / "shop"], check=True)
    subprocess.run(["git", "-C", "shop", "remote", "add", "origin", f"https://{SHOP}"], check=True)
    visit(home, 2, home.user / "shop").mine()
    assert projects(home) == {SHOP: ["s0", "s1", "s2"]}
    assert listed() == []
    assert "make nuke" in muster("guard", "firings", "make-nuke").stdout
    with chdir("shop"):
        assert "use cents" in muster("context").stdout
