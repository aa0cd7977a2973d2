"""A secret that someone typed into the inbox stays there: whatever copies the file masks it."""

from muster.base.change import Change
from muster.base.document import Document
from muster.base.redact import redact_lines


def holds_a_secret(inbox: Document) -> bool:
    return redact_lines(inbox.text) != inbox.text


def masked(inbox: Document) -> Document:
    """Every line keeps its number."""
    if (text := redact_lines(inbox.text)) == inbox.text:
        return inbox
    return Document.of(inbox.path, inbox.edited(text).after)


class InboxChange(Change):
    """An undo leaves other lines as they stand, so the record can do without their secrets."""

    def for_the_record(self) -> Change:
        before, after = (masked(Document.of(self.path, raw)).raw for raw in self[1:])
        return Change(self.path, before, after)
