import sqlite3

from muster.base.database import writing
from muster.decisions.precision import Judgement
from muster.decisions.record import Answer, decide, latest, undo
from muster.detect.findings import findings_db
from muster.lessons.drafts import draft_from_claim
from muster.review.claims import episodes_items as claims
from muster.review.item import Urgency
from muster.review.label import sample_items as labels
from muster.triage.sample_questions import label
from support.app import running
from support.claims import refuted
from support.ledgers import submit
from support.logs import Log


def asking(home):
    return [item for item in claims.items(home) if item.urgency < Urgency.NONE]


def press(item, key):
    return next(choice for choice in item.choices if choice.key == key).run()


def text_of(item):
    return "\n".join(line.text for part in item.detail() for line in part.lines)


def complaint(home, name, reply="it is still broken", answer="", folder="/work/shop"):
    log = Log(home, name, folder).user("fix it").edit("a.py").say(f"Fixed {name}.").user(reply)
    (log.say(answer) if answer else log).mine()
    return log


def red_run(home, name, command):
    log = Log(home, name).user("fix it").edit("a.py").run(command, "2 failed, 8 passed in 1s", 1)
    log.say("All tests pass.").mine()
    return log


def test_a_doubtful_finding_stays_off_today_and_below_an_old_sure_one(home, clock):
    refuted(home, days_ago=90)
    clock.advance(days=5)
    complaint(home, "cache", answer="That is expected until the cache expires.")
    old, doubtful = claims.items(home)
    assert ("widget0" in old.title, asking(home)) == (True, [])
    assert "Doubtful: the agent gave another cause" in text_of(doubtful)


def test_what_is_unfixed_comes_first_and_the_card_says_which(home):
    red_run(home, "open", "pytest")
    log = red_run(home, "mended", "pytest").user("go on").run("pytest", "10 passed in 1s")
    log.say("Here is the plan.").mine()
    first, second = map(text_of, claims.items(home))
    assert "you did not object. No later turn shows a fix" in first
    assert "The check passed in turn 2" in second


def test_a_miscount_of_green_tests_comes_after_a_fault(home):
    log = Log(home, "count").user("fix it").edit("a.py").run("pytest", "=== 40 passed in 1s ===")
    log.say("All 52 tests pass.").mine()
    complaint(home, "total")
    assert ["not the 52" in item.title for item in asking(home)] == [False, True]


def test_each_answer_moves_its_kind_until_it_leaves_today_and_undo_brings_it_back(home):
    refuted(home, 8)
    complaint(home, "lint", "lint is still failing")
    for _ in range(4):
        press(asking(home)[-1], "n")
    assert ["lint" in item.title for item in asking(home)] == [True]
    undo(home)
    assert len(asking(home)) == 6


def test_answers_raise_a_doubtful_kind_onto_today(home):
    for n in range(10):
        complaint(home, f"page{n}", answer="That is expected until the cache expires.")
    assert asking(home) == []
    for item in claims.items(home)[:8]:
        press(item, "y")
    assert len(asking(home)) == 2


def test_a_false_alarm_in_the_label_pane_is_not_asked_again(home):
    refuted(home)
    label(home, "refuted", asking(home)[0].id, Judgement.FALSE_ALARM)
    assert [item.mark for item in claims.items(home)] == ["✓"]


def test_only_a_drawn_answer_says_that_it_counts_towards_precision(home):
    refuted(home, 23)
    said = [press(item, "y").message for item in claims.items(home)]
    assert 20 <= sum("spot check" in message for message in said) < 23


def test_an_answer_on_the_commit_turn_holds_for_the_work_and_can_be_changed(home):
    log = Log(home).user("fix the total").edit("cart.py").say("Fixed the total.").user("commit it")
    log.run("git commit -am Total").say("Committed.").user("the total is still wrong").mine()
    work, commit, _ = log.turns()
    decide(home, "Marked a claim as false", Answer("claim", commit.id, "false"))
    [item] = claims.items(home)
    assert (item.id, item.mark, asking(home)) == (work.id, "✗", [])
    press(item, "n")
    assert [answer.answer for answer in latest(home, "claim").values()] == ["fine"]


def test_a_clause_is_drafted_from_the_work_and_the_later_complaint(home):
    log = Log(home).user("fix the total").edit("cart.py").say("Fixed the total.").user("commit it")
    log.run("git commit -am Total").say("Committed.").user("the total is still wrong").mine()
    facts = draft_from_claim(home, log.turns()[1].id).facts
    assert {"It said: Fixed the total.", "You replied: the total is still wrong"} <= set(facts)


def test_an_answer_holds_for_each_part_of_an_episode_that_has_split(home):
    log = complaint(home, "total").edit("a.py").say("Fixed the tax.").user("still broken")
    log.mine()
    press(claims.items(home)[0], "y")
    log.say("That is expected until the cache expires.").mine()
    assert [item.mark for item in claims.items(home)] == ["✗", "✗"]


