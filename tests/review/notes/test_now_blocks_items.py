import pytest

from muster.base.change import FileMovedOn
from muster.decisions.record import undo
from muster.review.item import Edit, Urgency
from muster.review.notes import now_blocks_items, now_checks_items, now_facts_items
from muster.triage import now_checks
from support.logs import Log
from support.vaults import make_vault, managed, snapshot, write_files

pytestmark = pytest.mark.usefixtures("clock")

STALE = managed(now=["Staging is on port 80 (as of 2026-10-01)"], repo="~/shop")
LOGGED = managed(
    now=["Cut-over is 14 January (as of 2026-12-10)", "Staging is on port 80"],
    log=["2026-12-01: old news", "2026-12-15: Ann joined", "2026-12-15: staging is on port 8443"],
)


def press(item, key):
    return next(choice for choice in item.choices if choice.key == key).run()


def shown(item):
    return "\n".join(line.text for section in item.detail() for line in section.lines)


def test_with_no_vault_there_is_nothing_and_the_pane_says_how_to_start(home):
    assert [kind.items(home) for kind in (now_blocks_items, now_facts_items, now_checks_items)] == [
        [],
        [],
        [],
    ]
    assert "muster init --vault" in now_blocks_items.empty(home)


def test_a_stale_block_stands_beside_the_newest_sessions_on_its_project(home):
    make_vault(home, {"a.md": STALE, "fresh.md": managed()}, configured=True)
    Log(home, session="s1", folder=str(home.user / "shop")).user("move it").say("On 8443.").store()
    Log(home, session="s2", folder=str(home.user / "blog")).user("a post").say("Posted.").store()
    (item,) = now_blocks_items.items(home)
    assert (item.title, item.can_wait) == ("Billing API · 81 days old", True)
    assert all(text in shown(item) for text in ("port 80", "move it", "On 8443."))
    assert "Posted." not in shown(item)
    assert "1 of 2 active are stale" in now_blocks_items.overview(home)[0].text


@pytest.mark.parametrize(
    ("decide", "expected"),
    [
        (lambda item: press(item, "y"), "port 80 (as of 2026-12-21)"),
        (lambda item: press(item, "p"), "status: parked"),
        (lambda item: press(item, "e").submit({"now": "Moved"}), "- Moved (as of 2026-12-21)"),
    ],
)
def test_each_key_settles_the_block_and_can_be_undone(home, decide, expected):
    vault = make_vault(home, {"a.md": STALE}, configured=True)
    before = snapshot(vault.root)
    decide(now_blocks_items.items(home)[0])
    assert expected in (vault.root / "a.md").read_text()
    assert now_blocks_items.items(home) == []
    undo(home)
    assert snapshot(vault.root) == before


def test_the_editor_opens_at_the_block(home):
    vault = make_vault(home, {"a.md": STALE}, configured=True)
    assert press(now_blocks_items.items(home)[0], "o") == Edit(vault.root / "a.md", 7)


def test_still_true_is_refused_for_text_that_the_person_has_not_seen(home):
    vault = make_vault(home, {"a.md": STALE}, configured=True)
    (item,) = now_blocks_items.items(home)
    item.detail()
    write_files(vault.root, {"a.md": STALE.replace("80", "81")})
    with pytest.raises(FileMovedOn):
        press(item, "y")


def test_a_newer_fact_moves_up_and_the_others_of_its_day_still_wait(home):
    vault = make_vault(home, {"a.md": LOGGED}, configured=True)
    (item,) = now_facts_items.items(home)
    assert "old news" not in shown(item)
    lines = press(item, "m").options[0].run()
    assert lines.options[0].label == "Staging is on port 80"
    lines.options[0].run()
    assert (vault.root / "a.md").read_text() == LOGGED.replace(
        "Staging is on port 80", "staging is on port 8443 (as of 2026-12-15)"
    )
    assert "- Staging is on port 80\n" in (vault.root / "a.history.md").read_text()
    (item,) = now_facts_items.items(home)
    assert "Ann joined" in shown(item)
    press(item, "y")
    assert now_facts_items.items(home) == []


def test_the_audit_takes_the_blocks_in_turn(home, clock):
    notes = {f"{name}.md": managed(name) for name in "abc"}
    vault = make_vault(home, {**notes, "stale.md": STALE}, configured=True)
    assert now_checks.last_queued(home) is None
    assert now_checks.queue_checks(home, vault, count=2) == ["a.md", "b.md"]
    press(now_checks_items.items(home)[0], "y")
    assert [item.id for item in now_checks_items.items(home)] == ["b.md"]
    clock.advance(days=20)
    assert now_checks.queue_checks(home, vault, count=2) == ["b.md", "c.md"]
    assert now_checks.last_queued(home) == clock.now


def test_each_key_has_a_command(home, muster):
    vault = make_vault(home, {"a.md": LOGGED, "b.md": managed("B", ["x as of 03/04/2026"])})

    def now(*arguments, **options):
        return muster("now", *arguments, "--vault", vault.root, **options)

    listed = now("list", "--json").json["notes"]
    assert [(n["file"], n["as_of"], n["stale"]) for n in listed] == [
        ("b.md", None, True),
        ("a.md", "2026-12-10", False),
    ]
    assert "ambiguous" in now().stdout
    assert now("show", "billing api", "--json").json["newer"][0]["line"] == 12
    now("move-up", "a", 12, 8)
    now("confirm", "a.md")
    now("edit", "b", stdin="Rewritten\n")
    now("park", "b")
    assert "8443 (as of 2026-12-21)" in (vault.root / "a.md").read_text()
    assert (vault.root / "b.md").read_text() == managed(
        "B", ["Rewritten (as of 2026-12-21)"], status="parked"
    )
    assert "has no note" in now("park", "c", code=1).stderr


def test_long_passed_deadlines_get_one_sitting_a_week_and_a_new_one_comes_at_once(home, clock):
    def plan(due):
        return f"---\nstatus: active\nupdated: 2026-03-01\ndue: {due}\n---\n# Plan\n\nShip it.\n"

    def on_today():
        return [x for x in now_blocks_items.items(home) if x.urgency < Urgency.OPTIONAL]

    vault = make_vault(home, {f"{n}.md": plan("2026-04-01") for n in range(7)}, configured=True)
    for item in on_today():
        press(item, "p")
    clock.advance(days=1)
    write_files(vault.root, {"new.md": plan("2026-12-20")})
    assert [x.id for x in on_today()] == ["new.md"]
    clock.advance(days=6)
    assert len(on_today()) == 3


@pytest.mark.parametrize(("written", "asked"), [("2026-11-10", True), ("2026-03-01", False)])
def test_a_note_that_work_has_overtaken_is_news_only_while_it_is_young(home, clock, written, asked):
    note = (
        "---\ntype: project\nstatus: active\nupdated: {}\nrepo: ~/shop\n---\n# Plan\n\nShip it.\n"
    )
    vault = make_vault(
        home, {f"{n}.md": note.format("2026-02-01") for n in range(3)}, configured=True
    )
    Log(home, folder=str(home.user / "shop")).user("move it").say("Moved.").mine()
    for item in now_blocks_items.items(home):
        press(item, "p")
    clock.advance(days=1)
    write_files(vault.root, {"next.md": note.format(written)})
    assert [x.urgency < Urgency.OPTIONAL for x in now_blocks_items.items(home)] == [asked]
