"""Every folder of notes that Muster reads: the vault, and each project's own memory."""

import os
import re
import zlib
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from muster.agents.profiles import memories, profile
from muster.agents.unsupported import PROJECT_MEMORY
from muster.base.errors import MusterError
from muster.base.git import repository_root
from muster.base.home import Home, private_folder
from muster.base.inside import is_inside
from muster.base.project import git_common_folder, project_key, project_name
from muster.vault.folder import Vault, configured_vault, fold, open_vault
from muster.vault.settings import HouseRules

VAULT = "vault"

_KEPT, _KEPT_FOR = "facts kept apart", ".project"

_IN_PROJECT = {"docs/agent-memory": "agent memory", **PROJECT_MEMORY}
_MANIFEST = re.compile(
    r"(?:package|composer|deno)\.json|pyproject\.toml|setup\.py|Cargo\.toml|go\.mod|pom\.xml"
    r"|build\.gradle(?:\.kts)?|Gemfile|mix\.exs|CMakeLists\.txt|Package\.swift|pubspec\.yaml"
    r"|.+\.(?:sln|csproj)"
)
_SOURCE = re.compile(r"src|.+\.(?:py|[jt]sx?|go|rs|java|kt|cs?|cpp|rb|php|swift|lua|tf)")


@dataclass(frozen=True, slots=True)
class MemoryStore:
    vault: Vault
    """The folder, opened as any vault is."""
    kind: str
    """VAULT, or words such as "Cline memory bank"."""
    project: str = ""
    """The key of the project that it is for. Empty when it is for all, or that is not known."""
    project_root: Path | None = None
    in_code: bool = False
    """It lies in a code repository, so what is written there may be published."""

    @property
    def is_vault(self) -> bool:
        return self.kind == VAULT

    def shown(self, file: str) -> str:
        """How output names one of its files: outside the vault, by its whole path."""
        return file if self.is_vault else str(self.vault.root / file)

    def admits(self, project: str) -> bool:
        """Whether a fact may be written here. `project` is its key or name, or empty."""
        if self.is_vault and not self.in_code:
            return True
        own = fold(self.project)
        return bool(own) and fold(project) in (own, project_name(own))


def stores_for(home: Home, here: Path, only: Path | None = None) -> list[MemoryStore]:
    """The vault first, then the stores of the project that holds `here`. `only` is --vault."""
    if only is not None:
        return [as_store(open_vault(home, only))]
    return _distinct([*_configured(home), *_of_project(home, here)])


def required_stores(home: Home, here: Path, only: Path | None = None) -> list[MemoryStore]:
    """The same, for a command that has nothing to do without one."""
    return stores_for(home, here, only) or [as_store(open_vault(home))]


def all_stores(home: Home, folders: Iterable[Path], *, vault: bool = True) -> list[MemoryStore]:
    """The vault, the stores of these folders' projects, and every agent's memory folder."""
    own = {
        folder: (f"{profile(agent).title} memory", memory.project_of(folder))
        for agent, memory in memories().items()
        for folder in memory.folders(home)
    }
    for mark in (home.data / "notes").glob(f"*/{_KEPT_FOR}"):
        own[mark.parent] = (_KEPT, Path(os.fsdecode(mark.read_bytes())))
    places = dict.fromkeys([*folders, *(root for _, root in own.values() if root)])
    # One checkout speaks for a project: its worktrees and other clones hold copies.
    found, seen = _configured(home) if vault else [], set[str]()
    for place in filter(os.path.isdir, places):
        if (key := project_key(place)) in seen:
            continue
        if stores := list(_of_project(home, _main_checkout(_root(home, place)))):
            seen.add(key)
            found += stores
    found += [_store(home, folder, kind, root) for folder, (kind, root) in own.items()]
    return _distinct(found)


def as_store(vault: Vault) -> MemoryStore:
    """The vault belongs to no project, unless it lies in one."""
    if root := code_repository(vault):
        return MemoryStore(vault, VAULT, project_key(root), root, in_code=True)
    return MemoryStore(vault, VAULT)


def kept_apart(home: Home, here: Path) -> Vault:
    """A store in Muster's own folder, for a project whose facts no other may take. It is made."""
    root = _main_checkout(_root(home, here))
    folder = private_folder(_kept_folder(home, root))
    (folder / _KEPT_FOR).write_bytes(os.fsencode(root))
    return open_vault(home, folder)


def _kept_folder(home: Home, root: Path) -> Path:
    return home.data / "notes" / f"{root.name[:40]}-{zlib.crc32(os.fsencode(root)):08x}"


def code_repository(vault: Vault) -> Path | None:
    """The repository around this folder, unless it is one of notes."""
    root = repository_root(vault.root)
    if root is None or root == vault.home.user.resolve():
        return None
    if vault.root in _places(vault.home, root):
        return root
    with suppress(OSError):
        names = os.listdir(root)
        if any(map(_MANIFEST.fullmatch, names)):
            return root
        if root != vault.root:
            beside = (one for one in root.glob("[!.]*/*") if not one.is_relative_to(vault.root))
            names += [one.name for one in beside]
            return root if any(map(_SOURCE.fullmatch, names)) else None
    return None


def _configured(home: Home) -> list[MemoryStore]:
    return [as_store(vault)] if (vault := configured_vault(home)) else []


def _root(home: Home, here: Path) -> Path:
    """A repository of dotfiles in the user's folder does not own every folder below it."""
    root = repository_root(here := here.resolve())
    return root if root and root != home.user.resolve() else here


def _main_checkout(root: Path) -> Path:
    common = Path(git_common_folder(str(root)))
    return common.parent if common.name == ".git" else root


def _places(home: Home, root: Path) -> dict[Path, str]:
    places = {root / name: kind for name, kind in _IN_PROJECT.items()}
    places[_kept_folder(home, root)] = _KEPT
    for agent, memory in memories().items():
        places |= dict.fromkeys(memory.of_project(home, root), f"{profile(agent).title} memory")
    return places


def _of_project(home: Home, here: Path) -> Iterator[MemoryStore]:
    root = _root(home, here)
    # Worktrees share the memory that an agent keeps outside the checkout.
    main = _main_checkout(root)
    shared = {f: kind for f, kind in _places(home, main).items() if not f.is_relative_to(main)}
    for folder, kind in (_places(home, here.resolve()) | _places(home, root) | shared).items():
        # A cloned repository's symlink could lead to any folder of this machine.
        if os.path.isdir(folder) and (not folder.is_relative_to(root) or is_inside(root, folder)):
            yield _store(home, folder, kind, root)


def _store(home: Home, folder: Path, kind: str, root: Path | None) -> MemoryStore:
    try:
        vault = open_vault(home, folder)
    except MusterError:  # one project's broken _muster.toml must not stop the others
        vault = Vault(home, folder.resolve(), HouseRules())
    key, vault = project_key(root) if root else "", replace(vault, project_root=root)
    return MemoryStore(vault, kind, key, root, in_code=code_repository(vault) is not None)


def _distinct(stores: list[MemoryStore]) -> list[MemoryStore]:
    """Without a folder whose notes an earlier one already holds."""
    kept: list[MemoryStore] = []
    for one in stores:
        if not any(_holds(other.vault, one.vault.root) for other in kept):
            kept.append(one)
    return kept


def _holds(vault: Vault, folder: Path) -> bool:
    if not folder.is_relative_to(vault.root):
        return False
    return not any(part.startswith(".") for part in folder.relative_to(vault.root).parts)
