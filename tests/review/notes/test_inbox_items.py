import pytest

from muster.base.errors import MusterError
from muster.decisions.record import undo
from muster.review.item import Urgency
from muster.review.notes import inbox_items
from muster.review.notes import no_echo_items as inbox_no_echo
from muster.triage.inbox_answers import undo_routing
from muster.vault.folder import history_file
from muster.vault.inbox import capture
from muster.vault.routing.route import route
from support.billing_vault import (
    ANA,
    BILLING,
    NOTES,
    WEBSITE,
    billing_vault,
    inbox_facts,
    press,
    rewrite,
    shown,
    text_of,
)


@pytest.fixture
def vault(home, clock):
    return billing_vault(home)


def waiting(vault, fact):
    capture(vault, fact)
    route(vault)
    (item,) = inbox_items.KIND.items(vault.home)
    return item


def test_a_line_asks_for_nothing_until_routing_has_tried_it(home, vault):
    capture(vault, "buy more coffee")
    assert [item.urgency for item in inbox_items.KIND.items(home)] == [Urgency.NONE]
    route(vault)
    assert [item.urgency for item in inbox_items.KIND.items(home)] == [Urgency.NORMAL]


def test_an_unclear_line_is_filed_in_a_suggested_note(vault):
    pick = press(waiting(vault, "Ana reviews the website"), "y")
    assert [option.label for option in pick.options[:2]] == [ANA, WEBSITE]
    pick.options[1].run()
    assert text_of(vault, WEBSITE).endswith("## Log\n- 2026-12-21: Ana reviews the website\n")
    assert inbox_facts(vault) == []
    with pytest.raises(MusterError, match="no longer in"):
        pick.options[0].run()


def test_any_note_is_found_by_typing_and_a_new_one_can_be_named(vault):
    pick = press(waiting(vault, "buy more coffee"), "y")
    assert [option.label for option in pick.find("cost an")] == [ANA, "New note: cost an"]
    with pytest.raises(MusterError, match="cannot have that name"):
        pick.find("_inbox")[-1].run()
    assert pick.find("../Shopping")[-1].run().message == "Filed in Shopping.md."
    assert text_of(vault, "Shopping.md") == "# Shopping\n\n## Log\n- 2026-12-21: buy more coffee\n"


def test_a_project_with_no_note_is_offered_one_which_takes_its_later_facts(home, vault):
    capture(vault, "deploys need a tag", project="shop")
    route(vault)
    (item,) = inbox_items.KIND.items(home)
    assert press(item, "y").options[0].run().message == "Filed in projects/shop.md."
    capture(vault, "buy more coffee", project="shop")
    assert [filed.file for filed in route(vault).filed] == ["projects/shop.md"]


def test_a_now_line_is_replaced_and_undo_takes_all_of_it_back(home, vault):
    item = waiting(vault, "billing staging is on port 9443")
    assert "Staging listens on port 8080" in shown(item)
    press(item, "r").options[0].run()
    assert "- billing staging is on port 9443 (as of 2026-12-21)\n" in text_of(vault, BILLING)
    assert "8080" in text_of(vault, history_file(BILLING))
    undo(home)
    assert text_of(vault, BILLING) == NOTES[BILLING]
    assert inbox_facts(vault) == ["billing staging is on port 9443"]


def test_a_dropped_line_raises_no_alarm(vault):
    press(waiting(vault, "buy more coffee"), "n")
    assert (inbox_facts(vault), route(vault).no_echo) == ([], [])


def test_a_reworded_line_keeps_its_day_and_is_routed(vault, clock):
    press(waiting(vault, "2"), "e").submit({"fact": "Ana has\n2 cats"})
    clock.advance(days=1)
    route(vault)
    assert "- 2026-12-21: Ana has 2 cats\n" in text_of(vault, ANA)


def test_one_key_puts_back_a_line_with_no_echo(home, vault):
    capture(vault, "Ana prefers tabs")
    route(vault)
    (vault.root / ANA).write_text(NOTES[ANA])
    route(vault)
    (item,) = inbox_no_echo.KIND.items(home)
    assert (item.urgency, item.title) == (Urgency.ALARM, "NO ECHO: Ana prefers tabs")
    press(item, "y")
    assert [filed.file for filed in route(vault).filed] == [ANA]
    assert inbox_no_echo.KIND.items(home) == []


def test_undoing_a_run_keeps_later_edits_and_holds_its_lines(vault):
    capture(vault, "Ana prefers tabs")
    route(vault)
    rewrite(vault, ANA, "aliases: [Ana]", "aliases: [Ana, AC]")
    undo_routing(vault)
    assert text_of(vault, ANA) == NOTES[ANA].replace("[Ana]", "[Ana, AC]")
    routing = route(vault)
    assert (routing.filed, routing.no_echo, inbox_facts(vault)) == ([], [], ["Ana prefers tabs"])
    with pytest.raises(MusterError, match="no routing to undo"):
        undo_routing(vault)
