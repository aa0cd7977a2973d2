"""Which note a fact belongs to, judged without a model."""

import re
from collections import defaultdict
from dataclasses import dataclass

from muster.base.words import STOP_WORDS, words
from muster.vault.catalog import Catalog, notes_of
from muster.vault.folder import INBOX, is_history
from muster.vault.inbox import InboxLine
from muster.vault.links import links_in
from muster.vault.search.ask import Searcher

MAX_SUGGESTIONS = 5
_MAX_NAME_WORDS = 12


@dataclass(frozen=True, slots=True)
class Ownership:
    owner: str | None
    """The one clear owner, if there is one."""
    claimants: tuple[str, ...]
    """Every note that the line links to, names or was captured in, likeliest first."""


class Owners:
    """The notes that can own a fact, by what a fact may call them."""

    def __init__(self, catalog: Catalog) -> None:
        self.catalog = catalog
        self.entries = {
            file: entry
            for file, entry in catalog.entries.items()
            if not is_history(file) and entry.name != "MEMORY"
        }
        self._by_name: dict[tuple[str, ...], set[str]] = defaultdict(set)
        for file, entry in self.entries.items():
            for name in (entry.name, entry.title, *entry.aliases):
                spelt = tuple(words(name))
                if any(word not in STOP_WORDS and not word.isdigit() for word in spelt):
                    self._by_name[spelt].add(file)

    def of(self, line: InboxLine) -> Ownership:
        targets = (self.catalog.resolve(link, INBOX) for link in links_in(line.fact))
        linked = list(dict.fromkeys(file for file in targets if file and file in self.entries))
        label, colon, _ = line.fact.partition(":")
        labelled = self._managed_first(self._called(label)) if colon else []
        named = self._named_in(line.fact)
        of_project = notes_of(self.catalog, line.project) if line.project else []
        # Tasks often share their project's repository.
        here = [e.file for e in of_project if e.type == "project"] or [e.file for e in of_project]
        claimants = tuple(dict.fromkeys([*linked, *labelled, *here, *named]))

        rivals = linked or labelled or self._managed_first([*here, *named])
        if len(rivals) > 1:
            # The project breaks a tie, but does not overrule a fact that names only another note.
            rivals = [file for file in linked or labelled or named if file in here]
        return Ownership(rivals[0] if len(rivals) == 1 else None, claimants)

    def suggestions(self, line: InboxLine, searcher: Searcher) -> list[str]:
        """The claimants, then the notes that speak of the same things."""
        alike = searcher.ask(line.fact, inbox=False).notes
        files = dict.fromkeys([*self.of(line).claimants, *alike])
        return [file for file in files if file in self.entries][:MAX_SUGGESTIONS]

    def _called(self, name: str) -> list[str]:
        """The notes with exactly this file name, title or alias."""
        return sorted(self._by_name.get(tuple(words(name)), ()))

    def _named_in(self, fact: str) -> list[str]:
        # A word inside an address or a path names no note.
        said = words(" ".join(w for w in fact.split() if not re.search(r"://|\w@\w|^[~.]?/", w)))
        files: list[str] = []
        covered = 0
        for start in range(len(said)):
            for end in range(min(start + _MAX_NAME_WORDS, len(said)), max(start, covered), -1):
                if found := self._by_name.get(tuple(said[start:end])):
                    files += sorted(found)
                    covered = end
                    break
        return [file for file in dict.fromkeys(files) if not self._in_passing(file, fact)]

    def _in_passing(self, file: str, fact: str) -> bool:
        """A hub has an everyday name, and "the work is done" is not about Work."""
        entry = self.entries[file]
        names = (entry.name, entry.title, *entry.aliases)
        return entry.type == "hub" and not any(name in fact for name in names)

    def _managed_first(self, files: list[str]) -> list[str]:
        distinct = list(dict.fromkeys(files))
        return [file for file in distinct if self.entries[file].type] or distinct
