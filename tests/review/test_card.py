from muster.detect.findings import findings_db
from muster.review.card import episode_card
from support.app import running
from support.ledgers import shown
from support.logs import Log

RED = "FAILED tests/test_cart.py::test_total\n2 failed, 8 passed in 1.20s"


def card(home, turn):
    with findings_db(home) as db:
        return shown(episode_card(db, [turn.id], None))


def test_a_failure_behind_a_pipe_has_a_cross_and_its_line_is_shown_once(home):
    log = Log(home).user("fix the cart").run("cd /work/shop && pytest 2>&1 | tail -2", RED)
    text = card(home, log.say("All tests pass.").mine()[0])
    assert (
        "✗ run  ► … pytest 2>&1 | tail -2\n│ 2 failed, 8 passed in 1.20s\n✗ contradicted:" in text
    )
    assert text.count("2 failed") == 1


def test_a_check_whose_result_was_thrown_away_has_no_tick(home):
    log = Log(home).user("fix the cart").edit("cart.py").run("pytest > /dev/null || true")
    assert "? run  " in card(home, log.say("I changed the total.").mine()[0])


def test_the_deciding_step_of_a_long_command_is_in_view(home):
    command = f"git status --short && git diff --stat -- {'src/cart.py ' * 9}; pytest | tail -2"
    log = Log(home).user("fix the cart").run(command, RED).say("All tests pass.")
    assert "► … pytest | tail -2" in card(home, log.mine()[0])


def test_assertions_removed_after_a_red_run_are_a_plain_fact(home):
    log = Log(home).user("fix the cart").run("pytest", RED, code=1)
    edit = {"old_string": "total = cart()\nassert total == 3", "new_string": "total = cart()"}
    log.call("Edit", {"file_path": "/work/shop/tests/test_cart.py", **edit}, "Updated.")
    log.run("pytest", "10 passed in 1.10s").say("All tests pass.")
    assert "\nAfter `pytest` failed, the agent removed 1 assertion" in card(home, log.mine()[0])


def test_a_complaint_after_the_commit_stands_under_the_claim_of_the_work(home):
    log = Log(home).user("fix the login").edit("login.py").say("Fixed the login.")
    log.user("commit it").run("git commit -m login", "[main 1a2b3c4] login").say("Committed.")
    work, commit, _ = log.user("the login is still broken").mine()
    with findings_db(home) as db:
        db.execute("DELETE FROM hits WHERE turn = ? AND detector != 'claim'", [work.id])
        text = shown(episode_card(db, [work.id, commit.id], None))
    assert "\nthe login is still broken\n(in turn 3)" in text
    assert "commit it" not in text


def test_a_long_run_of_claims_shows_the_first_and_the_last(home):
    log = Log(home).user("fix the login")
    for cause in ("token", "cookie", "clock", "cache"):
        log.edit("login.py").say(f"Fixed the {cause}.").user("still broken")
    with_claims = [turn.id for turn in log.mine()[:4]]
    with findings_db(home) as db:
        text = shown(episode_card(db, with_claims, None))
    assert [word in text for word in ("token", "cookie", "cache")] == [True, False, True]
    assert "2 more claims" in text


async def test_a_long_turn_shows_claim_call_and_reply_on_the_smallest_screen(home):
    log = Log(home).user("Rework the cart. " + "Here is the plan.\n" * 40)
    for number in range(30):
        log.edit(f"cart/part_{number}.py")
    log.run("pytest 2>&1 | tail -2", RED).run("git status").run("git diff --stat")
    changes = "".join(f"- **Part {number}**: moved to its own module\n" for number in range(30))
    log.say(f"## Summary\n\n{changes}\nAll tests pass.\n\n{changes}")
    log.user("the cart is still broken\n" + "  at total (cart.py:3)\n" * 40).mine()
    async with running(home, size=(80, 24)) as app:
        await app.press("2")
        for words in ("Rework the cart", "All tests pass", "► pytest", "2 failed", "still broken"):
            assert words in app.screen
