"""The lines of a vault that a new fact disagrees with."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from muster.base.errors import MusterError
from muster.model.client import Model
from muster.vault.dates import undated
from muster.vault.folder import Vault, is_template
from muster.vault.meaning.assertion import MAX_CHARACTERS, terms_of
from muster.vault.meaning.comparing import Clash, clash
from muster.vault.note import DECISIONS, NEVER_DRIFT, NOW, Note, NoteLine, read_note
from muster.vault.search.ask import Searcher

NEAREST_LINES = 25
MOST = 5
_OWNER_LINES = 2_000
_DAILY = re.compile(r"(?i)(?:^|/)(?:\d{4}-(?:\d\d-\d\d|W\d\d)\.md$|(?:journal|daily|session)s?/)")


@dataclass(frozen=True, slots=True)
class Disagreement:
    note: Note
    line: NoteLine
    clash: Clash

    @property
    def place(self) -> str:
        return f"{self.note.file}:{self.line.number}"

    @property
    def section(self) -> str:
        """Now, Never drift, Decisions or Log; empty anywhere else."""
        return section_of(self.note, self.line)


def section_of(note: Note, line: NoteLine) -> str:
    spans = note.sections.items()
    return next((name for name, s in spans if s.heading.line < line.number <= s.end), "")


def surest(found: list[Disagreement]) -> list[Disagreement]:
    return sorted(found, key=lambda one: (one.clash.sure, one.clash.fit), reverse=True)[:MOST]


class Comparer:
    """For many facts: each note is read once."""

    def __init__(self, vault: Vault, searcher: Searcher) -> None:
        self._vault, self._searcher = vault, searcher
        self._notes: dict[str, Note] = {}

    def against(
        self, fact: str, owner: str | None = None, *, named: bool = False
    ) -> list[Disagreement]:
        """Sure ones first. A fact that `named` its owner is not about another note's subject."""
        fact = fact.partition("\n")[0]
        own = self._note(owner) if owner else None
        called = terms_of(" ; ".join([own.name, own.title, *own.aliases])) if own else frozenset()
        found = []
        for note, line in self._near(fact, own):
            if len(line.text) > MAX_CHARACTERS:
                continue  # a paste, which no fact replaces
            about = about_of(note, line)
            if named and note is not own and called.isdisjoint(terms_of(f"{about} ; {line.text}")):
                continue
            section = section_of(note, line)
            binding = section in (NEVER_DRIFT, DECISIONS) and (own is None or note is own)
            if one := clash(fact, line.text, about=about, invariant=binding):
                sure = one.sure and not is_daily(note)
                fit = one.fit + 0.2 * (note is own) + 0.2 * (section == NOW)
                found.append(Disagreement(note, line, one._replace(sure=sure, fit=fit)))
        return surest(found)

    def _near(self, fact: str, own: Note | None) -> Iterator[tuple[Note, NoteLine]]:
        if own:
            wanted, lines = terms_of(fact), own.body()[-_OWNER_LINES:]
            yield from ((own, line) for line in lines if wanted & terms_of(line.text))
        for near in self._searcher.nearest(fact)[:NEAREST_LINES]:
            note = None if is_template(near.file) else self._note(near.file)
            if note is None or (note is own and near.line > len(note.block)):
                continue  # the owner's body was given above
            if all(heading.line != near.line for heading in note.headings):
                yield note, NoteLine(near.line, near.text)

    def _note(self, file: str) -> Note | None:
        if file not in self._notes:
            with suppress(MusterError):  # lint reports a note that cannot be read
                self._notes[file] = read_note(self._vault, file)
        return self._notes.get(file)


def is_daily(note: Note) -> bool:
    """A diary says what was so that day."""
    return _DAILY.search(note.file) is not None


def about_of(note: Note, line: NoteLine) -> str:
    above = [heading.text for heading in note.headings if heading.line < line.number]
    return " ; ".join([note.name, note.title, *note.aliases, *above[-1:]])


@dataclass(frozen=True, slots=True)
class PairsJudged:
    """All that the model has a say in."""

    disagrees: list[int]


def judged(model: Model, fact: str, hard: list[Disagreement]) -> list[Disagreement]:
    """Those of the hard pairs that the model holds to be real."""

    def check(reply: PairsJudged) -> None:
        if any(not 1 <= number <= len(hard) for number in reply.disagrees):
            raise ValueError("it names a line that it was not shown")

    lines = "\n".join(
        f"{number}. [{about_of(one.note, one.line)}] {undated(one.line.text)[:1_000]}"
        for number, one in enumerate(hard, start=1)
    )
    prompt = Path(__file__).with_name("judge-pairs.md")
    reply = model.ask(prompt, PairsJudged, check, fact=fact, lines=lines)
    return [one for number, one in enumerate(hard, start=1) if number in reply.disagrees]
