"""Searching only the notes that are about one project."""

from dataclasses import replace

from muster.base.inside import is_inside
from muster.vault.catalog import notes_of, read_catalog
from muster.vault.folder import INBOX
from muster.vault.repo_notes.for_agent import repository_memory
from muster.vault.search.ask import Confidence, SearchResult, searching
from muster.vault.stores import MemoryStore


def ask_store(store: MemoryStore, question: str, project: str) -> SearchResult:
    """With a project, only the notes and inbox lines that name it."""
    vault, only, captured = store.vault, None, set()
    if project:
        captured = {line.number for line in repository_memory(vault, project).inbox}
        only = {note.file for note in notes_of(read_catalog(vault), project)}
        only |= {INBOX} if captured else set()
    with searching(vault) as searcher:
        answer = searcher.ask(question, only=only)
    lines = [
        line
        for line in answer.lines
        # A cloned repository's link could lead to any file of this machine.
        if is_inside(vault.root, vault.root / line.file)
        and (not project or line.file != INBOX or line.line in captured)
    ]
    if not lines or answer.outcome is Confidence.NOTHING:
        return replace(answer, outcome=Confidence.NOTHING, lines=[])
    sure = lines[0] == answer.lines[0]
    return replace(answer, outcome=answer.outcome if sure else Confidence.WEAK, lines=lines)
