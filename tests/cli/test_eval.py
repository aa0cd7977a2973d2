from support.billing_vault import billing_vault
from support.model import FakeModel


def test_eval_needs_no_set_up_and_no_index(home, clock, muster):
    where = ("--vault", billing_vault(home).root)
    home.settings_file.unlink()
    assert "holds no questions" in muster("eval", *where).stderr
    muster("golden", "add", "When is the billing cut-over?", "14 January", "--tier=index", *where)
    muster("golden", "add", "Who is on call?", "Priya", *where)
    muster("golden", "add", "Which database?", "Postgres", "--expires=2026-12-01", *where)
    assert muster("eval", "--json", *where).json["tiers"] == {
        "index": {"pass": 1, "miss": 0, "expired": 0, "ungraded": 0},
        "search": {"pass": 0, "miss": 1, "expired": 1, "ungraded": 0},
        "deep": {"pass": 0, "miss": 0, "expired": 0, "ungraded": 0},
    }
    assert "to 2027-03-21" in muster("golden", "extend", "database", *where).stdout
    assert "Did you mean call" in muster("golden", "retire", "cal", *where, code=1).stderr
    muster("golden", "retire", "call", *where)
    assert len(muster("golden", "--json", *where).json["questions"]) == 2


def test_a_failing_model_fails_the_command(home, muster):
    billing_vault(home)
    FakeModel(home, "no idea")
    muster("golden", "add", "When is the billing cut-over?", "14 January")
    assert "bad reply" in muster("eval", code=1).stderr
    assert muster("eval", "--no-model", "--json").json["grader"] == "code"
