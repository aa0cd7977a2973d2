from datetime import timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from muster.lessons.rule_candidates import candidates, dismiss
from muster.lessons.rule_remarks import remarks_in
from support.logs import Log

INSTRUCTIONS = [
    "Always run the linter before committing.",
    "Please stop adding comments everywhere.",
    "From now on, write commit messages in English.",
    "I’d prefer small commits.",
    "We use pytest rather than unittest.",
    "I already told you to leave the migrations alone.",
    "You shouldn't mock the database.",
    "How many times do I have to mention the changelog?",
    "Do not rename public functions.",
]


def states(home):
    return [(one.state, one.sessions) for one in candidates(home)]


def test_each_form_of_instruction_is_found_in_stored_history(home):
    log = Log(home)
    for sentence in INSTRUCTIONS:
        log.user(f"Add the page. {sentence}").say("Noted.")
    log.store()
    assert sorted(one.text for one in candidates(home)) == sorted(INSTRUCTIONS)


@pytest.mark.parametrize(
    "message",
    [
        "The page always crashes on load.",
        "Don't commit yet.",
        "I don't know why it fails.",
        "Never mind, carry on.",
        "Should we always squash?",
        "Don't do that.",
        "Do not make code changes.",
        "Don't give it a number.",
        "I prefer option 2.",
        "DO NOT HALLUCINATE.",
        "Do not hallucinate if the totals look fine.",
        "Stop overthinking.",
        "To hide the banner in future sessions, run:",
        "In future, we can cache the basket.",
        "Never includes: names or addresses.",
        "If the basket is empty, always return zero.",
        "I told you that the banner was blue.",
        "The README says:\n> Never run this as root.",
        "```\n# never call this twice\n```",
        pytest.param("Never use globals. " + "Build the page. " * 100, id="a brief"),
    ],
)
def test_other_talk_is_no_remark(message):
    assert remarks_in(message) == []


@pytest.mark.parametrize(
    ("first", "second", "same"),
    [
        ("Use pnpm, not npm.", "Don't use npm, use pnpm.", True),
        ("Always use pnpm.", "Use pnpm instead of npm.", True),
        ("Stop adding emojis to commit messages.", "Never put an emoji in a commit message.", True),
        ("Always run tests before pushing.", "Don't push without running the tests.", True),
        ("Do not push without asking.", "Never push or open a PR without my approval.", True),
        ("Use pnpm, not npm.", "Use npm, not pnpm.", False),
        ("Always squash commits.", "Never squash commits.", False),
        ("Never edit the lockfile.", "Never edit the migrations.", False),
    ],
)
def test_rewordings_are_grouped_and_opposites_are_not(first, second, same):
    assert remarks_in(second)[0].repeats(remarks_in(first)[0]) == same


@given(st.text(max_size=80))
def test_a_remark_is_always_the_persons_own_words(noise):
    message = f"Never {noise} edit the lockfile."
    assert all(one.text in message for one in remarks_in(message))


def test_one_frustrated_evening_is_not_a_rule(home):
    log = Log(home)
    for _ in range(4):
        log.user("Stop editing the lockfile!").say("Sorry.")
    log.store()
    assert states(home) == [("waiting", 1)]
    Log(home, "s2").user("Never edit the lockfile.").say("Noted.").store()
    assert states(home) == [("ready", 2)]


def test_reporting_the_same_failure_twice_is_no_rule(home):
    for session in ("s1", "s2"):
        log = Log(home, session).user("Fix the login.").say("Fixed. It works now.")
        log.user("No, that's wrong, the login page still crashes.").say("Sorry.").mine()
    assert states(home) == []


def test_the_same_complaint_twice_is_no_rule(home):
    for session in ("s1", "s2"):
        log = Log(home, session).user("Add a column.").say("I changed the schema file.")
        log.user("No, that's wrong, you edited the generated schema.").say("Sorry.").mine()
    assert states(home) == []


def test_a_request_to_remember_is_about_the_sentence_before_it():
    message = "The basket branch is new. Commit messages are in English. Save this to your memory."
    assert [one.text for one in remarks_in(message)] == ["Commit messages are in English."]


@pytest.mark.parametrize(
    ("messages", "state"),
    [
        (["Never edit the lockfile. Add this to CLAUDE.md."], "ready"),
        (["Make it a rule: tabs in Makefiles."], "ready"),
        (["Keep functions short.", "Make that permanent."], "ready"),
        (["Never edit the lockfile. No need to make it permanent."], "waiting"),
        (["Never edit the lockfile. Make the redirect permanent."], "waiting"),
    ],
)
def test_saying_to_make_it_permanent_lifts_the_wait(home, messages, state):
    log = Log(home)
    for message in messages:
        log.user(message).say("Noted.")
    log.store()
    assert states(home) == [(state, 1)]


def test_a_question_or_a_bare_reason_is_not_what_was_to_be_made_permanent(home):
    log = Log(home).user("Can we check the other services for the leak?").say("Checked.")
    log.user("Add this to CLAUDE.md").say("Added.")
    log.user("Orders link by their number. Since that is the stable key. Put this in CLAUDE.md")
    log.say("Added.").store()
    assert [one.text for one in candidates(home)] == ["Orders link by their number."]


def test_a_dismissal_holds_when_older_history_joins_the_group(home, clock):
    Log(home, "s1").user("Never edit the lockfile.").say("Noted.").store()
    dismiss(home, candidates(home)[0])
    older = Log(home, "s0", at=clock.now - timedelta(days=9))
    older.user("Stop editing the lockfile.").say("Noted.").store()
    assert states(home) == [("dismissed", 2)]
