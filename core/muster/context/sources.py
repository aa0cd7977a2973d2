"""Everything that an agent working in one folder could be given."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from muster.base import database
from muster.base.document import Document
from muster.base.errors import MusterError, explain
from muster.base.home import Home
from muster.base.inside import MAX_BYTES, is_inside, read_inside, work_root
from muster.base.project import project_key
from muster.base.trigger_places import TRIGGER_PLACES
from muster.base.words import phrase
from muster.context import reminders
from muster.context.already_sent import CLIENT_CAP
from muster.context.briefing import ContextTier, Piece, clause_piece, worded
from muster.context.settings import ContextSettings, context_settings
from muster.history.settings import history_settings
from muster.ledger.carrying import MAX_CARRIED, Task, confirmed_clauses, fitting
from muster.ledger.entry import Clause

if TYPE_CHECKING:
    from muster.context.pointers import Pointer
    from muster.vault.folder import Vault

_SEARCHED_CHARACTERS = 10_000


class Sources:
    """A source that cannot be read lands in `problems`, and costs the agent no other."""

    def __init__(self, home: Home, folder: Path) -> None:
        self.home, self.folder, self.root = home, folder.absolute(), work_root(folder)
        self.problems: list[str] = []
        self.passed_over: list[str] = []
        """What is there but does not load, and why."""
        # Noted before anything is read, so that a change made meanwhile is not taken for seen.
        # This very file changes with an upgrade.
        decisions, remotes = home.decisions_db, self.root / ".git" / "config"
        read = (decisions, f"{decisions}-wal", home.settings_file, remotes, __file__)
        self._made_from = reminders.versions(map(str, read))

    @contextmanager
    def looking(self) -> Iterator[None]:
        try:
            yield
        except (MusterError, OSError) as error:
            known = error if isinstance(error, MusterError) else explain(error)
            if (problem := f"{known.message}. {known.hint}".strip()) not in self.problems:
                self.problems.append(problem)

    @cached_property
    def settings(self) -> ContextSettings:
        with self.looking():
            return context_settings(self.home)
        return ContextSettings()

    @property
    def budget(self) -> int:
        return min(self.settings.budget, CLIENT_CAP)

    @cached_property
    def project(self) -> str:
        with self.looking():
            return project_key(self.folder, history_settings(self.home).aliases)
        return project_key(self.folder)

    @cached_property
    def vault(self) -> "Vault | None":
        from muster.vault.folder import configured_vault

        with self.looking():
            return configured_vault(self.home)
        return None

    @cached_property
    def clauses(self) -> list[Clause]:
        with self.looking(), _impatient():
            return confirmed_clauses(self.home, self.project)
        return []

    def at_start(self, given: Document | None = None, again: Sequence[str] = ()) -> list[Piece]:
        """The three tiers. `given` is the task at hand; `again` are keys of clauses to repeat."""
        task, description = self._task(given)
        fits = self.fitting(description)
        earlier = {p.key: p for p in (clause_piece(c, "carried before") for c in self.clauses)}
        fits += [earlier[key] for key in again if key in earlier]
        clauses = list({piece.key: piece for piece in fits}.values())[:MAX_CARRIED]
        return clauses + task + self.triggered(description) + self._lasting()

    def fitting(self, prompt: str, previous: str = "", known: Sequence[str] = ()) -> list[Piece]:
        """A standing clause that is `known` already leaves its place among the five to another."""
        clauses = [
            clause
            for clause in self.clauses
            if not (clause.cues.always and clause_piece(clause, "").key in known)
        ]
        return [clause_piece(f.clause, f.why) for f in fitting(clauses, Task(prompt, previous))]

    def triggered(self, prompt: str) -> list[Piece]:
        if len(prompt) > 2 * _SEARCHED_CHARACTERS:  # a request stands before or after a paste
            prompt = f"{prompt[:_SEARCHED_CHARACTERS]} {prompt[-_SEARCHED_CHARACTERS:]}"
        said = phrase(prompt)
        if not prompt or (self._prepared and not any(k in said for k in self._prepared.keywords)):
            return []
        from muster.context.pointers import by_keyword

        return by_keyword(self._pointers, said, self._shown)

    def recalled(self, prompt: str) -> list[Piece]:
        if not self.settings.recall:
            return []
        from muster.context.recall import recalled
        from muster.vault.stores import stores_for

        with self.looking():
            return recalled([one.vault for one in stores_for(self.home, self.folder)], prompt)
        return []

    def prepare_reminders(self) -> None:
        """Word in advance whatever a path or command can set off, for the pre-tool hook."""
        if self._prepared:
            return
        found = [
            _reminder(clause)
            for clause in self.clauses
            if clause.cues.paths or clause.cues.commands
        ]
        found += filter(None, (pointer.reminder(self._shown) for pointer in self._pointers))
        keywords = sorted({phrase(k) for one in self._pointers for k in one.trigger.keywords})
        recall, clauses = self.settings.recall, len(self.clauses)
        ready = reminders.Reminders(found, keywords, clauses, not self.problems, recall)
        reminders.keep(str(self.home.cache), str(self.root), self._made_from, ready)

    @cached_property
    def _prepared(self) -> reminders.Reminders | None:
        kept = reminders.prepared(str(self.home.cache), str(self.root))
        return kept if kept and kept.whole else None

    def _task(self, given: Document | None) -> tuple[list[Piece], str]:
        from muster.context.task_memory import DESCRIPTION, MEMORY, read_task, task_pieces

        pieces: list[Piece] = []
        with self.looking():
            task = read_task(self.root)
            if task.fields and (closed := task.closed(self.settings.task_days)):
                self.passed_over.append(f"{MEMORY}: {closed}")
            elif task.fields:
                pieces = task_pieces(task)
                given = given or read_inside(self.root, self.root / DESCRIPTION)
        text = given.text.strip() if given else ""
        if given and text:
            heading, source = "The task at hand", self._shown(given.path)
            pieces.insert(0, Piece(ContextTier.TASK, heading, source, text, "the task's text"))
        return pieces, text

    def _lasting(self) -> list[Piece]:
        from muster.context import repo_memory

        pieces, files, room = [], [], MAX_BYTES // 4
        with self.looking():
            pieces += repo_memory.vault_pieces(self.vault, self.project) if self.vault else []
        with self.looking():
            files = repo_memory.memory_files(self.root)
        for number, path in enumerate(files):
            with self.looking():
                size = path.stat().st_size if is_inside(self.root, path) else 0
                source = self._shown(path)
                if size > room or number >= repo_memory.MAX_FILES:
                    pieces.append(Piece(ContextTier.LASTING, "Memory", source, "", "too large"))
                else:
                    room -= size
                    pieces += repo_memory.file_pieces(source, read_inside(self.root, path).text)
        return pieces

    @cached_property
    def _pointers(self) -> "list[Pointer]":
        roots = dict.fromkeys([self.root, self.vault.root] if self.vault else [self.root])
        files = list(dict.fromkeys(root / place for root in roots for place in TRIGGER_PLACES))
        self._made_from |= reminders.versions(map(str, files))
        found: list[Pointer] = []
        for file in filter(os.path.lexists, files):
            if not any(is_inside(root, file.parent) for root in roots):
                continue  # a linked folder, which may be any on this machine
            from muster.context.pointers import pointers_in

            with self.looking():
                found += pointers_in(file)
        return found

    def _shown(self, path: Path) -> str:
        """A path that the agent can open from the repository's root."""
        inside = path.is_relative_to(self.root)
        return path.relative_to(self.root).as_posix() if inside else self.home.short(path)


def _reminder(clause: Clause) -> reminders.Reminder:
    piece = clause_piece(clause, "")
    return reminders.Reminder(
        piece.key, worded([piece]), clause.cues.paths, clause.cues.commands, clause.ref
    )


@contextmanager
def _impatient() -> Iterator[None]:
    """An agent is waiting, so a locked database gets a second and not the usual minute."""
    usual, database.BUSY_SECONDS = database.BUSY_SECONDS, 1
    try:
        yield
    finally:
        database.BUSY_SECONDS = usual
