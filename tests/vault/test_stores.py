import re

import pytest

from muster.base.git import git
from muster.night.nightly import run_night
from muster.review.notes import now_blocks_items
from muster.setup.memory_folders import home_stores
from muster.vault.stores import as_store, stores_for
from support.logs import Log
from support.vaults import make_vault, managed, write_files

pytestmark = pytest.mark.usefixtures("clock")


def repository(home, name, files):
    root = home.user / name
    write_files(root, files)
    git(root, "init", "-q", "-b", "feature")
    git(root, "add", ".")
    git(root, "commit", "-qm", "Start")
    return root


def agent_memory(home, root, files):
    folder = home.user / ".claude/projects" / re.sub("[^A-Za-z0-9]", "-", str(root)) / "memory"
    write_files(folder, {"MEMORY.md": "".join(f"- [x]({name})\n" for name in files), **files})
    return folder


@pytest.fixture
def shop(home):
    make_vault(home, {"a.md": "The invoice run is on Mondays.\n"}, configured=True)
    status = "**Status:** Active\nLast reviewed: 2026-03-01\nSee [[Invoice]] and [[#Nowhere]].\n"
    root = repository(home, "my.shop", {"memory-bank/progress.md": status, "src/app.py": ""})
    write_files(root, {"docs/agent-memory/ports.md": "Staging listens on port 8443.\n"})
    agent_memory(home, root, {"deploy.md": "Deploy with the canary script.\n"})
    agent_memory(home, repository(home, "blog", {"x.py": ""}), {"b.md": "Posts are drafts.\n"})
    return root


def test_commands_cover_the_vault_and_this_project_alone(home, shop, muster, monkeypatch):
    monkeypatch.chdir(shop / "src")

    def first(*words):
        answer = muster("search", *words, "--json").json
        return answer["lines"][0]["file"] if answer["outcome"] != "nothing" else None

    assert first("invoice run") == "a.md"
    assert first("staging port") == str(shop / "docs/agent-memory/ports.md")
    assert first("canary script").endswith("my-shop/memory/deploy.md")
    assert first("posts drafts") is None
    assert first("staging port", "--vault", home.user / "notes") is None
    progress = str(shop / "memory-bank/progress.md")
    assert [(n["file"], n["stale"]) for n in muster("now", "--json").json["notes"]] == [
        (progress, True)
    ]
    assert progress in {found["file"] for found in muster("lint", "--json").json["findings"]}
    muster("now", "confirm", "progress")
    assert not muster("now", "--json").json["notes"][0]["stale"]


def test_the_review_finds_a_project_by_its_agent_memory_or_its_sessions(home, shop):
    other = repository(home, "api", {"memory-bank/brief.md": "An API.\n"})
    Log(home, folder=str(other)).user("hello").store()
    found = {(one.project_root and one.project_root.name, one.in_code) for one in home_stores(home)}
    assert found == {
        (None, False),
        ("my.shop", True),
        ("my.shop", False),
        ("blog", False),
        ("api", True),
    }
    assert [item.title for item in now_blocks_items.items(home)] == [
        "my.shop: progress · 295 days old"
    ]


def test_an_excluded_project_is_left_out(home, shop, configure):
    Log(home, folder=str(home.user / "blog")).user("hello").store()
    configure('[history]\nexclude = ["my.shop"]\n')
    assert [one.project_root.name for one in home_stores(home)] == ["blog"]


def test_a_worktree_has_its_own_bank_and_shares_the_agents_memory(home, shop):
    git(shop, "worktree", "add", "-q", str(tree := home.user / "tree"))
    roots = [one.vault.root for one in stores_for(home, tree)][1:]
    assert roots[0] == tree / "memory-bank"
    assert [root.parent.name[-7:] for root in roots[1:]] == ["my-shop"]


def test_a_bank_that_links_out_of_its_repository_is_not_read(home):
    write_files(home.user / "private", {"a.md": "secret"})
    root = repository(home, "cloned", {"x.py": ""})
    (root / "memory-bank").symlink_to(home.user / "private")
    assert stores_for(home, root) == []


@pytest.mark.parametrize(
    ("folder", "beside", "in_code"),
    [
        ("memory-bank", "README.md", True),
        ("notes", "go.mod", True),
        ("notes", "lib/a.rb", True),
        (".", "package.json", True),
        ("notes", "README.md", False),
        (".", "scripts/tidy.py", False),
    ],
)
def test_only_a_code_repository_keeps_other_projects_out(home, folder, beside, in_code):
    repository(home, "shop", {f"{folder}/a.md": "x", beside: ""})
    store = as_store(make_vault(home, folder=f"shop/{folder}"))
    assert (store.in_code, store.admits("client"), store.admits("shop")) == (
        in_code,
        not in_code,
        True,
    )


def test_the_night_commits_in_a_code_repository_only_when_told(home, configure):
    root = repository(home, "shop", {"memory-bank/a.md": managed()})
    for told, commits in (("false", "1"), ("true", "2")):
        configure(f'[vault]\nfolder = "~/shop/memory-bank"\ncommit_in_code = {told}\n')
        run_night(home, only=("regenerate", "commit"))
        assert git(root, "rev-list", "--count", "HEAD") == commits


def test_a_pre_commit_hook_with_a_wildcard_can_refuse_the_night(home):
    root = repository(home, "notes", {"a.md": managed(now=["Codename Osprey (as of 2026-12-20)"])})
    make_vault(home, configured=True)
    hook = root / ".git/hooks/pre-commit"
    write_files(
        hook.parent, {hook.name: "#!/bin/sh\n! git diff --cached -- '*.md' | grep -q Osprey\n"}
    )
    hook.chmod(0o755)
    outcomes = run_night(home, only=("regenerate", "commit"))
    assert [one.name for one in outcomes if one.error] == ["commit"]
    assert git(root, "rev-list", "--count", "HEAD") == "1"


def test_a_colon_in_an_agents_description_is_no_error(home, muster):
    text = "---\nname: a\ndescription: Ports: 80 and 443\n---\nx\n"
    folder = agent_memory(home, home.user / "gone", {"a.md": text})
    assert muster("lint", "--json", "--vault", folder).json["findings"] == []
