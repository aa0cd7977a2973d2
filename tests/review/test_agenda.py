from muster.review.agenda import agenda, plan
from muster.review.item import Item, Kind, Urgency
from muster.review.listing import ListedItem, Listing
from support.claims import refuted


def listing(name, number, urgency):
    kind = Kind(name, ("one", "many"), "Read", list)
    items = (Item(f"{name}{n}", "", "", list, urgency=urgency) for n in range(number))
    return Listing(tuple(ListedItem(name, kind, item) for item in items))


def sizes(found):
    return [(group.kind.name, len(group.entries)) for group in found.groups]


def test_a_month_away_is_still_one_short_queue_with_every_kind_in_it():
    kinds = [listing(name, 100, Urgency.NORMAL) for name in "abc"]
    found = plan([listing("low", 5, Urgency.LOW), *kinds, listing("alarm", 1, Urgency.ALARM)], 25)
    assert sizes(found) == [("alarm", 1), ("a", 8), ("b", 8), ("c", 8)]
    assert found.later == 281


def test_an_alarm_shows_when_the_day_is_used_up():
    found = plan([listing("a", 3, Urgency.HIGH), listing("alarm", 1, Urgency.ALARM)], 0)
    assert sizes(found) == [("alarm", 1)]


def test_the_queue_does_not_refill_as_it_is_worked(home, configure, clock):
    configure("[review]\nitems_a_day = 3\n")
    refuted(home, 8)
    for entry in agenda(home).entries:
        entry.item.choices[0].run()
    assert agenda(home).entries == []
    clock.advance(days=1)
    assert len(agenda(home).entries) == 3
