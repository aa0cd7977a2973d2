"""Which note a fact belongs to, judged without a model."""

import re
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass
from math import log

from muster.base.words import STOP_WORDS, terms, words
from muster.vault.catalog import Catalog, notes_of
from muster.vault.folder import INBOX, is_history, is_template
from muster.vault.inbox import InboxLine
from muster.vault.links import links_in
from muster.vault.search.ask import Searcher

MAX_SUGGESTIONS = 5
# Fitted on facts with known owners. Change one only with benchmarks/score_routing.py at hand.
MARGIN = 1.2
LEAST_HELD, LEAST_HELD_UNDER_TITLE, LEAST_WORDS = 0.25, 0.1, 2
NOTE_WEIGHT, NAMED_LIFT, DIARY_SHARE = 10, 1.3, 0.85
TITLE_WORD_LIFT, SUMMARY_WORD_LIFT = 0.3, 0.07
LONG_NOTE, LONG_LINE = 13_000, 1_000
"""In bytes and characters. What is longer holds some words of any fact."""
_MAX_NAME_WORDS = 12
_COMMON_NAME = 8
"""A name that more notes than this mention, and over a quarter of them, is the vault's subject."""
_EVERYDAY = frozenset(
    """archive home ideas inbox index journal log misc notes now personal plan progress projects
    readme scratch tasks today todo work""".split()
)
_DIARY = re.compile(r"(?i)(?:^|/)(?:\d{4}-(?:\d\d-\d\d|W\d\d)\.md$|[^/]*(?:session|journal|daily))")
_PEOPLE = re.compile(r"(?i)(?:^|/)(?:people|persons|contacts)/")
_FIRST_NAME = re.compile(r"([^\W\d_]{2,})(?: [^\W\d_][\w'’.-]*){1,3}")
# One that is no part of a path or an address, and the first letter of the next.
_WORD = re.compile(r"(?<![\w/@.-])(\w+)(?![\w/@-])(?= ?(.?))")
# "Mark the invoice as paid".
_ORDER = re.compile(r"(\w+) (?:the|an?|all|any|each|every|this|that|these|those|it|them|my|our)\b")


@dataclass(frozen=True, slots=True)
class Ownership:
    owner: str | None
    """The one clear owner, if there is one."""
    claimants: tuple[str, ...]
    """The notes that have a real claim, likeliest first."""
    alike: tuple[str, ...]
    """Those that speak of the same things, however little."""
    named: bool = False
    """The line says who its owner is, or its project does. Otherwise search chose."""

    @property
    def suggestions(self) -> list[str]:
        return list(dict.fromkeys([*self.claimants, *self.alike]))[:MAX_SUGGESTIONS]

    def under(self, folder: str) -> "Ownership":
        claimants, alike = (tuple(folder + f for f in x) for x in (self.claimants, self.alike))
        return Ownership(self.owner and folder + self.owner, claimants, alike, self.named)


