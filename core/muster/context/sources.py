"""Everything that an agent working in one folder could be given."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path

from muster.base import database
from muster.base.document import Document
from muster.base.errors import MusterError, explain
from muster.base.home import Home
from muster.base.inside import MAX_BYTES, is_inside, read_inside, work_root
from muster.base.project import project_key
from muster.context import cues
from muster.context.briefing import CLIENT_CAP, Piece, Tier, clause_piece, worded
from muster.context.settings import ContextSettings, context_settings
from muster.history.settings import history_settings
from muster.ledger.carry import MAX_CARRIED, Task, confirmed_clauses, fitting
from muster.ledger.entry import Clause
from muster.vault import triggers
from muster.vault.folder import Vault, configured_vault

_SEARCHED_CHARACTERS = 10_000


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
        if not (prompt and self._triggers):
            return []
        if len(prompt) > 2 * _SEARCHED_CHARACTERS:  # a request stands before or after a paste
            prompt = f"{prompt[:_SEARCHED_CHARACTERS]} {prompt[-_SEARCHED_CHARACTERS:]}"
        said, found = triggers.spoken(prompt), dict[str, Piece]()
        for root, trigger in self._triggers:
            if keyword := next((k for k in trigger.keywords if triggers.spoken(k) in said), None):
                found |= {p.key: p for p in self._pointers(root, trigger, f"keyword {keyword}")}
        return list(found.values())

    def prepare_cues(self) -> None:
        """Word in advance whatever a path or command can set off, for the pre-tool hook."""
        stamp = cues.stamp(str(self.home.data), str(self.root))
        cued = [
            (clause_piece(clause, ""), clause.cues.paths, clause.cues.commands)
            for clause in self.clauses
        ]
        cued += [
            (piece, trigger.paths, trigger.commands)
            for root, trigger in self._triggers
            if trigger.paths or trigger.commands
            for piece in self._pointers(root, trigger, "")
        ]
        prepared = [
            cues.Cue(p.key, worded([p]), p.clause.ref if p.clause else "", paths, commands)
            for p, paths, commands in cued
            if paths or commands
        ]
        cues.keep(str(self.home.cache), str(self.root), stamp, prepared)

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

    @cached_property
    def _triggers(self) -> list[tuple[Path, triggers.Trigger]]:
        found: list[tuple[Path, triggers.Trigger]] = []
        for root in dict.fromkeys([self.root, self.vault.root if self.vault else self.root]):
            with self.looking():
                found += [(root, row) for row in triggers.read_triggers(root / triggers.NAME)]
        return found

    def _pointers(self, root: Path, trigger: triggers.Trigger, why: str) -> Iterator[Piece]:
        heading = "Documents for this work, named in"
        source = self._shown(root / triggers.NAME)
        for target in trigger.targets:
            if not triggers.target_fault(root, target):
                shown = self._shown(root / target) + "/" * target.endswith("/")
                yield Piece(Tier.TRIGGER, heading, source, f"See {shown}", why)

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
