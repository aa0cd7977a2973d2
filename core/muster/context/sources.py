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
from muster.context import cues
from muster.context.briefing import Piece, Tier, clause_piece, worded
from muster.context.given import CLIENT_CAP
from muster.context.settings import ContextSettings, context_settings
from muster.history.settings import history_settings
from muster.ledger.carry import MAX_CARRIED, Task, confirmed_clauses, fitting
from muster.ledger.entry import Clause
from muster.vault.folder import TRIGGERS, Vault, configured_vault

if TYPE_CHECKING:
    from muster.context.pointers import Pointer


class Sources:
    """A source that cannot be read lands in `problems`, and costs the agent no other."""

    def __init__(self, home: Home, folder: Path) -> None:
        self.home, self.folder, self.root = home, folder.absolute(), work_root(folder)
        self.problems: list[str] = []
        self.passed_over: list[str] = []
        """What is there but does not load, and why."""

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
    def vault(self) -> Vault | None:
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
        if not (prompt and self._pointers):
            return []
        from muster.context.pointers import by_keyword

        return by_keyword(self._pointers, prompt, self._shown)

    def prepare_cues(self) -> None:
        """Word in advance whatever a path or command can set off, for the pre-tool hook."""
        cache, root = str(self.home.cache), str(self.root)
        if (kept := cues.prepared(cache, root)) and kept.whole:
            return
        made_from = cues.versions(map(str, self._cue_files))
        found = [
            cues.Cue(piece.key, worded([piece]), one.cues.paths, one.cues.commands, one.ref)
            for one in self.clauses
            if one.cues.paths or one.cues.commands
            for piece in [clause_piece(one, "")]
        ]
        found += filter(None, (pointer.cue(self._shown) for pointer in self._pointers))
        whole = not self.problems
        idle = whole and not (self.clauses or self._pointers)
        cues.keep(cache, root, made_from, cues.Prepared(found, whole=whole, idle=idle))

    @property
    def _cue_files(self) -> list[Path]:
        decisions = self.home.decisions_db
        return [
            *(decisions, Path(f"{decisions}-wal"), self.home.settings_file),
            self.root / ".git" / "config",  # its remote names the project
            *self._trigger_files,
        ]

    def _task(self, given: Document | None) -> tuple[list[Piece], str]:
        from muster.context.task import DESCRIPTION, MEMORY, read_task, task_pieces

        pieces: list[Piece] = []
        with self.looking():
            task = read_task(self.root)
            if task.fields and (closed := task.closed(self.settings.task_days)):
                self.passed_over.append(f"{MEMORY}: {closed}")
            elif task.fields:
                pieces = task_pieces(task)
                given = given or read_inside(self.root, self.root / DESCRIPTION)
        if text := given.text.strip() if given else "":
            source = self._shown(given.path) if given else ""
            pieces.insert(0, Piece(Tier.TASK, "The task at hand", source, text, "the task's text"))
        return pieces, text

    def _lasting(self) -> list[Piece]:
        from muster.context import lasting

        pieces, files, room = [], [], MAX_BYTES // 4
        with self.looking():
            pieces += lasting.vault_pieces(self.vault, self.project) if self.vault else []
        with self.looking():
            files = lasting.memory_files(self.root)
        for number, path in enumerate(files):
            with self.looking():
                size = path.stat().st_size if is_inside(self.root, path) else 0
                if size > room or number >= lasting.MAX_FILES:
                    pieces.append(Piece(Tier.LASTING, "Memory", self._shown(path), "", "too large"))
                else:
                    room -= size
                    text = read_inside(self.root, path).text
                    pieces += lasting.file_pieces(self._shown(path), text)
        return pieces

    @property
    def _trigger_files(self) -> list[Path]:
        roots = [self.root, self.vault.root] if self.vault else [self.root]
        return [root / TRIGGERS for root in dict.fromkeys(roots)]

    @cached_property
    def _pointers(self) -> "list[Pointer]":
        found: list[Pointer] = []
        for file in filter(os.path.lexists, self._trigger_files):
            from muster.context.pointers import pointers_in

            with self.looking():
                found += pointers_in(file)
        return found

    def _shown(self, path: Path) -> str:
        """A path that the agent can open from the repository's root."""
        inside = path.is_relative_to(self.root)
        return path.relative_to(self.root).as_posix() if inside else self.home.short(path)


@contextmanager
def _impatient() -> Iterator[None]:
    """An agent is waiting, so a locked database gets a second and not the usual minute."""
    usual, database.BUSY_SECONDS = database.BUSY_SECONDS, 1
    try:
        yield
    finally:
        database.BUSY_SECONDS = usual
