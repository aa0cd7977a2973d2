"""Lines of an agent's memory that restate or contradict the vault."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cache

from muster.base.errors import MusterError
from muster.base.project import project_name
from muster.base.words import phrase
from muster.vault.cache import cached
from muster.vault.catalog import Catalog, notes_of, read_catalog
from muster.vault.folder import Vault, is_history, is_template
from muster.vault.markdown import LineRole
from muster.vault.meaning.assertion import assertions, terms_of
from muster.vault.meaning.comparing import clash, restates
from muster.vault.note import NEVER_DRIFT, Note, NoteLine, read_note
from muster.vault.stores import MemoryStore
from muster.vault.truth.disagreements import about_of, is_daily, section_of

MOST_NOTES = 40
"""Of the vault, for one store."""
LEAST_ALIKE = 0.6
"""Nobody has just said that anything changed, so two clauses must be nearly the same."""


@dataclass(frozen=True, slots=True)
class Overlap:
    file: str
    line: NoteLine
    vault_file: str
    vault_line: NoteLine
    contradicts: bool


def overlaps(catalog: Catalog, store: MemoryStore) -> list[Overlap]:
    """At most one for each line of the store. Kept until a file on either side changes."""
    theirs = read_catalog(store.vault)
    state = (catalog.listing.notes, theirs.listing.notes, store.project)
    found = _overlaps(catalog, theirs, store.project)
    return cached(store.vault, "overlaps", state, list[Overlap], lambda: list(found))


def _overlaps(catalog: Catalog, theirs: Catalog, project: str) -> Iterator[Overlap]:
    by_term = cache(lambda file: _LinesByTerm(_stated(catalog.vault, file)))
    own = _of_project(catalog, project)
    names = {
        phrase(name): entry.file
        for entry in catalog.managed
        for name in (entry.name, *entry.aliases)
        if entry.type != "hub" and phrase(name).strip()
    }
    for file in theirs.entries if own or names else ():
        for note, line, said in _stated(theirs.vault, file):
            spoken = phrase(line.text)
            files = dict.fromkeys([*own, *(one for name, one in names.items() if name in spoken)])
            near = (one for file in files for one in by_term(file).near(said))
            pairs = (_compared(note, line, ours, our_line) for ours, our_line in near)
            if found := max(filter(None, pairs), key=lambda one: one.contradicts, default=None):
                yield found


class _LinesByTerm:
    def __init__(self, lines: list[tuple[Note, NoteLine, frozenset[str]]]) -> None:
        self.lines = lines
        self.holding: dict[str, list[int]] = {}
        for place, (_, _, terms) in enumerate(lines):
            for term in terms:
                self.holding.setdefault(term, []).append(place)

    def near(self, said: frozenset[str]) -> Iterator[tuple[Note, NoteLine]]:
        """A quick look, which spares most pairs the real comparison."""
        sharing = Counter(place for term in said for place in self.holding.get(term, ()))
        for place, shared in sorted(sharing.items()):
            note, line, ours = self.lines[place]
            close = shared > 1 and 2 * shared >= min(len(ours), len(said))
            if close or line in note.section_lines(NEVER_DRIFT):
                yield note, line


def _of_project(catalog: Catalog, project: str) -> list[str]:
    if not project:
        return []
    name = phrase(project_name(project))
    called = [file for file, e in catalog.entries.items() if name in phrase(f"{file} {e.title}")]
    return list(dict.fromkeys([e.file for e in notes_of(catalog, project)] + called))[:MOST_NOTES]


def _stated(vault: Vault, file: str) -> list[tuple[Note, NoteLine, frozenset[str]]]:
    """What a note gives as true today."""
    with suppress(MusterError):
        if not (is_history(file) or is_template(file) or is_daily(note := read_note(vault, file))):
            prose = (x for x in note.body() if note.roles[x.number - 1] is LineRole.PROSE)
            return [(note, line, terms_of(line.text)) for line in prose]
    return []


def _compared(note: Note, line: NoteLine, ours: Note, our_line: NoteLine) -> Overlap | None:
    if restates(line.text, our_line.text):
        return Overlap(note.file, line, ours.file, our_line, contradicts=False)
    binding = section_of(ours, our_line) == NEVER_DRIFT
    if not (binding or _have_like_clauses(line.text, our_line.text)):
        return None
    there = clash(line.text, our_line.text, about=about_of(ours, our_line), invariant=binding)
    back = clash(our_line.text, line.text, about=about_of(note, line), invariant=binding)
    if not (there and there.sure and back and back.sure) or (line.day and our_line.day):
        return None  # two dated lines are each true of their day
    return Overlap(note.file, line, ours.file, our_line, contradicts=True)


def _have_like_clauses(one: str, other: str) -> bool:
    pairs = ((a.terms, b.terms) for a in assertions(one) for b in assertions(other))
    return any(len(a & b) >= max(2, LEAST_ALIKE * len(a | b)) for a, b in pairs)
