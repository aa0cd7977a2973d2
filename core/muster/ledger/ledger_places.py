"""Where ledgers live, and which of them belong to a folder."""

import hashlib
import os
import re
from collections.abc import Iterable
from pathlib import Path

from muster.base.git import repository_root
from muster.base.home import Home
from muster.base.project import git_common_folder, project_key, project_name
from muster.decisions.record import Answer, answers
from muster.history.settings import history_settings
from muster.history.store import history_db, project_folders, projects
from muster.ledger.confirmations import Confirmed, confirmed, project_renamer
from muster.ledger.ledger_id import LedgerId, LedgerScope

FILE_NAME = "Atlas.md"
_PLACE = "ledger-place"

_Choices = list[tuple[str, Answer]]
"""Each answer to where a ledger lives, with its project's present key."""


def for_all_projects(home: Home) -> LedgerId:
    return LedgerId(LedgerScope.EVERYWHERE, "", home.data / "ledgers" / FILE_NAME)


def private_ledger(home: Home, project: str) -> LedgerId:
    return _private(home, project, _choices(home))


def _private(home: Home, project: str, choices: _Choices) -> LedgerId:
    """Its folder is named for the key that the project had when its place was first chosen."""
    first = next((answer.item for key, answer in choices if key == project), project)
    name = re.sub(r"[^\w.-]", "-", project_name(first))[:40]
    digest = hashlib.sha256(os.fsencode(first)).hexdigest()[:8]
    return LedgerId(
        LedgerScope.PRIVATE, project, home.data / "ledgers" / f"{name}-{digest}" / FILE_NAME
    )


def repository_ledger(home: Home, folder: Path) -> LedgerId:
    """The ledger at the root of this folder's repository, or in the folder if it has none.

    A worktree is soon removed, so it uses the main checkout's, unless it alone has one.
    """
    root = _root(home, folder.absolute())
    common = Path(git_common_folder(str(root)))
    in_worktree = (root / ".git").is_file() and common.name == ".git" and common.is_dir()
    if in_worktree and (_spellings_in(common.parent) or not _spellings_in(root)):
        root = common.parent
    return _ledger_in(home, root)


def _ledger_in(home: Home, root: Path) -> LedgerId:
    project = project_key(root, history_settings(home).aliases)
    return LedgerId(LedgerScope.REPOSITORY, project, _file_in(root))


def project_ledger(home: Home, project: str, folder: str = "") -> LedgerId:
    """For a project known from history. With no folder left to write in, its private ledger."""
    return (
        _checkout(home, project, [folder])
        or _checkout(home, project, logged_folders(home, project))
        or private_ledger(home, project)
    )


def ledger_at(home: Home, path: Path) -> LedgerId:
    """The ledger that this file is, however its path was spelt."""
    path = path.absolute().parent.resolve() / path.name
    choices = _choices(home)
    own = [for_all_projects(home), *(_private(home, key, choices) for key, _ in choices)]
    for ledger_id in (*own, _ledger_in(home, _root(home, path.parent))):
        if ledger_id.path.resolve() == path.resolve():
            return ledger_id
    return LedgerId(LedgerScope.REPOSITORY, path.as_posix(), path)


def beside(home: Home, ledger_id: LedgerId) -> list[LedgerId]:
    """This ledger, and the others that apply wherever it does."""
    if ledger_id.scope is LedgerScope.EVERYWHERE:
        return [ledger_id]
    others = [private_ledger(home, ledger_id.project), for_all_projects(home)]
    return list(dict.fromkeys([ledger_id, *others]))


def place_of(home: Home, project: str) -> LedgerScope | None:
    """Where the person chose to keep this project's ledger; None until they are asked."""
    answer = dict(_choices(home)).get(project)
    return LedgerScope(answer.answer) if answer else None


def place_answer(ledger_id: LedgerId) -> Answer:
    return Answer(_PLACE, ledger_id.project, ledger_id.scope)


