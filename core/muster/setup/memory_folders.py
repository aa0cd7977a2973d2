"""Folders of notes that the person already has, any of which can be the vault."""

from pathlib import Path

from muster.agents.profiles import memories, profile
from muster.agents.unsupported import PROJECT_MEMORY
from muster.base.home import Home
from muster.setup.last_seen import facts_in

_OBSIDIAN = (
    ".config/obsidian",
    ".var/app/md.obsidian.Obsidian/config/obsidian",
    "Library/Application Support/obsidian",
    "AppData/Roaming/obsidian",
)


def memory_folders(home: Home, here: Path) -> dict[Path, str]:
    """Each folder, and what it is."""
    found = dict.fromkeys(_obsidian_vaults(home), "Obsidian vault")
    found |= {here / name: kind for name, kind in PROJECT_MEMORY.items()}
    for agent, memory in memories().items():
        found |= dict.fromkeys(memory.folders(home), f"{profile(agent).title} memory")
    return {path: kind for path, kind in found.items() if path.is_dir()}


def _obsidian_vaults(home: Home) -> list[Path]:
    lists = (facts_in(home.user / folder / "obsidian.json").get("vaults") for folder in _OBSIDIAN)
    vaults = [vault for listed in lists if isinstance(listed, dict) for vault in listed.values()]
    return [Path(str(v["path"])) for v in vaults if isinstance(v, dict) and v.get("path")]
