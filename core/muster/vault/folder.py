"""A vault as a folder: finding it, and what each file in it is."""

import json
import os
import re
import zlib
from contextlib import suppress
from dataclasses import dataclass, field, replace
from fnmatch import fnmatchcase
from pathlib import Path
from unicodedata import normalize

from muster.base.document import Document
from muster.base.errors import MusterError
from muster.base.home import Home, private_folder
from muster.vault.settings import HouseRules, house_rules, vault_settings

INBOX = "_inbox.md"
INDEXES = "_index"
HISTORY_SUFFIX = ".history.md"
NIGHT_SUBJECT = "Night of "
"""How the night's own commits start."""

# Searching these would let the eval find its own answers.
_OWN_FOLDERS = (f"{INDEXES}/", "_eval/", "_reports/")
_LEFT_BY_SYSTEMS = (".ds_store", ".localized", "desktop.ini", "thumbs.db", "lost+found")
_CONFLICT = r"(?i)\.sync-conflict-\d|\([^()]{0,80}(conflicted copy|case conflict)[^()]{0,80}\)"


@dataclass(frozen=True, slots=True)
class Vault:
    """A `file` is always relative to the root, with forward slashes."""

    home: Home
    root: Path
    house: HouseRules
    project_root: Path | None = field(default=None, compare=False)
    """For a project's memory, which may lie far from the project."""

    @property
    def key(self) -> str:
        """Names what Muster keeps about this vault, all of which lies outside it."""
        name = re.sub(r"[^a-z0-9]+", "-", self.root.name.lower())[:40]
        return f"{name}-{zlib.crc32(os.fsencode(self.root)):08x}"

    @property
    def cache(self) -> Path:
        return self.home.cache / "vaults" / self.key

    def ignores(self, file: str) -> bool:
        return any(lies_under(file, pattern) for pattern in self.house.ignore)


def configured_vault(home: Home) -> Vault | None:
    """The vault in the settings; None when they name none."""
    folder = vault_settings(home).folder
    return open_vault(home, home.expand(folder)) if folder else None


def open_vault(home: Home, folder: Path | None = None) -> Vault:
    """The given folder, or else the one in the settings."""
    if folder is None:
        if vault := configured_vault(home):
            return vault
        raise MusterError(
            "No vault is set up",
            hint="Add --vault DIR, or record one with `muster init --vault DIR`.",
        )
    if not os.path.isdir(folder):
        raise MusterError(
            f"{folder}: the vault folder does not exist",
            hint="Check the path, and that its disk is mounted. `muster init --vault` makes one.",
        )
    root = folder.resolve()
    house = house_rules(root)
    vault = Vault(home, root, replace(house, ignore=(*house.ignore, *_template_folder(root))))
    if is_bare(root) and any(path.exists() for path in _signs_of_use(vault)):
        raise MusterError(
            f"{folder}: the vault folder is empty, and it was not before, so Muster could not look",
            hint="Mount its disk, or let it sync. To begin afresh: `muster init --vault DIR`.",
        )
    return vault


def is_bare(folder: Path) -> bool:
    """As a mount point is without its disk."""
    try:
        with os.scandir(folder) as entries:
            return all(entry.name.lower() in _LEFT_BY_SYSTEMS for entry in entries)
    except OSError:
        return False  # whoever reads it says why they cannot


def mark_in_use(vault: Vault) -> None:
    """From now on, an empty folder in its place is not the vault."""
    if not is_bare(vault.root) and not (sign := _signs_of_use(vault)[0]).exists():
        private_folder(sign.parent)
        sign.touch(mode=0o600)


def _signs_of_use(vault: Vault) -> tuple[Path, Path]:
    """The second is left by any write to the inbox."""
    data = vault.home.data
    return data / "vaults" / vault.key / "in-use", data / "locks" / f"inbox-{vault.key}.lock"


def _template_folder(root: Path) -> list[str]:
    """Obsidian's own setting. A template is not a note."""
    with suppress(MusterError, ValueError, RecursionError):
        settings = json.loads(Document.read(root / ".obsidian" / "templates.json").text)
        if isinstance(settings, dict) and isinstance(folder := settings.get("folder"), str):
            return [folder.replace("[", "[[]")] if folder.strip("/") else []
    return []


def fold(name: str) -> str:
    """The form in which names are compared: macOS stores accents apart, and case is ignored."""
    return name.lower() if name.isascii() else normalize("NFC", name).casefold()


def lies_under(file: str, pattern: str) -> bool:
    file, pattern = fold(file), fold(pattern).replace("\\", "/").removeprefix("./").strip("/")
    return fnmatchcase(file, pattern) or fnmatchcase(file, f"{pattern}/*")


def is_markdown(file: str) -> bool:
    return file[-3:].lower() == ".md"


def is_history(file: str) -> bool:
    return file.lower().endswith(HISTORY_SUFFIX)


def history_file(file: str) -> str:
    """Where the superseded lines of a note go."""
    return file[:-3] + HISTORY_SUFFIX


def is_template(file: str) -> bool:
    return re.search(r"(?i)(?:^|/)[\W\d_]{0,8}templates/", file) is not None


def is_own(file: str) -> bool:
    """An index, a golden question or a report: Muster's text, not the person's facts."""
    return file.startswith(_OWN_FOLDERS)


def is_agents_own(folder: Path) -> bool:
    """The memory that an agent keeps for a project, in its own tree and far from the project."""
    return folder.match("projects/*/memory")


def is_conflict_copy(file: str) -> bool:
    return "conflict" in file.lower() and re.search(_CONFLICT, file.rpartition("/")[2]) is not None


@dataclass(slots=True)
class Unseen:
    """Something in the vault that could not be looked at."""

    file: str
    cause: str
