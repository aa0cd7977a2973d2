import sqlite3

import pytest

from muster.base.ids import text_id
from muster.decisions.record import Answer, decide
from muster.ledger.reading import confirmed
from muster.lessons.recurring_failures import recurring_failures
from muster.review.clauses import entries_items as clauses
from muster.review.clauses import failures_items as clause_failures
from muster.review.item import Urgency
from muster.setup.last_seen import write_mark
from support.ledgers import Project, press, shown, submit, values
from support.logs import Log


@pytest.fixture
def shop(home, clock):
    return Project(home)


def stumble(shop, *sessions):
    for session in sessions:
        log = Log(shop.home, session, shop.folder).user("Check the totals")
        log.run("pytest tests/test_quokka.py", "bash: pytest: command not found", code=127)
        log.run("uv run pytest tests/test_quokka.py", "4 passed in 0.1s").say("Four pass.").mine()


def test_a_failure_becomes_a_clause_and_is_watched_for(home, shop, clock):
    stumble(shop, "monday")
    assert clause_failures.items(home) == []
    stumble(shop, "tuesday")
    form = press(clause_failures.items(home)[0], "y")
    assert values(form)["instead"] == "run it as `uv run pytest …`"
    assert "No agent is told until" in submit(form).accept().message
    assert "quokka" not in "".join(sqlite3.connect(home.decisions_db).iterdump())

    clock.advance(days=1)
    stumble(shop, "wednesday")
    assert clause_failures.items(home) == []
    lesson, no_hooks = clauses.items(home)
    assert "Mistakes before 2 in 2 sessions" in " ".join(shown(lesson.detail()).split())
    assert "came back 1 time, where the agent was not told" in lesson.title
    assert lesson.urgency is Urgency.OPTIONAL
    assert (no_hooks.urgency, "muster hooks install" in no_hooks.title) == (Urgency.NORMAL, True)
    write_mark(home, "hooks-claude")
    assert [one.urgency for one in clauses.items(home)] == [Urgency.OPTIONAL]
    stumble(shop, "thursday")
    assert [one.urgency for one in clauses.items(home)] == [Urgency.NORMAL]


def test_a_draft_keeps_every_subcommand(home, shop):
    for number in (5, 6):
        log = Log(home, f"pr-{number}", shop.folder).user("Review it")
        log.run(f"gh pr diff {number} --stat", "unknown flag: --stat", code=1)
        log.run(f"gh pr diff {number} --name-only", "a.py").mine()
    confirm = submit(press(clause_failures.items(home)[0], "y"))
    assert "run it as `gh pr diff … --name-only`" in shown(confirm.sections)
    confirm.accept()
    assert [one.cues.commands for one in confirmed(home).values()] == [("gh pr diff",)]


def test_a_dismissed_failure_is_not_offered_again(home, shop):
    stumble(shop, "monday", "tuesday")
    press(clause_failures.items(home)[0], "n")
    assert clause_failures.items(home) == []


def test_a_dismissal_of_format_1_still_holds(home, shop):
    stumble(shop, "monday", "tuesday")
    old_id = text_id(f"{recurring_failures(home)[0].project} pytest: +uv +run")
    decide(home, "Dismissed", Answer("recurring-failure", old_id, "no lesson"))
    assert clause_failures.items(home) == []


def test_the_ledger_lists_recurring_failures_and_proposes_from_one(home, shop, muster):
    stumble(shop, "monday", "tuesday")
    (failure,) = muster("ledger", "draft", "--json").json["failures"]
    assert muster("ledger", "draft", failure["id"]).stdout == "P1\n"
    assert "already led to proposal P1" in muster("ledger", "draft", failure["id"], code=1).stderr


def test_today_gets_a_failure_after_three_sessions_until_it_has_stopped(home, shop, clock):
    def on_today():
        return [x.title for x in clause_failures.items(home) if x.urgency < Urgency.OPTIONAL]

    stumble(shop, "monday", "tuesday")
    assert on_today() == []
    stumble(shop, "wednesday")
    assert on_today() == ["`pytest` is not found · 3 of 3 sessions · shop"]
    clock.advance(days=1)
    for number in range(10):
        log = Log(home, f"fine-{number}", shop.folder).user("Build it").say("Built.")
        log.store()
    log.mine()
    assert on_today() == []


def asked(home):
    return [x for x in clause_failures.items(home) if x.urgency < Urgency.OPTIONAL]


def fail(home, project, *calls, sessions=3):
    for number in range(sessions):
        log = Log(home, f"{project}-{number}", f"/work/{project}").user("Build it")
        for command, error in calls:
            log.run(command, error, code=127)
        log.say("Stuck.")
    log.mine()


def missing(*programs):
    return [(f"{name} build", f"bash: {name}: command not found") for name in programs]


def test_a_lesson_uses_up_a_place_on_today_as_leaving_a_failure_does(home, clock):
    fail(home, "shop", *missing("hugo", "sass", "zola", "deno", "mdbook"))
    submit(press(asked(home)[0], "y")).accept()
    press(asked(home)[0], "n")
    assert len(asked(home)) == 1
    clock.advance(days=1)
    assert len(asked(home)) == 3


def test_an_error_that_was_left_in_one_project_is_not_asked_about_in_the_next(home, clock):
    fail(home, "shop", *missing("hugo"))
    fail(home, "blog", *missing("hugo"))
    [item] = asked(home)
    press(item, "n")
    clock.advance(days=1)
    assert (asked(home), len(clause_failures.items(home))) == ([], 1)


def test_a_failure_leaves_today_after_a_month_of_work_without_it(home, clock):
    fail(home, "shop", *missing("hugo"))
    clock.advance(days=40)
    assert len(asked(home)) == 1
    Log(home, "later", "/work/shop").user("Build it").say("Built.").mine()
    assert asked(home) == []


def test_a_refusal_by_the_persons_own_hook_stays_in_the_pane(home, clock):
    fail(home, "shop", ("rm old.txt", "Hook PreToolUse:Bash denied this tool"))
    assert (asked(home), len(clause_failures.items(home))) == ([], 1)


def test_a_rare_failure_that_missed_the_latest_sessions_stays_in_the_pane(home, clock):
    def work(name):
        clock.advance(days=1)
        for number in range(4):
            log = Log(home, f"{name}-{number}", "/work/shop").user("Build it").say("Built.")
        log.mine()

    work("before")
    clock.advance(days=1)
    fail(home, "shop", *missing("hugo"))
    assert len(asked(home)) == 1
    work("after")
    work("later")
    assert (asked(home), recurring_failures(home)[0].is_live) == ([], True)


def test_a_rare_failure_comes_to_today_only_with_a_remedy(home, clock):
    for number in range(14):
        Log(home, f"fine-{number}", "/work/shop").user("Build it").say("Built.").store()
    clock.advance(days=1)
    glob = ("grep -r a --include=*.cs", "(eval):1: no matches found: --include=*.cs")
    fail(home, "shop", glob, ("python3 fit.py", "IndentationError: unexpected indent"))
    assert [one.title[:9] for one in asked(home)] == ["zsh stops"]
    assert len(clause_failures.items(home)) == 2


def test_the_lesson_for_a_missing_file_can_be_confirmed_as_it_is_drafted(home, clock):
    fail(
        home, "shop", ("cat docs/steps/one.md", "cat: docs/steps/one.md: No such file or directory")
    )
    confirm = submit(press(asked(home)[0], "y"))
    assert "expect it at `docs/steps/one.md`" in shown(confirm.sections)
