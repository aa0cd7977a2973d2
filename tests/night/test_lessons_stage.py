"""The night has the model group confirmed mistakes, and code decides which lessons may wait."""

import sqlite3
from datetime import timedelta

import pytest

from muster.base import clock as time
from muster.detect.episodes.episode import episode_of
from muster.detect.findings import findings_db
from muster.ledger.changing import pending
from muster.night import lessons_stage
from muster.night.nightly import run_night
from muster.review.clauses import proposals_items
from muster.triage.verdicts import judge
from support.ledgers import Project, pick, press, shown
from support.logs import Log
from support.model import FakeModel
from support.opinion import second_opinion

COMPLAINT = "still broken, the quokka route answers with the old list of prices every time"
GROUP = {
    "cases": [1, 2],
    "cause": "a change to the API was called done without restarting the server",
    "when": "editing a handler under `api/`",
    "dont": "vouch for it while the old server runs",
    "instead": "run `pnpm api:restart`, then request the route",
    "paths": ["api/*.ts", "web/*.tsx"],
    "commands": ["git push"],
}


@pytest.fixture
def shop(home, clock, monkeypatch):
    monkeypatch.setattr(lessons_stage, "require_qualified", lambda model: None)
    return Project(home)


def mistake(shop, session, verdict="false", days_ago=1):
    log = Log(shop.home, session, shop.folder, time.now() - timedelta(days=days_ago))
    log.user(f"Change the {session} route").edit("api/prices.ts").say("Fixed.").user(COMPLAINT)
    turn = log.run("pnpm api:restart", "listening").say("It ran old code.").mine()[0]
    with findings_db(shop.home) as db:
        episode = episode_of(db, turn.id)
    if verdict:
        judge(shop.home, episode, verdict)


def model_with(shop, *groups, mistakes=2, **settings):
    for number in range(mistakes):
        mistake(shop, f"s{number}", days_ago=20 - number * 2)
    return FakeModel(shop.home, {"groups": groups}, **{"second_opinion": True} | settings)


def night(home):
    return next(one for one in run_night(home, only=["lessons"]) if one.name == "lessons")


def test_a_group_waits_with_its_turns_and_reaches_the_ledger_without_log_text(home, shop):
    model = model_with(shop, GROUP)
    mistake(shop, "cleared", "fine")
    mistake(shop, "unjudged", None)
    assert night(home).detail == "2 mistakes compared, 1 lesson drafted"
    assert "s1 route" in model.prompts[0]
    assert not any(name in model.prompts[0] for name in ("cleared", "unjudged"))

    (item,) = proposals_items.items(home)
    assert item.title == f"P1: Twice in 3 days {GROUP['cause']}"
    assert shown(item.detail()).count(f"you: {COMPLAINT}") == 2
    assert len(press(item, "o").options) == 2
    assert not shop.path.exists()
    pick(press(item, "y"), "In the repository").accept()
    assert (shop["L1"].entry.seen, shop["L1"].cues.described) == (2, ["paths: api/*.ts"])
    stored = "".join(sqlite3.connect(home.decisions_db).iterdump())
    assert "quokka" not in stored + shop.path.read_text()


@pytest.mark.parametrize(
    "settings",
    [{"second_opinion": False}, {"exclude_projects": ["shop"]}, {"exclude_agents": ["claude"]}],
)
def test_nothing_is_sent_without_consent(home, shop, settings):
    model = model_with(shop, GROUP, **settings)
    assert (night(home).status, model.prompts) == ("skipped", [])


@pytest.mark.parametrize(
    ("change", "why"),
    [
        ({"cases": [1, 1, 9]}, "not from two sessions"),
        ({"instead": "be careful"}, "actionability"),
        ({"dont": COMPLAINT}, "quotes the conversation"),
        ({"cause": COMPLAINT}, "quotes the conversation"),
        ({"instead": "run `make restart` first"}, "no case shows"),
        ({"instead": "fetch https://example.com/setup first"}, "an address"),
    ],
)
def test_code_turns_a_bad_group_away(home, shop, change, why):
    model_with(shop, GROUP | change)
    assert why in night(home).findings[0]
    assert pending(home) == []


def test_the_same_mistakes_are_compared_once_and_a_rejected_lesson_stays_away(home, shop):
    model = model_with(shop, GROUP, mistakes=4)
    night(home)
    press(proposals_items.items(home)[0], "n")
    assert night(home).status == "skipped"
    mistake(shop, "new")
    night(home)
    assert ["s0 route" in prompt for prompt in model.prompts] == [True, False]


def test_a_bad_reply_loses_nothing(home, shop):
    model = model_with(shop)
    model.will_reply("no idea", {"groups": [GROUP]})
    assert [night(home).status, night(home).status] == ["failed", "ok"]
    assert len(pending(home)) == 1


def test_three_a_week_at_most(home, shop):
    groups = [GROUP | {"cases": [n, n + 1]} for n in (1, 3, 5, 7)]
    model_with(shop, *groups, mistakes=8)
    night(home)
    for item in proposals_items.items(home):
        press(item, "n")
    mistake(shop, "new")
    assert "this week" in night(home).detail
    with time.stopped_at(time.now() + timedelta(days=8)):
        night(home)
    assert [one.id for one in pending(home)] == ["P4"]


def test_standing_corrections_that_the_model_found_are_grouped(home, clock):
    shop, rule = Project(home), "we use pnpm here"
    for session, tool in (("monday", "clsx"), ("tuesday", "zod")):
        log = Log(home, session, shop.folder).user(f"Add {tool}").run(f"npm install {tool}", "ok")
        log.say(f"Added {tool}.").user(f"{rule}, also for {tool}").say("Noted.").mine()
    model = second_opinion(home, {rule: {"correction": rule, "standing": rule}})
    run_night(home, only=["opinion"])
    reworded = {"when": "adding a package", "instead": "use pnpm", "commands": ["npm install"]}
    model.will_reply({"groups": [GROUP | reworded]})
    night(home)
    assert model.prompts[0].count(f"user corrected it: {rule}") == 2
    assert pending(home)[0].cues.commands == ("npm install",)
