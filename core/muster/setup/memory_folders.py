"""The folders of notes that the person already has."""

from pathlib import Path

from muster.base.home import Home
from muster.history import store
from muster.history.projects import Projects
from muster.history.settings import history_settings
from muster.setup.last_seen import facts_in
from muster.vault.stores import MemoryStore, all_stores

_OBSIDIAN = (
    ".config/obsidian",
    ".var/app/md.obsidian.Obsidian/config/obsidian",
    "Library/Application Support/obsidian",
    "AppData/Roaming/obsidian",
)


def home_stores(home: Home, *also: Path) -> list[MemoryStore]:
    """The vault, and the stores of these folders and of every project that has had a session."""
    if not home.history_db.exists():
        return all_stores(home, also)
    with store.history_db(home) as db:
        folders = [one for key in store.projects(db) for one in store.project_folders(db, key)]
        projects = Projects(db, history_settings(home))
        return [
            one
            for one in all_stores(home, [*also, *map(Path, folders)])
            if one.is_vault or not (one.project_root and projects.excluded(str(one.project_root)))
        ]


def memory_folders(home: Home, here: Path) -> dict[Path, str]:
    """Each folder, and what it is. An Obsidian vault is read only once it is made the vault."""
    found = {path: "Obsidian vault" for path in _obsidian_vaults(home) if path.is_dir()}
    return found | {one.vault.root: one.kind for one in all_stores(home, [here], vault=False)}


def _obsidian_vaults(home: Home) -> list[Path]:
    lists = (facts_in(home.user / folder / "obsidian.json").get("vaults") for folder in _OBSIDIAN)
    vaults = [vault for listed in lists if isinstance(listed, dict) for vault in listed.values()]
    return [Path(str(v["path"])) for v in vaults if isinstance(v, dict) and v.get("path")]
