"""The latest check of each active project, kept so that the review opens without asking git."""

import os
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from datetime import timedelta
from pathlib import Path

import msgspec

from muster.base import clock
from muster.base.change import read_bytes, write_atomically
from muster.base.document import Document
from muster.base.errors import MusterError
from muster.base.git import repository_root
from muster.base.home import Home, private_folder
from muster.base.project import project_key
from muster.history.settings import history_settings
from muster.history.store import history_db, sessions
from muster.instructions.stale_line import ProjectCheck, StaleLine

ACTIVE = timedelta(days=30)
MOST_PROJECTS = 30


def active_projects(home: Home) -> dict[str, Path]:
    """Each project's latest checkout that still exists, if it had a session lately.

    That is counted from the newest session, so a month away does not empty the list.
    """
    if not home.history_db.exists():
        return {}
    with history_db(home) as db:
        recent = [one for one in sessions(db) if one.ended <= clock.horizon()]
    newest = recent[0].ended if recent else clock.now()
    places = [(s.project, s.folder) for s in recent if s.folder and newest - s.ended <= ACTIVE]
    # Logs from another machine name folders that are not here, but a checkout of theirs may be.
    active, aliases = {project for project, _ in places}, history_settings(home).aliases
    others = [str(home.expand(new)) for new in aliases.values()]
    others += [*_working_folder(), *map(str, checked_folders(home).values())]
    places += [(key, x) for x in others if (key := project_key(x, aliases)) in active]
    found: dict[str, Path] = {}
    for project, folder in dict.fromkeys(places):
        if project not in found and os.path.isabs(folder) and os.path.isdir(folder):
            root = repository_root(Path(folder))
            if root and root not in found.values() and len(found) < MOST_PROJECTS:
                found[project] = root
    return found


def _working_folder() -> list[str]:
    with suppress(OSError):  # it may have been deleted
        return [os.getcwd()]
    return []


def check_projects(home: Home) -> Iterator[tuple[str, ProjectCheck]]:
    """One that cannot be read says so in its limits, and does not stop the rest."""
    from muster.instructions.project_instructions import ProjectInstructions

    for project, folder in active_projects(home).items():
        try:
            check = ProjectInstructions(home, folder).check()
        except (MusterError, OSError) as error:
            check = ProjectCheck(str(folder), (), (), (f"Could not look: {error}",))
        yield project, check


def keep_checks(home: Home, checks: dict[str, ProjectCheck]) -> bool:
    """Whether they differ from those kept before."""
    if changed := checks != _kept(home):
        private_folder(home.cache)
        write_atomically(_store(home), msgspec.json.encode(checks), private=True)
    return changed


def last_checks(home: Home) -> dict[str, ProjectCheck]:
    """By project key, without the lines that have been edited since."""
    kept = _kept(home).items()
    return {key: replace(one, findings=tuple(_standing(one))) for key, one in kept}


def checked_folders(home: Home) -> dict[str, Path]:
    return {project: Path(check.folder) for project, check in _kept(home).items()}


def _kept(home: Home) -> dict[str, ProjectCheck]:
    try:
        return msgspec.json.decode(read_bytes(_store(home)) or b"{}", type=dict[str, ProjectCheck])
    except (MusterError, msgspec.DecodeError):
        return {}  # the next check writes it again


def _standing(check: ProjectCheck) -> Iterator[StaleLine]:
    lines: dict[str, list[str]] = {}
    for finding in check.findings:
        if finding.file not in lines:
            lines[finding.file] = []
            with suppress(MusterError):
                lines[finding.file] = Document.read(Path(check.folder, finding.file)).text.split(
                    "\n"
                )
        places = [n for n, line in enumerate(lines[finding.file], 1) if line == finding.text]
        if places:
            yield replace(finding, line=min(places, key=lambda n: abs(n - finding.line)))


def _store(home: Home) -> Path:
    return home.cache / "instruction-checks.json"