class Owners:
    """The notes that can own a fact, by what a fact may call them and by what they say."""

    def __init__(self, catalog: Catalog, searcher: Searcher) -> None:
        self.catalog, self._searcher = catalog, searcher
        self.entries = {
            file: entry
            for file, entry in catalog.entries.items()
            if not (is_history(file) or is_template(file) or entry.name == "MEMORY")
        }
        self._by_name: dict[tuple[str, ...], set[str]] = defaultdict(set)
        for file, entry in self.entries.items():
            for name in (entry.name, entry.title, *entry.aliases):
                spelt = tuple(words(name))
                if any(word not in STOP_WORDS and not word.isdigit() for word in spelt):
                    self._by_name[spelt].add(file)
        self._first_names = {
            file: found[1]
            for file, entry in self.entries.items()
            if entry.type == "person" or (not entry.type and _PEOPLE.search(file))
            if (found := _FIRST_NAME.fullmatch(entry.title)) and found[1].lower() not in STOP_WORDS
        }

    def of(self, line: InboxLine) -> Ownership:
        targets = (self.catalog.resolve(link, INBOX) for link in links_in(line.fact))
        linked = list(dict.fromkeys(file for file in targets if file and file in self.entries))
        label, colon, _ = line.fact.partition(":")
        labelled = self._called(label) if colon else []
        named = self._named_in(line.fact)
        of_project = notes_of(self.catalog, line.project) if line.project else []
        # Tasks often share their project's repository.
        here = [e.file for e in of_project if e.type == "project"] or [e.file for e in of_project]
        scores, solid = self._scores(line.fact, named)
        alike = tuple(scores)

        managed = [file for file in named if self.entries[file].type]
        if rivals := linked or labelled or list(dict.fromkeys([*here, *managed])):
            claimants = tuple(dict.fromkeys([*linked, *labelled, *here, *named]))
            if len(rivals) > 1:
                # The project breaks a tie, but does not overrule a fact that names another note.
                rivals = [file for file in linked or labelled or named if file in here]
            return Ownership(rivals[0] if len(rivals) == 1 else None, claimants, alike, named=True)

        if not named and (people := self._by_first_name(line.fact)):
            return Ownership(people[0] if len(people) == 1 else None, people, alike, named=True)

        close = tuple(file for file in alike if scores[file] * MARGIN > scores[alike[0]])
        if not close or solid.isdisjoint(close):
            return Ownership(None, (), alike)
        # What is said in one project is not, by its words alone, about another.
        foreign = line.project and self.entries[close[0]].repo
        return Ownership(close[0] if len(close) == 1 and not foreign else None, close, alike)

    def _scores(self, fact: str, named: list[str]) -> tuple[dict[str, float], set[str]]:
        """Each note's score, best first, and the notes that hold enough of the fact to own it."""
        scores: dict[str, float] = {}
        solid, said = set(named), {term for term in terms(fact) if not term.isdigit()}
        for line in self._searcher.nearest(fact):
            if (entry := self.entries.get(line.file)) is None:
                continue
            title = terms(f"{entry.name} {entry.title} {entry.memory_name}")
            everyday = entry.name.lower() in _EVERYDAY
            in_title = 0 if everyday else len(said & title)
            if line.file not in scores:
                lift = 1 + TITLE_WORD_LIFT * min(in_title, 3)
                lift += SUMMARY_WORD_LIFT * min(len(said & terms(entry.summary)), 3)
                lift *= (NAMED_LIFT if line.file in named else 1) * self._share(line.file)
                scores[line.file] = lift * (line.score + NOTE_WEIGHT * line.note_score)
            held = line.coverage.by_rarity >= (LEAST_HELD_UNDER_TITLE if in_title else LEAST_HELD)
            enough_words = line.coverage.words >= LEAST_WORDS + everyday
            if held and enough_words and len(line.text) < LONG_LINE:
                solid.add(line.file)
        return dict(sorted(scores.items(), key=lambda pair: -pair[1])), solid

    def _share(self, file: str) -> float:
        """Less for a diary, and for a note so long that it speaks of everything."""
        size = LONG_NOTE
        with suppress(OSError):
            size = max(size, (self.catalog.vault.root / file).stat().st_size)
        return (log(LONG_NOTE) / log(size)) ** 2 * (DIARY_SHARE if _DIARY.search(file) else 1)

    def _called(self, name: str) -> list[str]:
        """The notes with just this file name, title, alias or first name. Managed ones win."""
        files = sorted(self._by_name.get(tuple(words(name)), ()))
        files = files or [file for file, first in self._first_names.items() if first == name]
        return [file for file in files if self.entries[file].type] or files

    def _by_first_name(self, fact: str) -> tuple[str, ...]:
        """The people whom it calls by that alone: with another surname, it is someone else."""
        alone = {found[1] for found in _WORD.finditer(fact) if not found[2].isupper()}
        if order := _ORDER.match(fact):
            alone.discard(order[1])
        return tuple(file for file, first in self._first_names.items() if first in alone)

    def _named_in(self, fact: str) -> list[str]:
        # A word inside an address or a path names no note.
        said = words(" ".join(w for w in fact.split() if not re.search(r"://|\w@\w|^[~.]?/", w)))
        files: list[str] = []
        covered = 0
        for start in range(len(said)):
            for end in range(min(start + _MAX_NAME_WORDS, len(said)), max(start, covered), -1):
                if found := self._by_name.get(name := tuple(said[start:end])):
                    files += (file for file in sorted(found) if self._means(name, file, fact))
                    covered = end
                    break
        return list(dict.fromkeys(files))

    def _means(self, name: tuple[str, ...], file: str, fact: str) -> bool:
        """ "I work from home" is about neither Work nor Home."""
        entry = self.entries[file]
        as_spelt = any(one in fact for one in (entry.name, entry.title, *entry.aliases))
        if entry.type:
            return as_spelt or not (entry.type == "hub" or " ".join(name) in _EVERYDAY)
        if len(name) == 1 and (name[0] in _EVERYDAY or name[0] in fact or not as_spelt):
            return False
        mentions = self._searcher.holders(" ".join(name))
        return mentions <= max(_COMMON_NAME, len(self.entries) / 4)
