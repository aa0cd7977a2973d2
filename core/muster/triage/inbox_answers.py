"""What the person does about the inbox. Each is one decision, which undo takes back."""

from collections.abc import Iterator
from contextlib import contextmanager

from muster.base import clock
from muster.base.errors import MusterError
from muster.base.text import count
from muster.decisions.record import Answer, decide
from muster.golden.propose import FILED_BY_HAND
from muster.vault.catalog import read_catalog
from muster.vault.folder import INBOX, Vault
from muster.vault.inbox import Inbox, InboxLine, inbox_lock, item_text, read_inbox
from muster.vault.inbox_routing import PendingNote, sole_router
from muster.vault.note import NOW
from muster.vault.routing import journal
from muster.vault.routing.journal import RoutingPhase, Waiting, line_id


def file_line(vault: Vault, source: str, note: str, replacing: str | None = None) -> str:
    """File an inbox line in a note's log, or in place of the Now line that reads `replacing`."""
    file = read_catalog(vault).find(note).file
    with _taking(vault, source) as (inbox, lines):
        draft = PendingNote.open(vault, file)
        if replacing is None:
            filed, summary = draft.log(lines[0]), f"Filed in {file}"
        else:
            now = {line.text: line.number for line in draft.note.section_lines(NOW)}
            if replacing not in now:
                raise MusterError(f"{file}: that Now line has changed", hint="Choose again.")
            filed, summary = draft.replace(now[replacing], lines[0]), f"Updated Now in {file}"
        detail = {"file": file, "written": filed.written}
        answer = Answer(FILED_BY_HAND, line_id(source), vault.key, detail)
        decide(
            vault.home, summary, answer, changes=[*draft.changes().values(), inbox.without(lines)]
        )
    return f"{summary}."


def drop_line(vault: Vault, source: str) -> str:
    with _taking(vault, source) as (inbox, lines):
        answer = Answer("inbox", line_id(source), "dropped")
        decide(vault.home, "Dropped an inbox line", answer, changes=[inbox.without(lines)])
    return "Dropped."


def reword_line(vault: Vault, source: str, fact: str) -> str:
    with _taking(vault, source) as (inbox, lines):
        old, texts = lines[0], inbox.document.text.split("\n")
        stamp = clock.stamp(old.at) if old.at else ""
        if not (new := item_text(fact, stamp=stamp, project=old.project, by=old.by)):
            raise MusterError("The fact is empty", hint="Write it, or drop the line.")
        texts[old.number - 1 : old.numbers[-1]] = [f"- {old.box}{new[2:]}"]
        change = inbox.document.edited("\n".join(texts))
        answer = Answer("inbox", line_id(source), "reworded")
        decide(vault.home, "Reworded an inbox line", answer, changes=[change])
    return "Reworded. The next run routes it."


def undo_routing(vault: Vault) -> str:
    """Take back the last run that filed anything. Its lines then wait for the person."""
    with sole_router(vault, wait=2), inbox_lock(vault):
        run = journal.last_run(vault, RoutingPhase.PROVED, RoutingPhase.CLOSED)
        if run is None or not run.changes:
            raise MusterError(
                "There is no routing to undo",
                hint=f"Runs are kept for {journal.KEPT_DAYS} days.",
            )
        inbox = read_inbox(vault)
        present = {line.source for line in inbox.lines}
        back = [fact.source for fact in run.facts if fact.echoed and fact.source not in present]
        notes = [change.reverse() for change in reversed(run.changes.values())]
        reason = "You undid its routing."
        journal.keep_waiting(vault, [Waiting(source, reason, held=True) for source in back])
        summary = f"Returned {count(len(back), 'line')} to the inbox"
        answer = Answer("routing", clock.stamp(run.at), "undone")
        decide(vault.home, summary, answer, changes=[inbox.with_lines(back), *notes])
        journal.advance(vault, run, RoutingPhase.UNDONE, run.facts)
    return f"{summary}."


@contextmanager
def _taking(vault: Vault, source: str) -> Iterator[tuple[Inbox, list[InboxLine]]]:
    with sole_router(vault, wait=2), inbox_lock(vault):
        inbox = read_inbox(vault)
        if not (lines := [line for line in inbox.lines if line.source == source]):
            raise MusterError(f"That line is no longer in {INBOX}", hint="It was filed or edited.")
        yield inbox, lines
