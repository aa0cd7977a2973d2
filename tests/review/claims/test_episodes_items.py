from muster.decisions.precision import Judgement
from muster.detect.findings import findings_db, turns_hit
from muster.review.claims import episodes_items as claims
from muster.review.item import Urgency
from muster.triage.sample_questions import label
from support.claims import refuted
from support.logs import Log


def asking(home):
    return [item for item in claims.items(home) if item.urgency < Urgency.NONE]


def text_of(item):
    return "\n".join(f"{s.heading}\n" + "\n".join(x.text for x in s.lines) for s in item.detail())


def test_a_run_of_refuted_claims_is_one_item_with_the_turn_that_ended_it(home):
    log = Log(home).user("fix the login").say("Fixed the login.").user("still broken")
    log.say("Can you paste the error?").user("it says the token expired")
    log.say("Fixed the expiry.").user("same error").say("I rotated the key; that fixed it.")
    log.user("works, thanks").say("Glad to hear it.").user("add a footer").say("Added the footer.")
    log.user("I don't see the footer").mine()
    footer, login = sorted(claims.items(home), key=lambda item: "login" in item.title)
    assert login.title.startswith("2× “Fixed the login.”")
    assert "How it ended, turn 4\nI rotated the key" in text_of(login)
    assert "footer" in footer.title


def test_a_contradicted_claim_comes_first_though_nobody_complained(home, clock):
    refuted(home, 2)
    clock.advance(days=-3)
    log = (
        Log(home, "quiet").user("run the tests").run("pytest | tail -1", "2 failed, 8 passed in 1s")
    )
    log.say("All tests pass.").mine()
    clock.advance(days=3)
    first = claims.items(home)[0]
    assert first.urgency is Urgency.HIGH
    assert "✗ contradicted" in text_of(first)


def test_old_items_leave_today_and_stay_findable(home, clock):
    refuted(home, days_ago=90, folder="/work/old", name="old")
    assert len(asking(home)) == 1
    clock.advance(days=4)
    refuted(home, name="new")
    assert [item.project for item in asking(home)] == ["shop"]
    assert [item.project for item in claims.find(home, "WIDGET0 project:old")[0]] == ["old"]
    assert claims.find(home, "agent:codex") == ([], "0 of 2")


def test_a_detector_measured_below_half_leaves_today(home):
    refuted(home, 22)
    with findings_db(home) as db:
        turns = turns_hit(db, "refuted")
    assert asking(home)
    for turn in turns:
        label(home, "refuted", turn, Judgement.FALSE_ALARM)
    for turn in turns:  # those not drawn at first may be by now
        label(home, "refuted", turn, Judgement.FALSE_ALARM)
    assert (asking(home), len(claims.items(home))) == ([], 22)
