import pytest

from muster.base.errors import MusterError
from muster.night.nightly import run_night
from muster.review.clauses import over_budget_items, stale_lines_items
from muster.review.item import Edit, Urgency
from muster.triage.morning import check_instructions, take_back
from support.app import running
from support.claims import refuted
from support.ledgers import press, shown, submit
from support.repositories import committed, put

TEXT = (
    "# Shop\n\nThe cart is in `src/cart/`.\nSums are in `src/cart/total.js`.\n\nRun `make pdf`.\n"
)
MENDED = TEXT.replace("src/cart", "src/basket")


@pytest.fixture
def shop(home):
    root = committed(
        home.user / "shop",
        {"CLAUDE.md": TEXT, "src/cart/total.js": "total\n", "Makefile": "pdf:\n"},
        {"src/cart/total.js": None, "src/basket/total.js": "total\n"},
        {"Makefile": "all:\n"},
    )
    refuted(home, folder=str(root))
    return root


def checked(home):
    check_instructions(home, lambda: False)
    return stale_lines_items.items(home)


def test_one_move_is_one_card_and_its_mend_can_be_undone(home, shop):
    move, _target = checked(home)
    card = shown(move.detail())
    assert "+ The cart is in `src/basket/`." in card
    assert "within the budget" in card
    confirm = press(move, "y")
    assert (shop / "CLAUDE.md").read_text() == TEXT
    confirm.accept()
    assert (shop / "CLAUDE.md").read_text() == MENDED
    assert len(stale_lines_items.items(home)) == 1
    take_back(home)
    assert (shop / "CLAUDE.md").read_text() == TEXT
    assert len(stale_lines_items.items(home)) == 2


def test_a_line_is_followed_down_the_file_but_not_past_an_edit(home, shop):
    move, _target = checked(home)
    put(shop, {"CLAUDE.md": f"New.\n{TEXT}"})
    assert press(stale_lines_items.items(home)[1], "o") == Edit(shop / "CLAUDE.md", 7)
    put(shop, {"CLAUDE.md": TEXT.replace("Sums", "Totals")})
    with pytest.raises(MusterError, match="changed since"):
        press(move, "y")


def test_a_line_that_history_cannot_mend_is_worded_in_a_form(home, shop):
    submit(press(checked(home)[1], "y"), **{"0": "Run `make all`."}).accept()
    assert (shop / "CLAUDE.md").read_text() == TEXT.replace("pdf", "all")


def test_a_line_that_must_be_reworded_is_not_shown_as_a_deletion(home, shop):
    move, target = checked(home)
    assert (move.question, target.question) == ("Mend these 2 lines?", "Reword this line?")
    assert "│ Run `make pdf`." in shown(target.detail())


def test_a_line_that_was_left_stays_away(home, shop):
    press(checked(home)[1], "n")
    assert ["src/cart/" in item.title for item in checked(home)] == [True]


def test_a_drifted_twin_shows_what_it_lacks(home, shop):
    rules = "".join(f"- Keep to rule number {n} always\n" for n in range(10))
    spaced = rules.replace("3 always", "3 always ")
    committed(
        shop,
        {"CLAUDE.md": rules, "GEMINI.md": rules},
        {"CLAUDE.md": f"{spaced}- Never on a Friday"},
    )
    (item,) = checked(home)
    assert (item.title, item.question) == (
        "GEMINI.md is behind CLAUDE.md · shop",
        "Mend this copy?",
    )
    assert "+- Never on a Friday" in shown(item.detail())
    assert "number 3" not in shown(item.detail())


def test_the_night_checks_with_no_vault(home, shop):
    results = {one.name: one for one in run_night(home, only=["instructions"])}
    assert results["instructions"].detail == "3 stale lines in 1 file of 1 project"
    assert len(stale_lines_items.items(home)) == 2


def test_a_file_over_its_budget_is_one_item_that_returns_when_it_grows(home, shop):
    (home.user / ".copilot").mkdir()
    put(shop, {"CLAUDE.md": f"{TEXT}## Deploys\n{'word ' * 8_000}\n"})
    checked(home)
    (item,) = over_budget_items.items(home)
    assert "40.0 KB ████████████ Deploys" in shown(item.detail())
    assert press(item, "o").options[0].run() == Edit(shop / "CLAUDE.md", 7)
    press(item, "n")
    assert over_budget_items.items(home) == []
    put(shop, {"CLAUDE.md": "word " * 10_000})
    assert len(over_budget_items.items(home)) == 1


async def test_the_app_finds_and_mends_a_line_with_no_night(home, shop):
    async with running(home) as app:
        await app.press("4")
        assert "Mend these 2 lines?" in app.screen
        await app.press("y")
        assert "+Sums are in `src/basket/total.js`." in app.screen
        await app.press("enter")
    assert (shop / "CLAUDE.md").read_text() == MENDED


def test_a_line_is_on_one_card_and_answered_cards_are_not_replaced_that_day(home, clock):
    names = [f"src/{name}.js" for name in ("cart", "tax", "post", "mail")]
    text = "See `{}` and `{}`.\n\nSee `{}`.\n\nSee `{}`.\n".format(*names)
    files = {"CLAUDE.md": text, "src/kept.js": "kept\n"} | {name: name for name in names}
    root = committed(home.user / "shop", files, *({name: None} for name in names))
    refuted(home, folder=str(root))
    found = checked(home)
    assert [x.urgency for x in found] == [Urgency.NORMAL, Urgency.NORMAL, Urgency.OPTIONAL]
    press(found[0], "n")
    assert [x.urgency for x in checked(home)] == [Urgency.NORMAL, Urgency.OPTIONAL]
    clock.advance(days=1)
    assert [x.urgency for x in checked(home)] == [Urgency.NORMAL] * 2


def test_a_script_that_left_many_packages_is_said_to_have_left_the_root(home):
    paths = ("api/package.json", "package.json", "web/package.json")
    before = dict.fromkeys(paths, '{"scripts": {"lint": "eslint .", "dev": "vite"}}')
    after = dict.fromkeys(paths, '{"scripts": {"dev": "vite"}}')
    root = committed(home.user / "shop", before | {"CLAUDE.md": "Run `pnpm lint`.\n"}, after)
    refuted(home, folder=str(root))
    assert "lint left package.json" in shown(checked(home)[0].detail())


@pytest.mark.parametrize(("size", "urgency"), [(25_200, Urgency.OPTIONAL), (30_000, Urgency.LOW)])
def test_only_a_file_well_over_its_budget_is_on_today(home, shop, size, urgency):
    put(shop, {"CLAUDE.md": "Be brief.\n" * (size // 10)})
    checked(home)
    assert [item.urgency for item in over_budget_items.items(home)] == [urgency]
