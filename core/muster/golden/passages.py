"""What each tier is allowed to read for a question."""

from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property
from math import fsum, log

from muster.base.errors import MusterError
from muster.base.words import terms
from muster.golden.questions import GoldenQuestion, Tier
from muster.vault.catalog import Catalog, read_catalog
from muster.vault.folder import INBOX, Vault, history_file, is_history
from muster.vault.indexing import Row, rows_now, rows_on_disk
from muster.vault.note import Note, read_note
from muster.vault.search.ask import Cited, Searcher

BEST_ROWS = 3
DEEP_NOTES = 12


@dataclass(frozen=True, slots=True)
class Passage:
    lines: list[Cited]

    @property
    def text(self) -> str:
        return "\n".join(line.text for line in self.lines)

    @property
    def files(self) -> list[str]:
        return list(dict.fromkeys(line.file for line in self.lines))


class IndexRows:
    """The rows of the generated indexes."""

    def __init__(self, rows: list[Row]) -> None:
        self.rows = rows
        self._terms = [terms(row.text) for row in rows]

    def best(self, question: GoldenQuestion, *, everything: bool = False) -> Passage:
        """Rows by the rare words that they share with the question. A note has one place."""
        wanted = terms(question.question)
        shared = [(row, wanted & held) for row, held in zip(self.rows, self._terms, strict=True)]
        spread = Counter(term for _, held in shared for term in held)
        rarity = {term: log(1 + len(shared) / holders) for term, holders in spread.items()}
        shared.sort(key=lambda pair: -fsum(rarity[term] for term in pair[1]))
        best: dict[str, Cited] = {}
        for row, held in shared:
            if held or everything:
                best.setdefault(row.owner or row.text, Cited(row.file, row.line, row.text))
        return Passage(list(best.values())[: None if everything else BEST_ROWS])


@dataclass
class VaultReading:
    """A vault, as one run of the eval reads it."""

    vault: Vault
    searcher: Searcher
    unread: set[str] = field(default_factory=set)
    """Notes that could not be read."""
    _notes: dict[str, Note] = field(default_factory=dict)

    @cached_property
    def catalog(self) -> Catalog:
        return read_catalog(self.vault)

    @cached_property
    def written_index(self) -> IndexRows:
        return IndexRows(rows_on_disk(self.vault))

    @cached_property
    def fresh_index(self) -> IndexRows:
        return IndexRows(rows_now(self.vault))

    def note(self, file: str) -> Note | None:
        if file not in self._notes and file not in self.unread:
            try:
                self._notes[file] = read_note(self.vault, file, missing_ok=file == INBOX)
            except MusterError:
                self.unread.add(file)
        return self._notes.get(file)

    def passage(self, question: GoldenQuestion, *, whole_index: bool = False) -> Passage:
        if question.tier is Tier.INDEX:
            # An agent reads the index as it is on disk, however far behind that is.
            index = self.written_index if self.written_index.rows else self.fresh_index
            return index.best(question, everything=whole_index)
        past = question.tier is Tier.DEEP and question.about_the_past
        found = self.searcher.ask(question.question, history=past)
        if question.tier is Tier.DEEP:
            files = self._around(found.notes, past)
        else:  # the inbox is no note: the search shows its lines, and points to the next file
            files = found.notes[: 2 if found.notes[:1] == [INBOX] else 1]
        return Passage([line for file in files for line in self._lines(file, found.lines)])

    def _around(self, found: list[str], past: bool) -> list[str]:
        """The notes that were found, those that they link to and, for the past, their history."""
        files = list(found)
        for entry in filter(None, map(self.catalog.entries.get, found)):
            targets = (self.catalog.resolve(link, entry.file) for link in entry.links)
            files += [target for target in targets if target and target in self.catalog.entries]
        files = [file for file in dict.fromkeys(files) if past or not is_history(file)][:DEEP_NOTES]
        histories = [file for file in map(history_file, files) if file in self.catalog.entries]
        return list(dict.fromkeys(files + histories)) if past else files

    def _lines(self, file: str, cited: list[Cited]) -> list[Cited]:
        if file == INBOX:  # its lines have nothing to do with each other
            return [line for line in cited if line.file == INBOX]
        note = self.note(file)
        lines = enumerate(note.lines if note else [], start=1)
        return [Cited(file, number, text) for number, text in lines if text.strip()]
