"""What the person does about the inbox. Each is one decision, which undo takes back."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from muster.base import clock
from muster.base.errors import MusterError
from muster.base.text import count
from muster.decisions.agent_acts import ROUTED, note_act
from muster.decisions.record import Answer, answers, decide
from muster.golden.propose import FILED_BY_HAND
from muster.triage.inboxes import stores_beside
from muster.vault.catalog import read_catalog
from muster.vault.folder import INBOX, Vault
from muster.vault.inbox import Inbox, InboxLine, inbox_lock, item_text, read_inbox
from muster.vault.inbox_routing import PendingNote, Routing, new_note, sole_router
from muster.vault.routing import journal
from muster.vault.routing.journal import RoutingPhase, RoutingRun, Waiting, line_id


def file_line(vault: Vault, source: str, note: str, *, new: bool = False) -> str:
    """File an inbox line in a note's log. `note` is what it is called, or is to be if `new`."""
    with taking(vault, source) as (inbox, lines):
        line = lines[0]
        draft = (
            new_note(vault, note, line)
            if new
            else PendingNote.open(vault, _found(vault, note, line))
        )
        file, filed = draft.note.file, draft.log(line)
        summary = f"Filed in {file}"
        detail = {"file": file, "written": filed.written}
        answer = Answer(FILED_BY_HAND, line_id(source), vault.key, detail)
        decide(
            vault.home, summary, answer, changes=[*draft.changes().values(), inbox.without(lines)]
        )
    return f"{summary}."


def _found(vault: Vault, note: str, line: InboxLine) -> str:
    """A note of the vault, or by its whole path one of the line's project's own stores."""
    path = Path(note)
    for store in stores_beside(vault, Path.cwd()) if path.is_absolute() else ():
        if (
            store.vault.root != vault.root
            and store.admits(line.project)
            and path.is_relative_to(store.vault.root)
        ):
            return (store.vault.root / read_catalog(store.vault).find(note).file).as_posix()
    return read_catalog(vault).find(note).file


def drop_line(vault: Vault, source: str) -> str:
    with taking(vault, source) as (inbox, lines):
        answer = Answer("inbox", line_id(source), "dropped")
        decide(vault.home, "Dropped an inbox line", answer, changes=[inbox.without(lines)])
    return "Dropped."


def reword_line(vault: Vault, source: str, fact: str) -> str:
    with taking(vault, source) as (inbox, lines):
        old, texts = lines[0], inbox.document.text.split("\n")
        stamp = clock.stamp(old.at) if old.at else ""
        if not (new := item_text(fact, stamp=stamp, project=old.project, by=old.by)):
            raise MusterError("The fact is empty", hint="Write it, or drop the line.")
        texts[old.number - 1 : old.numbers[-1]] = [f"- {old.box}{new[2:]}"]
        change = inbox.edited("\n".join(texts))
        answer = Answer("inbox", line_id(source), "reworded")
        decide(vault.home, "Reworded an inbox line", answer, changes=[change])
    return "Reworded. The next run routes it."


def note_routing(vault: Vault, routing: Routing) -> None:
    """For the review, if it was an agent that had these lines filed."""
    if routing.filed and (run := journal.last_run(vault, RoutingPhase.PROVED)):
        summary = f"Filed {count(len(routing.filed), 'inbox line')}"
        note_act(vault.home, summary, Answer(ROUTED, str(run.id), str(vault.root)))


def standing_run(vault: Vault, number: int) -> RoutingRun | None:
    """None once it is undone, or too old to be."""
    if any(one.detail.get("run") == number for one in answers(vault.home, "routing")):
        return None
    stages = (RoutingPhase.PROVED, RoutingPhase.CLOSED, RoutingPhase.UNDONE)  # an undo was undone
    return journal.last_run(vault, *stages, number=number)


def undo_routing(vault: Vault, run: RoutingRun | None = None) -> str:
    """Take back this run, or the last that filed anything. Its lines then wait for the person."""
    with sole_router(vault, wait=2), inbox_lock(vault):
        run = run or journal.last_run(vault, RoutingPhase.PROVED, RoutingPhase.CLOSED)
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
        answer = Answer("routing", clock.stamp(run.at), "undone", {"run": run.id})
        decide(vault.home, summary, answer, changes=[inbox.with_lines(back), *notes])
        journal.advance(vault, run, RoutingPhase.UNDONE, run.facts)
    return f"{summary}."


@contextmanager
def taking(vault: Vault, source: str) -> Iterator[tuple[Inbox, list[InboxLine]]]:
    with sole_router(vault, wait=2), inbox_lock(vault):
        inbox = read_inbox(vault)
        if not (lines := [line for line in inbox.lines if line.source == source]):
            raise MusterError(f"That line is no longer in {INBOX}", hint="It was filed or edited.")
        yield inbox, lines
