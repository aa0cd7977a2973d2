import asyncio
import json

import pytest

from muster.decisions.precision import labels
from muster.decisions.record import Answer, decide, decisions_db, latest, redo, undo
from muster.history.store import history_db, sessions
from muster.ledger.carrying import confirmed_clauses
from muster.review.agenda import agenda
from muster.review.item import Confirm, Wait
from muster.setup import schedule
from muster.setup.health import mechanisms
from muster.triage.claim_queue import claim_queue
from muster.vault.inbox import capture
from support.app import running
from support.claims import refuted
from support.ledgers import MIGRATION, Project
from support.programs import CRONTAB, Programs, posix_only
from support.vaults import make_vault, managed


@pytest.fixture
def agent(muster, monkeypatch):
    def run(*arguments):
        with monkeypatch.context() as patch:
            patch.setenv("CLAUDECODE", "1")
            return muster(*arguments)

    return run


def shown(home):
    return [one.item for one in agenda(home).entries if one.source == "today.agent_acts"]


def text(item):
    return "\n".join(line.text for part in item.detail() for line in part.lines)


def press(item, key):
    step = next(choice for choice in item.choices if choice.key == key).run()
    if isinstance(step, Confirm):
        return step.accept()
    return step.run() if isinstance(step, Wait) else step


def test_an_agents_verdict_and_label_count_for_nothing_and_a_scripts_count(home, muster, agent):
    refuted(home)
    claim = claim_queue(home, None).today[0].episode.id
    assert "counts for nothing" in agent("claims", "judge", claim, "fine").stderr
    agent("label", f"refuted:{claim}", "real")
    assert len(claim_queue(home, None).today) == 1 and not labels(home)
    assert ["Fixed widget0" in text(item) for item in shown(home)] == [True, True]
    press(shown(home)[0], "y")
    press(shown(home)[0], "n")
    assert not shown(home) and not labels(home)

    muster("claims", "judge", claim, "false")
    agent("claims", "judge", claim, "fine")
    assert claim_queue(home, None).answers == {claim: "false"}
    assert len(shown(home)) == 1


def test_an_agents_undo_is_shown_and_taking_it_back_can_be_undone(home, agent):
    shop = Project(home)
    shop.add()
    written = shop.path.read_bytes()
    agent("undo")
    (item,) = shown(home)
    assert item.title.startswith("Claude Code: Undid") and f"-  DON'T:   {MIGRATION.dont}" in text(
        item
    )
    press(item, "n")
    assert shop.path.read_bytes() == written and confirmed_clauses(home, shop.key)
    assert not shown(home)
    undo(home)
    assert not confirmed_clauses(home, shop.key) and [one.id for one in shown(home)] == [item.id]
    redo(home)
    assert shop.path.read_bytes() == written and not shown(home)


def test_only_what_an_agent_left_changed_is_shown(home, agent):
    decide(home, "Chose", Answer("thing", "a", "yes"))
    agent("undo")
    agent("redo")
    assert not shown(home)
    undo(home)
    agent("redo")
    assert [item.title for item in shown(home)] == ["Claude Code: Redid: Chose"]


def test_an_agent_cannot_hide_an_act_by_undoing_the_persons_answer(home, agent):
    Project(home).add()
    agent("undo")
    press(shown(home)[0], "n")
    agent("undo")
    assert shown(home)


def test_an_agents_forget_is_taken_back_from_the_logs(home, agent):
    refuted(home)
    with history_db(home) as db:
        (session,) = sessions(db)
    agent("forget", session.session, "--yes")
    (item,) = shown(home)
    assert session.session in text(item)
    press(item, "n")
    with history_db(home) as db:
        assert sessions(db) == [session]
    assert not shown(home)


@pytest.mark.parametrize("command", [("hooks", "uninstall"), ("init", "--remove")])
def test_hooks_that_an_agent_removed_go_back_in(home, muster, agent, command, monkeypatch):
    monkeypatch.setattr(schedule, "SCHEDULERS", {})
    muster("hooks", "install", "--agent", "claude", "--yes")
    file = home.user / ".claude" / "settings.json"
    installed = json.loads(file.read_text())
    agent(*command, "--yes")
    (item,) = shown(home)
    assert "settings.json" in text(item)
    press(item, "n")
    assert json.loads(file.read_text()) == installed and not shown(home)


def test_a_now_line_that_an_agent_replaced_is_shown(home, agent):
    files = {
        "billing.md": managed("Billing", now=["Retries twice"]),
        "_inbox.md": "- Never retries\n",
    }
    note = make_vault(home, files, configured=True).root / "billing.md"
    before = note.read_bytes()
    agent("inbox", "file", 1, "billing", "--replace", 1)
    (item,) = shown(home)
    assert "-- Retries twice" in text(item)
    press(item, "n")
    assert note.read_bytes() == before


