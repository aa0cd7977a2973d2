"""Inbox lines. One that routing could not file asks the person to file, replace or drop it."""

from muster.base.home import Home
from muster.review.item import Item, Kind
from muster.review.vault_look import catalogs
from muster.triage.inboxes import with_inbox
from muster.vault.folder import Vault
from muster.vault.inbox import read_inbox
from muster.vault.routing.journal import waits


def _items(home: Home) -> list[Item]:
    items = [
        item for vault in with_inbox([store for store, _ in catalogs(home)]) for item in _of(vault)
    ]
    return sorted(items, key=lambda item: item.urgency)


def _of(vault: Vault) -> list[Item]:
    if not (lines := read_inbox(vault).lines):
        return []
    from muster.review.notes.inbox_item import inbox_item  # brings search, lint and routing with it

    waiting = waits(vault)
    distinct = {line.source: line for line in lines}.values()
    return [inbox_item(vault, line, waiting.get(line.source)) for line in distinct]


KIND = Kind("inbox", ("fact waits to be filed", "facts wait to be filed"), "File", _items)
