"""One run of routing: plan, journal, write, lint, empty the inbox, prove.

A line leaves the inbox only once it has been read back from its note, and every step after the
journal can be taken twice. That is why a kill at any point loses nothing and repeats nothing.
"""

import glob
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress

from muster.base.change import FileMovedOn
from muster.base.errors import MusterError
from muster.base.locks import locked
from muster.model.client import Model
from muster.vault.folder import INBOX, Vault
from muster.vault.inbox import inbox_lock, read_inbox
from muster.vault.routing import journal
from muster.vault.routing.journal import Filed, RoutingPhase, RoutingRun, Waiting
from muster.vault.routing.plan import plan
from muster.vault.routing.proof import Proof
from muster.vault.routing.rollback import errors_before, without_rejects
from muster.vault.routing.routed import Routing
from muster.vault.stores import MemoryStore


@contextmanager
def sole_router(vault: Vault, *, wait: float = 60) -> Iterator[Routing]:
    """Keep other routing out, and finish a run that was killed. Captures are not held up."""
    with locked(vault.home, "routing", wait=wait):
        routing = Routing()
        if killed := journal.last_run(vault, RoutingPhase.WRITING):
            _clear_half_written(vault, killed)
            _settle(vault, killed, routing)
        yield routing


def route(
    vault: Vault,
    model: Model | None = None,
    *,
    dry_run: bool = False,
    others: Sequence[MemoryStore] = (),
) -> Routing:
    """`others` are the stores whose own projects' facts may go to them."""
    if dry_run:
        made = plan(vault, read_inbox(vault).lines, journal.waits(vault), model, others)
        return Routing(filed=made.facts, waiting=made.waiting, failures=made.failures)
    with sole_router(vault) as routing:
        _look_again(vault, routing)
        if lines := read_inbox(vault).lines:
            made = plan(vault, lines, journal.waits(vault), model, others)
            routing.failures += made.failures
            journal.keep_waiting(vault, made.waiting, only=True)
            errors = errors_before(vault, list(made.changes))
            # Waiting lines are journalled too: one that vanishes meanwhile has no echo either.
            facts = made.facts + [Filed(waiting.source) for waiting in made.waiting]
            run = journal.begin(vault, made.changes, facts, errors)
            _write(vault, run, routing)
            _settle(vault, run, routing)
        waits = journal.waits(vault)
        routing.waiting = [waits[x.source] for x in read_inbox(vault).lines if x.source in waits]
    routing.failures = list(dict.fromkeys(routing.failures))
    routing.touched = list(dict.fromkeys(routing.touched))
    return routing


def _write(vault: Vault, run: RoutingRun, routing: Routing) -> None:
    for owner, files in run.by_owner.items():
        try:
            for file in files:
                run.changes[file].apply()
        except MusterError as error:
            routing.failures.append(error.message)
            stay = [Waiting(fact.source, error.message) for fact in run.facts if fact.file == owner]
            journal.keep_waiting(vault, stay)


def _clear_half_written(vault: Vault, run: RoutingRun) -> None:
    """The hidden copy that an atomic write had not yet renamed."""
    for file in (*run.changes, INBOX):
        path = (vault.root / file).resolve()
        for copy in path.parent.glob(f".{glob.escape(path.name[:100])}.*.muster"):
            copy.unlink(missing_ok=True)


def _settle(vault: Vault, run: RoutingRun, routing: Routing) -> None:
    run = without_rejects(vault, run, routing)
    proof = Proof(vault, run)
    _remove_from_inbox(vault, {fact.source for fact in run.facts if proof.verbatim(fact)})
    left = Proof(vault, run).of(_departed(vault, run))
    journal.advance(vault, run, RoutingPhase.PROVED, left)
    routing.filed += [fact for fact in left if fact.echoed]
    routing.no_echo += [fact for fact in left if not fact.echoed]
    routing.touched += [*run.changes, *([INBOX] if left else [])]


def _remove_from_inbox(vault: Vault, sources: set[str]) -> None:
    with inbox_lock(vault):
        for _ in range(20):
            inbox = read_inbox(vault)
            if not (gone := [line for line in inbox.lines if line.source in sources]):
                return
            change = inbox.without(gone)
            with suppress(FileMovedOn), _late_lines_kept(vault, len(change.before or b"")):
                change.apply()
                return
    raise FileMovedOn(vault.root / INBOX)


@contextmanager
def _late_lines_kept(vault: Vault, size: int) -> Iterator[None]:
    """`echo fact >> _inbox.md` knows no lock, and may land in the file that is being replaced."""
    if sys.platform == "win32":  # where a file that is open cannot be replaced
        yield
        return
    with (vault.root / INBOX).open("rb") as old:
        yield
        old.seek(size)
        if late := old.read():
            with (vault.root / INBOX).open("ab") as new:
                new.write(late)


def _look_again(vault: Vault, routing: Routing) -> None:
    """Repeat the last run's proof: an editor or a sync may have saved an old copy over a note."""
    if routing.filed or routing.no_echo:
        return  # that run has only just been finished
    while run := journal.last_run(vault, RoutingPhase.PROVED):
        departed = _departed(vault, run)
        again = Proof(vault, run).of([fact for fact in departed if fact.echoed])
        journal.advance(
            vault, run, RoutingPhase.CLOSED, [f for f in departed if not f.echoed] + again
        )
        routing.no_echo += [fact for fact in again if not fact.echoed]


def _departed(vault: Vault, run: RoutingRun) -> list[Filed]:
    staying = {line.source for line in read_inbox(vault).lines}
    return [fact for fact in run.facts if fact.source not in staying]