def project_ledgers(home: Home) -> list[LedgerId]:
    """One for this folder's project and each in history, latest first. The files may not exist."""
    found = _here(home)
    for project, folders in _all_logged_folders(home).items():
        found.append(_checkout(home, project, folders) or private_ledger(home, project))
    return list(dict.fromkeys(found))


def known_ledgers(home: Home, records: Iterable[Confirmed] | None = None) -> list[LedgerId]:
    """Every ledger whose file exists, or that has confirmed entries. This folder's comes first."""
    records = confirmed(home).values() if records is None else records
    recorded = dict.fromkeys(reversed([record.ledger_id for record in records]))
    choices = _choices(home)
    private = [
        *dict(choices),
        *(one.project for one in recorded if one.scope is LedgerScope.PRIVATE),
    ]
    found = [
        *_here(home),
        *_in_history(home),
        *(_in_reach(home, one) for one in recorded if one.scope is LedgerScope.REPOSITORY),
        *(_private(home, project, choices) for project in private),
        for_all_projects(home),
    ]
    existing = [ledger_id for ledger_id in found if os.path.exists(ledger_id.path)]
    return list(
        dict.fromkeys([*existing, *(ledger_id for ledger_id in found if ledger_id in recorded)])
    )


def _in_reach(home: Home, ledger_id: LedgerId) -> LedgerId:
    """Where its folder is gone, the same ledger in a checkout that is left."""
    if ledger_id.path.parent.is_dir():
        return ledger_id
    project = ledger_id.project
    folders = [project, *history_settings(home).aliases.values(), *logged_folders(home, project)]
    here = [str(one.path.parent) for one in _here(home)]
    return _checkout(home, project, [*here, *map(os.path.expanduser, folders)]) or ledger_id


def _in_history(home: Home) -> list[LedgerId]:
    found = (
        _checkout(home, project, (folder for folder in folders if _has_file(home, folder)))
        for project, folders in _all_logged_folders(home).items()
    )
    return list(filter(None, found))


def _here(home: Home) -> list[LedgerId]:
    try:
        folder = Path.cwd()
    except FileNotFoundError:
        return []
    in_project = repository_root(folder) or _has_file(home, str(folder))
    return [repository_ledger(home, folder)] if in_project else []


def logged_folders(home: Home, project: str) -> list[str]:
    if not home.history_db.exists():
        return []
    with history_db(home) as db:
        return project_folders(db, project)


def _all_logged_folders(home: Home) -> dict[str, list[str]]:
    if not home.history_db.exists():
        return {}
    with history_db(home) as db:
        return {project: project_folders(db, project) for project in projects(db) if project}


def _has_file(home: Home, folder: str) -> bool:
    """Asked of every folder in history at each start, so the usual case skips pathlib."""
    if not os.path.isdir(folder):
        return False
    at_root = os.path.exists(os.path.join(folder, ".git"))
    return bool(_spellings_in(folder if at_root else _root(home, Path(folder))))


def _choices(home: Home) -> _Choices:
    present = project_renamer(home)
    return [(present(answer.item), answer) for answer in answers(home, _PLACE)]


def _checkout(home: Home, project: str, folders: Iterable[str]) -> LedgerId | None:
    for folder in folders:
        if os.path.isabs(folder) and os.path.isdir(folder):
            ledger_id = repository_ledger(home, Path(folder))
            if ledger_id.project == project:
                return ledger_id
    return None


def _root(home: Home, folder: Path) -> Path:
    root = repository_root(folder)
    # A repository of dotfiles in the user's folder does not own every folder below it.
    return folder if root is None or home.user.is_relative_to(root) else root


def _file_in(root: Path) -> Path:
    """`atlas.md` is the same file on macOS and Windows, so a second one is never made beside it."""
    names = _spellings_in(root)
    return root / (names[0] if names and FILE_NAME not in names else FILE_NAME)


def _spellings_in(root: str | Path) -> list[str]:
    try:
        return [name for name in os.listdir(root) if name.lower() == FILE_NAME.lower()]
    except OSError:
        return []
