"""Inbox lines. One that routing could not file asks the person to file, replace or drop it."""

from muster.base.home import Home
from muster.review.item import Item, Kind
from muster.vault.folder import configured_vault
from muster.vault.inbox import read_inbox
from muster.vault.routing.journal import waits


def _items(home: Home) -> list[Item]:
    if not (vault := configured_vault(home)) or not (lines := read_inbox(vault).lines):
        return []
    from muster.review.notes.inbox_item import inbox_item  # brings search, lint and routing with it

    waiting = waits(vault)
    distinct = {line.source: line for line in lines}.values()
    items = [inbox_item(vault, line, waiting.get(line.source)) for line in distinct]
    return sorted(items, key=lambda item: item.urgency)


KIND = Kind("inbox", ("inbox line needs a home", "inbox lines need a home"), "File", _items)