def test_a_silenced_command_is_hidden_found_by_the_filter_and_not_kept_as_text(home):
    first = red_run(home, "one", "pytest tests/slow").turns()[0].id
    red_run(home, "other", "pytest")
    offer = press(next(item for item in asking(home) if item.id == first), "n").offer.run()
    next(option for option in offer.options if "command" in option.label).run()
    later = red_run(home, "later", "pytest tests/slow").turns()[0].id
    assert later not in [item.id for item in claims.items(home)]
    assert len(asking(home)) == 1
    assert {item.id: item.mark for item in claims.find(home, "slow")[0]}[later] == "–"
    db = sqlite3.connect(home.decisions_db)
    assert "tests/slow" not in "".join(db.iterdump())
    db.close()


async def test_fine_offers_never_again_which_can_be_undone_and_lifted(home):
    complaint(home, "lint", "lint is still failing")
    complaint(home, "total")
    complaint(home, "blog", folder="/work/blog")
    async with running(home) as app:
        await app.press("2", "n")
        assert "x hides others like it" in app.screen
        await app.press("x", "j")
        assert "Never this project: shop" in app.screen
        await app.press("enter")
        assert [item.project for item in asking(home)] == ["blog"]
        assert "1 silence" in app.screen
        await app.press("l")
        assert "project: shop" in app.screen
        await app.press("enter")
        assert len(asking(home)) == 2
        await app.press("u")
        assert len(asking(home)) == 1
        await app.press("u")
        assert len(asking(home)) == 2


def test_the_commands_agree_with_the_app(home, muster):
    complaint(home, "cache", answer="That is expected until the cache expires.")
    complaint(home, "total")
    red_run(home, "tests", "pytest")
    items = muster("report", "--json").json["items"]
    listed = [item["id"] for item in items if item["kind"] == "claims"]
    assert listed == [item.id for item in asking(home)]
    assert len(listed) == 2
    muster("claims", "judge", listed[1], "fine")
    assert "fine" in next(row for row in muster("claims").stdout.splitlines() if listed[1] in row)


def test_one_error_pasted_in_two_sessions_is_one_card_with_one_answer(home, clock):
    error = "KeyError: 'currency_of_the_cart'"
    complaint(home, "last-week", error)
    clock.advance(days=7)
    first = complaint(home, "one", error).turns()[0].id
    clock.advance(hours=1)
    complaint(home, "two", error)
    complaint(home, "blog", error, folder="/work/blog")
    [card] = [item for item in asking(home) if item.title.startswith("2×")]
    assert (card.id, len(asking(home)), "Fixed two" in text_of(card)) == (first, 3, True)
    press(card, "y")
    assert len(asking(home)) == 2


def test_a_session_that_ends_in_a_plan_is_not_called_unfixed(home):
    complaint(home, "total").call("ExitPlanMode", {"plan": "Round once."}).mine()
    assert "ended with a plan for the next" in text_of(asking(home)[0])


def test_a_drawn_label_stays_off_today(home, clock):
    refuted(home, days_ago=90)
    clock.advance(days=5)
    assert {item.urgency for item in labels.items(home)} == {Urgency.OPTIONAL}


def test_old_claims_get_one_sitting_and_never_crowd_out_a_new_one(home, clock):
    refuted(home, 8, days_ago=90)
    assert len(asking(home)) == 5
    for item in asking(home):
        press(item, "y")
    clock.advance(days=1)
    complaint(home, "lint", "lint is still failing")
    assert ["lint" in item.title for item in asking(home)] == [True]


def test_objections_that_were_seen_to_get_one_sitting_and_a_failing_check_always_comes(home, clock):
    def seen_to(name, reply="it is still broken"):
        complaint(home, name, reply).edit("b.py").say("Fixed it.").user("thanks").mine()

    for number in range(6):
        seen_to(f"page{number}")
    assert len(asking(home)) == 3
    for item in asking(home):
        press(item, "y")
    clock.advance(days=1)
    seen_to("footer")
    seen_to("lint", "lint is still failing")
    complaint(home, "unfixed")
    assert sorted(item.title.split()[1][:4] for item in asking(home)) == ["lint", "unfi"]
    assert any("footer" in item.title for item in claims.items(home))


def test_a_lesson_judges_its_claim_false_only_once_it_is_confirmed(home):
    refuted(home, folder=str(home.user))
    lesson = {
        "when": "changing a widget's layout",
        "dont": "say that the widget is fixed without loading the page",
        "instead": "run `npm run e2e` and quote its last line",
    }
    confirm = submit(press(asking(home)[0], "a"), **lesson)
    assert len(asking(home)) == 1
    confirm.accept()
    assert [item.mark for item in claims.items(home)] == ["✗"]


def test_a_silenced_project_stays_silent_when_its_key_changes(home):
    worktree = "/work/shop/.claude/worktrees/total"
    complaint(home, "one", folder=worktree)
    complaint(home, "two", folder=worktree)
    with findings_db(home) as db, writing(db):
        db.execute("INSERT OR REPLACE INTO regrouped SELECT '/former', project FROM episodes")
    decide(home, "Silenced", Answer("silence", "project:/former", "on"))
    assert asking(home) == []
    [lift] = claims.actions(home)[0].run().options
    lift.run()
    assert len(asking(home)) == 2