@pytest.mark.parametrize("marked", [True, False])
def test_a_clause_confirmed_while_the_stop_was_off_is_shown(
    home, muster, agent, configure, monkeypatch, marked
):
    shop = Project(home)
    monkeypatch.chdir(shop.folder)
    run = agent if marked else muster
    run("ledger", "propose", "--when", MIGRATION.when, "--dont", MIGRATION.dont,
        "--instead", MIGRATION.instead, "--permanent")  # fmt: skip
    configure("[ledger]\nconfirm_stop = false\n")
    run("ledger", "confirm", "P1")
    assert len(shown(home)) == marked
    configure("")
    (item,) = shown(home)
    assert "Confirming was turned off" in text(item)
    press(item, "n")
    assert not confirmed_clauses(home, shop.key)


def test_redo_goes_back_in_order_and_ends_at_a_new_decision(home, muster):
    for name in "ab":
        decide(home, name, Answer("thing", name, "yes"))
    undo(home), undo(home)
    assert [muster("redo").stdout for _ in range(3)] == [
        "Redone: a\n",
        "Redone: b\n",
        "Nothing to redo.\n",
    ]
    undo(home)
    decide(home, "c", Answer("thing", "c", "yes"))
    assert redo(home) is None and set(latest(home, "thing")) == {"a", "c"}


def test_keys_in_the_app_are_the_persons_and_redo(home):
    decide(home, "Chose", Answer("thing", "a", "yes"))

    async def drive():
        async with running(home._replace(env={**home.env, "CLAUDECODE": "1"})) as app:
            await app.press("u")
            assert not latest(home, "thing")
            await app.press("U")
            assert "Redone: Chose" in app.screen

    asyncio.run(drive())
    with decisions_db(home) as db:
        assert [x for (x,) in db.execute("SELECT actor FROM decisions")] == [
            "script",
            *["person"] * 2,
        ]


@pytest.mark.parametrize("command", [["inbox"], ["night", "--only", "route"]])
def test_an_agents_routing_is_shown_and_its_lines_then_wait(home, muster, agent, command):
    files = {"billing.md": managed("Billing"), "site.md": managed("Site")}
    vault = make_vault(home, files | {"_inbox.md": "- billing skips review\n"}, configured=True)
    agent(*command)
    capture(vault, "site is static")
    muster("inbox")
    (item,) = shown(home)
    assert "billing skips review" in text(item) and "static" not in text(item)
    for _ in range(2):
        press(item, "n")
        muster("inbox")
        assert (vault.root / "billing.md").read_text() == files["billing.md"] and not shown(home)
        assert "skips review" in muster("inbox", "list").stdout
        undo(home)
        (item,) = shown(home)
    assert "static" in (vault.root / "site.md").read_text()


@posix_only
@pytest.mark.parametrize("command", [["schedule", "uninstall"], ["init", "--remove", "--yes"]])
def test_a_night_that_an_agent_stopped_is_scheduled_again(
    muster, agent, tmp_path, monkeypatch, command
):
    programs = Programs(tmp_path, monkeypatch)
    programs.add("crontab", CRONTAB)
    home = programs.home
    muster("schedule", "install", "--yes")
    agent(*command)
    (item,) = shown(home)
    assert "cron" in text(item) and not schedule.holders(home)
    press(item, "n")
    assert schedule.schedule_health(home).state == "alive" and not shown(home)


def test_an_agents_restore_hides_nothing_and_its_files_go_back(home, muster, agent, configure):
    configure("[ledger]\nconfirm_stop = false\n")
    decide(home, "Theirs", Answer("thing", "theirs", "yes"))
    muster("backup")
    other = home.data.rename(home.user / "other")
    configure("[ledger]\nconfirm_stop = true\n")
    decide(home, "Mine", Answer("thing", "mine", "yes"))
    agent("undo")
    agent("restore", "--from", other, "--replace")
    restored, undone = shown(home)
    assert "+confirm_stop = false" in text(restored) and "Undid: Mine" in undone.title
    press(restored, "n"), press(undone, "n")
    assert "true" in home.settings_file.read_text() and not shown(home)
    assert set(latest(home, "thing")) == {"mine", "theirs"}


def test_losses_that_an_agent_gave_up_are_alarms_again(home, muster, agent):
    def alarms():
        return {one.name for one in mechanisms(home) if one.failing}

    refuted(home)
    decide(home, "Chose", Answer("thing", "a", "yes"))
    home.history_db.unlink(), home.decisions_db.unlink()
    agent("backup", "--anyway")
    (item,) = shown(home)
    assert "lost session s0" in text(item) and not alarms()
    press(item, "n")
    assert alarms() == {"history", "decisions"} and not shown(home)
