"""A log that is one JSON object with a list of `messages`."""

import re
from collections.abc import Iterator

from muster.logs.log import Log, UnreadableLog
from muster.logs.salvage import Record, value_at


def header_and_messages(log: Log) -> tuple[Record, Iterator[Record]]:
    """The header is what precedes the list. A file that was cut short gives all that it has."""
    document = log.text()
    opening = re.search(r'"messages"\s*:\s*\[\s*', document)
    try:
        if opening is None:
            raise ValueError
        header = value_at(document[: opening.end()].lstrip() + "]}")[0]
    except ValueError:
        raise UnreadableLog("not valid JSON") from None
    if not isinstance(header, dict):
        raise UnreadableLog("not a JSON object")
    return header, listed(log, document, opening.end())


def listed(log: Log, document: str, at: int) -> Iterator[Record]:
    """The items of a JSON list, of which the first begins here."""
    between, counted = re.compile(r"[\s,]*"), 0
    while not document.startswith("]", at):
        log.line, counted = log.line + document.count("\n", counted, at), at
        try:
            item, at = value_at(document, at)
        except ValueError:
            log.skip("not valid JSON from here on")
            return
        yield item
        at = gap.end() if (gap := between.match(document, at)) else at
