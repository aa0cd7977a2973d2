"""Looking for each fact in the files as they now are, without trusting the plan."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from muster.base.document import Document
from muster.base.errors import MusterError
from muster.base.text import one_line
from muster.base.words import words
from muster.vault.folder import Vault, history_file
from muster.vault.markdown import without_bullet
from muster.vault.note import Note, NoteLine, read_note
from muster.vault.routing.echo import Added, added_lines, closest, difference
from muster.vault.routing.journal import Filed, RoutingRun
from muster.vault.search.ask import search


class Proof:
    """The lines that a run's notes have gained since their before-images."""

    def __init__(self, vault: Vault, run: RoutingRun) -> None:
        self.vault = vault
        self.added: list[Added] = []
        self._standing: dict[tuple[str, str], Added] = {}
        for owner in dict.fromkeys(fact.file for fact in run.facts if fact.file):
            # A later fact may have replaced this one, and so moved it to the history file.
            for file in (history_file(owner), owner):
                with suppress(MusterError):
                    note = read_note(vault, file)
                    self._standing |= {(owner, x.text): Added(file, x) for x in note.body()}
                    if change := run.changes.get(file):
                        before = Note(file, Document.of(change.path, change.before))
                        self.added += added_lines(before, note)

    def verbatim(self, fact: Filed) -> Added | None:
        """Its first line, provided that any list or code under that arrived too."""
        below = [] if fact.replaced else map(without_bullet, fact.fact.split("\n")[1:])
        whole = all((fact.file, text) in self._standing for text in below if any(words(text)))
        return self._standing.get((fact.file, fact.written)) if whole else None

    def of(self, facts: Sequence[Filed]) -> list[Filed]:
        """The facts, each with its file and line, or with what came closest."""
        # One fact's own line is no echo of a similar fact.
        taken = {self.verbatim(fact) for fact in facts}
        spare = [added for added in self.added if added not in taken]
        return [self._proved(fact, spare, taken) for fact in facts]

    def _proved(self, filed: Filed, spare: list[Added], taken: set[Added | None]) -> Filed:
        found = self.verbatim(filed) or closest(filed.fact, spare)
        if found is None or difference(filed.fact, found.line):
            found = self._elsewhere(filed, taken) or found
        if found is None:
            return replace(filed, echoed=False, line=0)
        file, line = found.file, found.line
        if line.text != filed.written and (why := difference(filed.fact, line)):
            near = f"{file}:{line.number} ({why}): {one_line(line.text)}"
            return replace(filed, echoed=False, line=0, closest=near)
        return replace(filed, echoed=True, file=file, line=line.number)

    def _elsewhere(self, filed: Filed, taken: set[Added | None]) -> Added | None:
        """The same words in another note: the person has moved the line, or renamed its note."""
        for cited in search(self.vault, filed.fact, history=True).lines:
            found = Added(cited.file, NoteLine(cited.line, cited.text))
            if filed.written and filed.written in cited.text and found not in taken:
                return found
        return None
