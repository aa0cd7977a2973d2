"""All the notes that a fact may go to or disagree with: the inbox's own, and its project's.

A note of another store is known by its whole path, which reads and writes as any `file` does.
"""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace

from muster.vault.catalog import read_catalog
from muster.vault.folder import Vault
from muster.vault.inbox import InboxLine
from muster.vault.note import Note
from muster.vault.routing.owner import Owners, Ownership
from muster.vault.search.ask import searching
from muster.vault.stores import MemoryStore
from muster.vault.truth.disagreements import Comparer, Disagreement, surest


@dataclass(frozen=True, slots=True)
class _Opened:
    prefix: str
    owners: Owners
    comparer: Comparer


class Surroundings:
    def __init__(self, vault: Vault, others: Sequence[MemoryStore], stack: ExitStack) -> None:
        self.vault, self._stack = vault, stack
        self._others = [
            store for store in others if store.project and store.vault.root != vault.root
        ]
        self._opened: dict[str, _Opened] = {}

    @property
    def owners(self) -> Owners:
        return self._open(self.vault).owners

    def ownership(self, line: InboxLine) -> Ownership:
        found = self.owners.of(line)
        for store in self._stores(line):
            opened = self._open(store.vault)
            theirs = opened.owners.of(line).under(opened.prefix)
            # What goes into a repository may be published, so search alone sends nothing there.
            takes = theirs.owner and not found.named and (theirs.named or not store.in_code)
            first, second = (theirs, found) if takes or not found.claimants else (found, theirs)
            found = replace(
                theirs if takes else found,
                claimants=first.claimants + second.claimants,
                alike=first.alike[:2] + second.alike[:2] + first.alike[2:] + second.alike[2:],
            )
        return found

    def files(self, line: InboxLine) -> dict[str, str]:
        """Every note that could take it, with all that the note is called."""
        return {
            opened.prefix + file: " ".join([file, entry.title, *entry.aliases])
            for opened in self._reach(line)
            for file, entry in opened.owners.entries.items()
        }

    def disagreements(self, line: InboxLine, owner: str | None, named: bool) -> list[Disagreement]:
        found = []
        for opened in self._reach(line):
            file = (owner or "").removeprefix(opened.prefix)
            here = file if file in opened.owners.entries and opened.prefix + file == owner else None
            for one in opened.comparer.against(line.fact, here, named=named):
                note = Note(opened.prefix + one.note.file, one.note.document)
                found.append(replace(one, note=note))
        return surest(found)

    def _stores(self, line: InboxLine) -> list[MemoryStore]:
        fits = [store for store in self._others if store.admits(line.project)]
        # An inbox line has only its project's name, and two projects may share one.
        return fits if len({store.project for store in fits}) == 1 else []

    def _reach(self, line: InboxLine) -> list[_Opened]:
        return [self._open(self.vault), *(self._open(store.vault) for store in self._stores(line))]

    def _open(self, vault: Vault) -> _Opened:
        if vault.key not in self._opened:
            searcher = self._stack.enter_context(searching(vault))
            prefix = "" if vault is self.vault else f"{vault.root.as_posix()}/"
            owners = Owners(read_catalog(vault), searcher)
            self._opened[vault.key] = _Opened(prefix, owners, Comparer(vault, searcher))
        return self._opened[vault.key]


@contextmanager
def surroundings(vault: Vault, others: Sequence[MemoryStore] = ()) -> Iterator[Surroundings]:
    with ExitStack() as stack:
        yield Surroundings(vault, others, stack)
