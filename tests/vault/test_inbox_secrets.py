import pytest

from muster.base.change import Change
from muster.base.git import git
from muster.decisions.record import decide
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


def test_an_upgrade_takes_it_out_of_the_decisions(home, muster, inbox, monkeypatch):
    with monkeypatch.context() as old:
        old.setattr("muster.base.redact.secret_spans", lambda text, marks: [])
        old.setattr("muster.mine.upgrading.code_version", lambda name: "earlier")
        inbox.write_text(f"{TYPED}- Nobody owns {TYPED[-41:]}- Nor this\n", encoding="utf-8")
        muster("night")
        muster("inbox", "drop", "2")
    assert "decisions.db" in files_holding(home, SECRET)
    assert holds(inbox.parent / "Billing.md")

    muster("mine")
    assert not [name for name in files_holding(home, SECRET) if name.startswith("decisions")]
    muster("undo")
    assert "Nor this" in inbox.read_text(encoding="utf-8") and holds(inbox)
    assert "echo" not in muster("night").stdout.lower()
    assert holds(inbox.parent / "Billing.md")


def test_an_upgrade_leaves_what_an_undo_must_write_back(home, muster):
    path = home.user / "notes.md"
    path.write_text(TYPED, encoding="utf-8")
    decide(home, "Emptied a note", changes=[Change(path, path.read_bytes(), b"")])
    muster("mine")
    muster("undo")
    assert path.read_text(encoding="utf-8") == TYPED
