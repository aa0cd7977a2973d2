"""Check rules on stored history: replay, graduation, compliance and suggestions."""

from datetime import timedelta

import pytest

from muster.base import clock as time
from muster.check_rules.replaying import standings
from muster.guard.firing_labels import FiringLabel
from muster.lessons.routines import look_for_routines_weekly
from muster.mine.mining import mine
from muster.review.guard import routines_items
from muster.review.guard.check_dialogs import rule_from_clause
from muster.review.item import Urgency
from support.guard import label_all, press
from support.hooks import confirm_clause, repository
from support.logs import Log

ID = "make-test-before-git-commit"
ADD = "guard", "add", "git commit", "--requires", "make test", "--yes"


def commits(home, session, tested, untested, folder="/work/shop", at=None):
    log = Log(home, session, folder, at).user("Work.")
    for number in range(tested + untested):
        log.edit("cart.py")
        if number < tested:
            log.run("make test", "3 passed in 0.1s")
        log.run(f"git commit -m 'Step {number}'")
    log.say("There.")


def row(muster, id=ID):
    return next(one for one in muster("guard", "replay", "--json").json["rules"] if one["id"] == id)


def test_a_check_replays_starts_in_shadow_and_earns_its_place(home, muster):
    commits(home, "s1", 2, 10)
    mine(home)
    muster(*ADD)
    assert (row(muster)["mode"], row(muster)["firings"]) == ("shadow", 10)
    muster("guard", "enforce", ID, code=1)
    label_all(home, ID, FiringLabel.RIGHT)
    muster("guard", "enforce", ID)
    assert row(muster)["standing"] == "earned"

    muster("guard", "except", ID, "--command", "git commit -m Step 5", "--yes")
    assert row(muster)["firings"] == 9
    muster("guard", "remove", ID, "--yes")
    assert muster("guard", "firings", "--json").json["firings"] == []


def test_compliance_is_counted_before_and_since_the_rule(home, muster):
    commits(home, "s1", 1, 3)
    mine(home)
    muster(*ADD)
    commits(home, "s2", 2, 1, at=time.now() + timedelta(minutes=1))
    mine(home)
    kept = row(muster)["compliance"]
    assert (kept["before"], kept["after"]) == ({"met": 1, "of": 4}, {"met": 2, "of": 3})


def test_a_check_is_for_the_repository_it_was_made_in(home, muster, monkeypatch):
    commits(home, "s1", 0, 2, shop := repository(home))
    commits(home, "s2", 0, 5, repository(home, "billing"))
    mine(home)
    monkeypatch.chdir(shop)
    muster(*ADD)
    muster(*ADD, "--project", "", "--id", "everywhere")
    assert (row(muster)["firings"], row(muster, "everywhere")["firings"]) == (2, 7)


def test_sending_back_must_be_earned_or_chosen(home, muster):
    Log(home).user("Fix it.").run("pytest", "1 failed in 1s", code=1).say("All tests pass.").mine()
    muster("guard", "add", "done", "--yes")
    assert row(muster, "contradicted-claim")["firings"] == 1
    muster("guard", "enforce", "contradicted-claim", code=1)
    muster("guard", "enforce", "contradicted-claim", "--anyway")
    assert row(muster, "contradicted-claim")["standing"] == "by choice, not evidence"


def test_a_claim_that_is_excluded_later_stops_firing(home, muster):
    Log(home).user("Fix it.").run("pytest", "1 failed in 1s", code=1).say("All tests pass.").mine()
    muster("guard", "add", "done", "--yes")
    assert row(muster, "contradicted-claim")["firings"] == 1
    home.config.joinpath("detectors.toml").write_text(
        '[[exclusion]]\ndetector = "claim"\npattern = "All tests pass"'
    )
    mine(home)
    assert row(muster, "contradicted-claim")["firings"] == 0


@pytest.mark.parametrize("check", ["", "cd web", "make 'test", "make test | tail", "git commit"])
def test_what_cannot_be_a_check_is_refused(home, muster, check):
    muster("guard", "add", "git commit", "--requires", check, "--yes", code=1)
    assert not any(one.rule.requires for one in standings(home))


def test_a_routine_is_suggested_until_it_is_a_rule(home, muster):
    for number in range(3):
        commits(home, f"s{number}", 6, 1)
        commits(home, f"b{number}", 4, 6, "/work/billing")
    mine(home)
    look_for_routines_weekly(home)
    [item] = routines_items.KIND.items(home)
    assert item.title == "In shop, make test passes before 9 commits in 10"
    press(item, "y").accept()
    assert row(muster)["firings"] == 3
    assert muster("guard", "suggest", "--json").json == {"suggestions": []}


def test_only_a_firm_routine_is_on_today_and_one_a_week(home, clock):
    def on_today():
        return [x for x in routines_items.KIND.items(home) if x.urgency < Urgency.OPTIONAL]

    for number in range(3):
        for name, tested, untested in (("shop", 6, 1), ("blog", 4, 1), ("docs", 4, 3)):
            commits(home, f"{name}{number}", tested, untested, f"/work/{name}")
    mine(home)
    look_for_routines_weekly(home)
    for project in ("shop", "blog"):
        [item] = on_today()
        assert item.project == project
        press(item, "n")
        assert on_today() == []
        clock.advance(days=7)
    assert (on_today(), len(routines_items.KIND.items(home))) == ([], 1)


def test_a_clause_that_names_a_check_fills_the_form(home):
    words = "about to commit", "skip validation", "run `./validate.sh` first"
    form = rule_from_clause(home, confirm_clause(home, repository(home), 1, *words))
    assert [field.value for field in form.fields[:2]] == ["git commit", "./validate.sh"]
