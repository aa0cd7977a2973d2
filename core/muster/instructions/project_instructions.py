"""A project's instruction files against its repository. Runs nothing of it, and writes nothing."""

import os
import posixpath
import re
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from muster.base.home import Home
from muster.instructions.checkout import Checkout
from muster.instructions.dead_commands import dead_commands
from muster.instructions.dead_dependencies import dead_dependencies
from muster.instructions.dead_paths import dead_paths
from muster.instructions.instruction_file import InstructionFile, instruction_files
from muster.instructions.manifests import Manifests
from muster.instructions.stale_line import Commit, ProjectCheck, StaleLine
from muster.instructions.twins import drifted_twins
from muster.instructions.wrong_versions import wrong_versions


@dataclass(frozen=True, slots=True)
class NamingLine:
    file: str
    line: int
    text: str
    added: Commit | None
    """The commit that last wrote the line. None when it is not committed."""
    removed: Commit | None
    """The commit that took the named path or script away, if one did."""


class ProjectInstructions:
    """Keep one for several questions: it reads the files and the history once."""

    def __init__(self, home: Home, folder: Path) -> None:
        self.folder = Path(os.path.realpath(folder))
        self._checkout = Checkout(self.folder)
        inner = self.folder.relative_to(self._checkout.root).as_posix()
        self._within = "" if inner == "." else f"{inner}/"
        self._files = instruction_files(home, self._checkout, self._within)

    @cached_property
    def _manifests(self) -> Manifests:
        return Manifests(self._checkout)

    def check(self) -> ProjectCheck:
        checkout, files = self._checkout, self._files
        found: dict[tuple[str, int, str], StaleLine] = {}
        if files:
            manifests = self._manifests
            for one in (
                *dead_paths(checkout, files),
                *dead_commands(manifests, files),
                *dead_dependencies(manifests, files),
                *wrong_versions(manifests, files),
                *drifted_twins(checkout, files),
            ):
                # One person's own notes must not stop a commit.
                severity = "warning" if os.path.isabs(one.file) else one.severity
                shown = replace(one, file=self._shown(one.file), severity=severity)
                found.setdefault((shown.file, one.line, one.path or one.target.lower()), shown)
        return ProjectCheck(
            str(self.folder),
            tuple(self._shown(file.path) for file in files),
            tuple(found[key] for key in sorted(found)),
            tuple(checkout.limits),
        )

    def lines_naming(self, thing: str, most: int = 10) -> list[NamingLine]:
        """The lines that hold this path or command as whole words, stale or not."""
        thing = thing.removeprefix("./").rstrip("/").strip()
        words = r"\s+".join(map(re.escape, thing.split()))
        whole = re.compile(rf"(?<![\w-]){words}(?![\w-]|[.:]\w)")
        found = [
            (file, number)
            for file in (self._files if thing else ())
            if whole.search(file.text)
            for number in dict.fromkeys(p.line for p in file.passages if whole.search(p.text))
        ]
        removed = self._removal(thing) if found else None
        return [self._naming(file, number, removed) for file, number in found[:most]]

    def added(self, finding: StaleLine) -> Commit | None:
        """The commit that last wrote a finding's line."""
        file = posixpath.normpath(posixpath.join(self._within, finding.file))
        return self._checkout.added(file, finding.text)

    def _naming(self, file: InstructionFile, number: int, removed: Commit | None) -> NamingLine:
        text = file.lines[number - 1]
        added = self._checkout.added(file.path, text)
        return NamingLine(self._shown(file.path), number, text, added, removed)

    def _removal(self, thing: str) -> Commit | None:
        checkout = self._checkout
        if " " not in thing and not checkout.has(thing):
            olds = [thing] if thing in checkout.gone else checkout.gone.ending(thing)
            if olds and olds[0] not in checkout.present:
                return checkout.removal(olds[0])
        removed = self._manifests.removed_commands.items()
        return next((edit.commit for (_, name), edit in removed if name == thing.split()[-1]), None)

    def _shown(self, path: str) -> str:
        return path if os.path.isabs(path) else posixpath.relpath(f"/{path}", f"/{self._within}")
