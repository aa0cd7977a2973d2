import pytest

from muster.base.git import git
from muster.review.item import Urgency
from muster.review.notes import lint_items
from muster.vault.linting import lint
from support.vaults import make_vault

FILES = [
    "README.md",
    "Billing service.md",
    "ADR-002-one-schema.md",
    "2026-12-01.md",
    "Iran.md",
    "old/Plan.md",
]


@pytest.mark.parametrize(
    ("target", "meant"),
    [
        ("Biling service", "Billing service.md"),
        ("billing-service", "Billing service.md"),
        ("ADR-002-tenants", "ADR-002-one-schema.md"),
        ("new/Plan", "old/Plan.md"),
        ("2026-12-02", None),
        ("ADR-003-one-schema", None),
        ("Iraq", None),
        ("app/README", None),
    ],
)
def test_only_a_near_name_asks_for_attention(home, target, meant):
    (found,) = lint(make_vault(home, {**dict.fromkeys(FILES, ""), "a.md": f"[[{target}]]"}))
    assert (
        found.quiet
        if meant is None
        else (found.quiet, found.fix) == (False, f"Did you mean {meant}?")
    )


@pytest.mark.parametrize("known_from", ["git", "an earlier lint"])
def test_a_target_that_once_existed_asks_for_attention(home, known_from):
    vault = make_vault(home, {"a.md": "[[Roadmap]]", "plans/Roadmap.md": "x"})
    if known_from == "git":
        for command in (["init", "-q"], ["add", "."], ["commit", "-qm", "Start"]):
            git(vault.root, *command)
    else:
        lint(vault)
    (vault.root / "plans/Roadmap.md").unlink()
    (found,) = lint(vault)
    assert not found.quiet
    assert "plans/Roadmap.md was deleted" in found.fix


def test_hundreds_of_placeholders_are_one_quiet_line(home, muster):
    make_vault(home, {"a.md": "".join(f"[[Idea {n}]]\n" for n in range(300))}, configured=True)
    assert len(muster("lint").output.splitlines()) == 2
    assert len(muster("lint", "--json").json["findings"]) == 300
    (item,) = lint_items.items(home)
    assert (item.title, item.urgency) == ("300 links to notes not written yet", Urgency.NONE)


@pytest.mark.parametrize(
    ("text", "targets"),
    [
        ("$$\nA = [[1,2],[3,4]]\n\nB = [[5]]\n$$\n[[x]]", ["x"]),
        ("Let $A = [[1,2],[3,4]]$ and $$f[g](h)$$.", []),
        ("From $5 at [[x]] to $9 at [[y]].", ["x", "y"]),
        ("`$$` is [[x]], as is `$$`", ["x"]),
        ("## Set up {#custom-id}\n[a](#custom-id) [[#Set up]] [b](#other)", ["#other"]),
    ],
)
def test_maths_and_custom_ids(home, text, targets):
    assert [found.target for found in lint(make_vault(home, {"a.md": text}))] == targets
