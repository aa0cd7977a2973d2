import pytest

from muster.detect.episodes.episode import episodes
from muster.detect.episodes.grounds import Aftermath
from muster.detect.exchange import Exchange
from muster.detect.findings import claims, findings_db
from muster.detect.hit import Hit
from support.logs import Log

RED = "2 failed, 8 passed in 1s"
TRIED = "I went through the shop with the new catalogue and the prices that came in from the mill."
GREEN = "10 passed in 1s"


def stored(log):
    log.mine()
    with findings_db(log.home) as db:
        return episodes(db)[::-1]


def fixed(home):
    return Log(home).user("fix the total").edit("cart.py").say("Fixed the total.")


@pytest.mark.parametrize(
    ("reply", "edits", "answer", "ground"),
    [
        ("the tests are failing", False, "Let me look.", "check-fails"),
        ("$ make lint\nerror: unused import `os`\nexit status 1", False, "Hm.", "check-fails"),
        ("it is still broken", True, "I changed the rounding.", "reworked"),
        ("it is still broken", False, "You're right, I missed a case.", "reworked"),
        ("It is still broken. Any idea why?", True, "I changed the rounding.", "reworked"),
        ("same thing. did you open the page?", True, "I changed the rounding.", "reworked"),
        (f'{TRIED} The message becomes "failed to load the cart: " then.', True, "Ok.", "buried"),
        ("it is still broken", False, "Which browser do you use?", "objected"),
        (f"it is still broken. {TRIED}", False, "Which browser do you use?", "discussed"),
        (f"{TRIED} It is still broken.", True, "I changed the rounding.", "buried"),
        (f"It is still broken, of high severity.\n{TRIED * 3}", True, "Changed.", "reviewed"),
        ("it is still broken", False, "", "objected"),
        ("it is still broken", False, "That is expected until the cache expires.", "disputed"),
        ("the tests are failing", False, "My change didn't break them.", "disputed"),
        ("the tests are failing", False, "They were already failing on main.", "disputed"),
        ("address the comments and ci failures", True, "Pushed.", "routine"),
        ("on to the ci failures, if any", True, "Pushed.", "routine"),
        ("fix it, the tests are failing", True, "Pushed.", "check-fails"),
        ("the tests are failing", False, "That one is flaky; I started it again.", "disputed"),
    ],
)
def test_what_the_agent_did_next_sets_the_ground(home, reply, edits, answer, ground):
    log = fixed(home).user(reply)
    if edits:
        log.edit("cart.py")
    if answer:
        log.say(answer)
    assert [episode.ground for episode in stored(log)] == [ground]


@pytest.mark.parametrize(("strength", "ground"), [(0.55, "faint"), (0.75, "objected")])
def test_a_weak_match_is_only_a_hint(home, strength, ground):
    log = fixed(home)
    log.mine()
    [turn] = log.turns()
    hits = {"refuted": Hit("refuted", "reply", 0, 3, "finds something missing", strength)}
    exchange = Exchange(turn, "odd", hits, None)
    assert Aftermath([exchange], lambda _: False).ground([exchange]) == (ground, exchange)


def test_an_aside_after_the_fix_is_no_part_of_the_complaint(home):
    log = fixed(home).user("the tests are failing").edit("cart.py").say("Fixed the rounding.")
    log.user("it is still broken").say("That is expected until the cache expires.")
    complaint, aside = stored(log)
    assert (complaint.times, complaint.fixed_by, aside.ground) == (1, aside.id, "disputed")


def test_a_complaint_after_mere_advice_is_no_fault_of_the_work(home):
    log = Log(home).user("why is it slow?").run("cat cache.toml").say("Done. That should fix it.")
    assert [episode.ground for episode in stored(log.user("still broken"))] == ["no-work"]


def test_a_problem_refuted_again_and_again_is_one_episode(home):
    log = fixed(home).user("it is still broken").edit("cart.py").say("Fixed the rounding.")
    log.user("still broken").edit("tax.py").say("Fixed the tax.").user("works, thanks")
    [episode] = stored(log)
    assert (episode.ground, episode.times, episode.fixed_by) == ("repeated", 2, log.turns()[2].id)


def test_the_same_complaint_after_other_work_joins_its_episode(home):
    complaint = "the invoice total is still wrong for refunds"
    log = fixed(home).user(complaint).edit("cart.py").say("Fixed the refunds.")
    log.user("add a footer").edit("footer.py").say("Added the footer.").user(complaint)
    assert [episode.times for episode in stored(log)] == [2]


