from muster.review.item import Item, Kind, Urgency
from muster.review.listing import ListedItem, Listing
from muster_tui.queue import Queue
from muster_tui.shelf import Shelf
from muster_tui.view import MORNING, View

KIND = Kind("kind", ("one", "many"), "Read", list)


def entries(names):
    """A capital asks for the person; a small letter is only listed."""
    urgencies = (Urgency.NORMAL if name.isupper() else Urgency.NONE for name in names)
    items = (
        Item(n.lower(), "", "", list, urgency=u) for n, u in zip(names, urgencies, strict=True)
    )
    return [ListedItem("kind", KIND, item) for item in items]


def started(names):
    queue = Queue()
    queue.update(entries(names))
    return queue


def state(queue):
    return "".join(place.entry.item.id for place in queue.places), queue.cursor


def test_a_decided_row_keeps_its_place_after_it_is_no_longer_listed():
    queue = started("ABC")
    queue.settle(queue.current, "✓")
    queue.update(entries("CB"))
    assert state(queue) == ("abc", 1)
    assert queue.places[0].gone


def test_what_a_decision_earns_comes_next():
    queue = started("Axyz")
    queue.settle(queue.current, "✓")
    assert queue.current is None
    queue.update(entries("Ywxz"))
    assert state(queue) == ("axzyw", 3)


def test_a_new_item_never_takes_the_row_that_the_person_moved_to():
    queue = started("xyz")
    queue.move_to(1)
    queue.update(entries("Axyz"))
    assert state(queue) == ("xyaz", 1)


def test_the_end_of_the_queue_reopens_for_a_new_item():
    queue = started("A")
    queue.settle(queue.current, "✓")
    assert queue.current is None
    queue.update(entries("B"))
    assert state(queue) == ("ab", 1)


def test_rows_beyond_the_cursor_keep_their_order_under_a_new_ranking():
    queue = started("ABCD")
    queue.settle(queue.current, "✓")
    queue.update(entries("DCB"))
    assert state(queue) == ("abcd", 1)


def test_an_answer_does_not_replace_the_claims_ahead_in_the_morning():
    view = View(MORNING, Shelf())

    def ranked(names):
        claims = tuple(ListedItem("claims.episodes", KIND, one.item) for one in entries(names))
        view.shelf.put({("claims.episodes", ""): Listing(claims)}, room=25)
        view.update()
        return state(view.queue), view.queue.left

    ranked("ABCde")
    view.queue.settle(view.queue.current, "✓")
    assert ranked("EDcb") == (("abc", 1), 2)
    view.queue.settle(view.queue.current, "✓")
    assert ranked("Edc") == (("abc", 2), 1)
    assert ranked("Ed") == (("abe", 2), 1)  # answered elsewhere
