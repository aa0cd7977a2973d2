import pytest

from muster.base.git import git
from support.logs import files_holding
from support.nights import FACT, make_vault

SECRET = "zqxjkv" + "Lm9Rt2Vb8Nc5Kd3Hs6Wf1Jy0Pg4Ue7"
TYPED = f"- Billing deploys with the token gh{'p'}_{SECRET}\n"


@pytest.fixture
def inbox(home):
    path = make_vault(home, settings="commit_captures = true\n") / "_inbox.md"
    path.write_text(f"{TYPED}- {FACT}\n- Nobody owns this\n", encoding="utf-8")
    return path


def copies(home, inbox):
    notes = [p.name for p in inbox.parent.rglob("*.*") if p.is_file() and p != inbox and holds(p)]
    committed = ["git"] * (SECRET in git(inbox.parent, "log", "-p", "--all"))
    return notes + committed + [n for n in files_holding(home, "zqxjkv") if n != inbox.name]


def holds(path):
    return SECRET.encode() in path.read_bytes()


def test_a_typed_token_waits_where_it_was_typed_and_is_copied_nowhere(home, muster, inbox):
    said = muster("night").stdout + muster("capture", "Garlic goes in by November").stdout
    listed = muster("inbox", "list").stdout
    assert "It holds a secret" in listed and SECRET not in said + listed
    assert inbox.read_text(encoding="utf-8").startswith(TYPED)
    assert FACT in (inbox.parent / "Billing.md").read_text(encoding="utf-8")
    assert copies(home, inbox) == []


def test_undo_keeps_a_neighbour_s_token_and_the_record_has_none(home, muster, inbox):
    before = inbox.read_bytes()
    muster("inbox", "drop", "2")
    muster("undo")
    assert inbox.read_bytes() == before
    muster("inbox", "drop", "1")
    assert not holds(inbox) and copies(home, inbox) == []
    muster("undo")
    assert "with the token [redacted]" in inbox.read_text(encoding="utf-8")
