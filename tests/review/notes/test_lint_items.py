import pytest

from muster.base.change import apply_all
from muster.review.item import Edit, Urgency
from muster.review.notes import lint_items
from muster.vault.indexes import plan_indexes
from support.vaults import make_vault, managed, write_files

pytestmark = pytest.mark.usefixtures("clock")


def press(item, key):
    return next(choice for choice in item.choices if choice.key == key).run()


def test_a_thousand_warnings_are_one_item_that_returns_only_for_a_new_one(home):
    links = "".join(f"[[#Gone {n}]]\n" for n in range(999))
    vault = make_vault(home, {"a.md": links, "a (1).md": ""}, configured=True)
    (item,) = lint_items.items(home)
    assert (item.title, item.urgency) == (
        "1,000 warnings: broken-heading, sync-conflict",
        Urgency.LOW,
    )
    press(item, "n")
    write_files(vault.root, {"a.md": f"\n{links}"})
    assert lint_items.items(home)[0].urgency is Urgency.NONE
    write_files(vault.root, {"z.md": "\n[[#New]]"})
    (item,) = lint_items.items(home)
    assert (item.title, item.urgency) == (
        "1 new · 1,001 warnings: broken-heading, sync-conflict",
        Urgency.LOW,
    )
    assert press(item, "o").options[0].run() == Edit(vault.root / "z.md", 2)


def test_a_rewritten_decision_can_be_kept(home):
    vault = make_vault(home, {"a.md": managed(decisions=["2026-01-01: yes"])}, configured=True)
    assert lint_items.items(home) == []
    write_files(vault.root, {"a.md": managed(decisions=["2026-01-01: no"])})
    press(lint_items.items(home)[0], "y")
    assert lint_items.items(home) == []


def test_a_hand_edit_opens_its_owner_and_is_dropped_only_after_a_confirm_stop(home):
    vault = make_vault(home, {"a.md": managed()}, configured=True)
    apply_all(plan_indexes(vault).changes)
    index = vault.root / "_index" / "projects.md"
    index.write_text(index.read_text().replace("14 Jan", "15 Jan"))
    (item,) = lint_items.items(home)
    assert press(item, "o").path == vault.root / "a.md"
    stop = press(item, "y")
    assert "15 Jan" in index.read_text()
    stop.accept()
    assert lint_items.items(home) == []
