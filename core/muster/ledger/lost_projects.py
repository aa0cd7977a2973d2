"""Projects that have clauses and can no longer be found, and where each may have gone."""

import os
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path, PureWindowsPath

from muster.base.change import Change
from muster.base.errors import MusterError
from muster.base.home import Home
from muster.base.project import aliased, project_key, project_name
from muster.base.settings import change_settings
from muster.history.projects import checkouts_at_a_glance, keys_at_a_glance
from muster.history.settings import history_settings
from muster.ledger.confirmations import Confirmed, confirmed, has_a_lesson
from muster.ledger.entry import EntryState
from muster.ledger.ledger_id import LedgerScope
from muster.ledger.ledger_places import (
    FILE_NAME,
    logged_folders,
    project_ledgers,
    repository_ledger,
)


@dataclass(frozen=True, slots=True)
class LostProject:
    key: str
    clauses: tuple[Confirmed, ...]
    candidates: tuple[Path, ...]
    """Folders that may be it, the likeliest first."""


def lost_projects(home: Home) -> list[LostProject]:
    by_project: dict[str, list[Confirmed]] = {}
    for record in confirmed(home).values():
        key, path = record.ledger_id.project, record.ledger_id.path
        if record.state is EntryState.CLAUSE and key not in ("", path.as_posix()):
            by_project.setdefault(key, []).append(record)
    return [lost for key, some in by_project.items() if (lost := _lost(home, key, some))]


def moved_to(home: Home, key: str, folder: Path) -> Change:
    """An alias, so that its sessions, rules and dismissals follow too."""
    if not folder.is_dir():
        raise MusterError(f"{folder} is not a folder", hint="Give the project's present folder.")
    aliases, root = history_settings(home).aliases, repository_ledger(home, folder).path.parent
    # An alias is followed only once, so those that led to the old place must move as well.
    earlier = [old for old in aliases if aliased(old, old, aliases) == key]
    moved = dict.fromkeys([*earlier, key], root.as_posix())
    return change_settings(home, "history", aliases=aliases | moved)


def _lost(home: Home, key: str, clauses: list[Confirmed]) -> LostProject | None:
    aliases, is_folder = history_settings(home).aliases, _is_absolute(key)

    def has_them(folder: str | Path) -> bool:
        found = os.path.isdir(folder) and project_key(folder, aliases)
        return bool(found) and (found == key or key in keys_at_a_glance(home, str(found)))

    files = [one.ledger_id for one in clauses if one.ledger_id.scope is LedgerScope.REPOSITORY]
    seen = [*(str(one.path.parent) for one in files), *checkouts_at_a_glance(home, key)]
    logged = logged_folders(home, key)
    before = list(dict.fromkeys([*seen, *logged, *([key] if is_folder else [])]))
    if any(map(has_them, before)):
        return None
    others = [x.path.parent for x in project_ledgers(home) if x.scope is LedgerScope.REPOSITORY]
    others += map(home.expand, aliases.values())
    if any(map(has_them, others)):
        return None
    changed = [Path(folder) for folder in before if os.path.isdir(folder)]
    near = dict.fromkeys([*others, *(x for folder in before[:5] for x in _beside(home, folder))])
    lessons = [one.lesson for one in clauses]
    same = [x for x in near if has_a_lesson(x / FILE_NAME, lessons)]
    if any(map(has_them, same)):
        return None
    named = [x for x in near if is_folder and x.name == project_name(key) and x.is_dir()]
    candidates = tuple(dict.fromkeys([*same, *changed, *named]))
    # Any clone of a remote has its key, and a folder known only from logs was never here.
    was_here = is_folder and (seen or not logged)
    return LostProject(key, tuple(clauses), candidates) if candidates or was_here else None


def _is_absolute(key: str) -> bool:
    return key.startswith("/") or PureWindowsPath(key).is_absolute()


def _beside(home: Home, folder: str) -> list[Path]:
    """Its neighbours, and the same place under this machine's home folder."""
    parts = Path(folder).parts
    found = [home.user.joinpath(*parts[start:]) for start in range(1, len(parts))]
    with suppress(OSError, ValueError):
        found += sorted(x for x in Path(folder).parent.iterdir() if os.path.exists(x / ".git"))
    return [x for x in found if os.path.isdir(x)]