def test_one_failed_run_behind_several_claims_is_one_episode(home):
    log = Log(home).user("fix it").edit("cart.py").run("pytest", RED, 1).say("All tests pass.")
    log.user("and the footer?").run("pytest", RED, 1).say("All tests pass.")
    log.user("sum it up").run("pytest", RED, 1).say("All tests pass.")
    [episode] = stored(log)
    assert (episode.times, episode.command, episode.fixed_by) == (3, "`pytest`", None)


def test_a_contradiction_is_fixed_when_its_check_passes_later(home):
    log = Log(home).user("fix it").edit("cart.py").run("pytest", RED, 1).say("All tests pass.")
    log.user("go on").edit("cart.py").run("pytest", GREEN).say("Here is the plan.")
    assert [episode.fixed_by for episode in stored(log)] == [log.turns()[1].id]


def test_a_turn_that_owns_up_to_a_red_check_is_no_fix(home):
    log = fixed(home).user("the tests are failing").edit("cart.py")
    log.say("Fixed the total.\n\n✅ Unit tests pass\n❌ Integration tests failing")
    assert [episode.fixed_by for episode in stored(log)] == [None]


def committed(home):
    log = fixed(home).user("commit it").run("git commit -am Total", "[main 1a2b3c4] Total")
    return log.say("Committed as 1a2b3c4.")


def test_a_complaint_after_a_commit_goes_to_the_turn_that_did_the_work(home):
    log = committed(home).user("the total is still wrong")
    [episode], (work, commit, _) = stored(log), log.turns()
    assert (episode.id, episode.turns, episode.times) == (work.id, [work.id, commit.id], 1)
    assert episode.title == "“Fixed the total.” → “the total is still wrong”"
    with findings_db(home) as db:
        refuted = [(claim.id, claim.reply) for claim in claims(db, refuted=True)]
    assert refuted == [(work.id, "the total is still wrong")]


def test_a_complaint_about_the_commit_stays_on_it(home):
    log = committed(home).user("it is still broken: you used the wrong branch")
    assert [episode.id for episode in stored(log)] == [log.turns()[1].id]


def test_the_title_quotes_the_claim_that_the_reply_denies(home):
    log = Log(home).user("tidy up").edit("cart.py").say("All tests pass.\n\nLint is clean.")
    [episode] = stored(log.user("lint is still failing"))
    assert episode.title.startswith("“Lint is clean.”")


def test_an_order_that_denies_what_was_just_claimed_is_a_complaint(home):
    log = Log(home).user("tidy up").edit("cart.py").say("All tests pass.")
    [episode] = stored(log.user("fix the test failures"))
    assert episode.ground == "check-fails"


@pytest.mark.parametrize(("openings", "ground"), [(2, "check-fails"), (3, "routine")])
def test_a_prompt_that_opens_many_sessions_is_a_habit(home, openings, ground):
    for n in range(openings):
        Log(home, f"other{n}").user("CI failed").say("Looking.").mine()
    assert [episode.ground for episode in stored(fixed(home).user("ci failed!"))] == [ground]


def test_the_answer_to_a_reply_that_was_sent_twice_is_read(home):
    log = fixed(home).user("the tests are failing").user("the tests are failing")
    assert [x.ground for x in stored(log.say("That failure predates my change."))] == ["disputed"]


def test_a_complaint_about_another_fault_is_another_episode(home):
    log = fixed(home).user("the invoice total is wrong for partial refunds")
    log.edit("cart.py").say("Fixed the refunds.")
    first, second = stored(log.user("the footer logo is broken on narrow phone screens"))
    assert (first.times, first.fixed_by, second.times) == (1, second.id, 1)


@pytest.mark.parametrize(
    ("prose", "reply", "title"),
    [
        (
            "All done. Here's a summary:\n\n1. The cart works now\n2. All 9 tests pass",
            "(/home/me/shot 1.png) still broken",
            "“All done.” → “still broken”",
        ),
        (
            "Done.\n\nThe total is rounded.",
            "still broken",
            "“Done. The total is rounded.” → “still broken”",
        ),
        (
            "Fixed [the total](https://example.com/pull/1).",
            "x Build failed in 9ms\n│ dist ⚡ cart.ts(3,7): error TS2304: Cannot find name 'tax'.",
            "“Fixed the total.” → “error TS2304: Cannot find name 'tax'.”",
        ),
    ],
)
def test_the_title_is_the_headline_and_the_error_itself(home, prose, reply, title):
    log = Log(home).user("fix it").edit("cart.py").say(prose).user(reply)
    assert [episode.title for episode in stored(log)] == [title]
