"""Which files go into a backup, under which names, and where each returns to."""

import glob
import os
from collections.abc import Iterator, Mapping
from itertools import zip_longest
from pathlib import Path, PurePosixPath

from muster.base.change import read_bytes
from muster.base.document import MAX_BYTES, Document
from muster.base.errors import MusterError
from muster.base.home import Home
from muster.base.redact import redact
from muster.detect.detectors import load_detectors
from muster.guard.rulebook import load_rules
from muster.ledger.ledger_places import known_ledgers
from muster.setup.settings import backup_settings

SETTINGS_FILES = ("config.toml", "guard-rules.json", "detectors.toml")
REPOSITORIES = "repositories"
"""Ledgers that live in a repository. They return only where that repository is."""

_INSTRUCTIONS = (".md", ".mdc", ".markdown")
_LOGS = (".jsonl", ".log", ".db", ".sqlite", ".zst")


def sources(home: Home) -> tuple[dict[str, Path], list[str]]:
    """Each file by its name in the backup, and the chosen patterns that match nothing."""
    own = [*(home.config / name for name in SETTINGS_FILES), *home.config.glob("prompts/*")]
    found = {f"config/{path.relative_to(home.config).as_posix()}": path for path in own}
    for path in (home.data / "ledgers").rglob("*.md"):
        found[path.relative_to(home.data).as_posix()] = path
    for ledger in known_ledgers(home):
        if not ledger.path.is_relative_to(home.data):
            found[f"{REPOSITORIES}/{_anchored(home, ledger.path)}"] = ledger.path
    unmatched = []
    for pattern in backup_settings(home).files:
        if not (chosen := list(_chosen(home, pattern))):
            unmatched.append(pattern)
        found |= {f"files/{_anchored(home, path)}": path for path in chosen}
    return {name: path for name, path in found.items() if path.is_file()}, unmatched


def read_clean(files: Mapping[str, Path]) -> dict[str, bytes]:
    """The bytes that were scanned are the bytes that are committed."""
    content = {name: read_bytes(path, MAX_BYTES) or b"" for name, path in files.items()}
    places = [
        f"{path}:{line}"
        for name, path in files.items()
        if (line := _first_secret(Document.of(path, content[name]).text))
    ]
    if places:
        raise MusterError(
            f"{', '.join(places)}: holds what looks like a secret, so nothing was committed",
            hint="Take it out, or take the file off [backup] files. Then run `muster backup`.",
        )
    return content


def unreadable(home: Home) -> Iterator[str]:
    """The rules and detectors that are damaged or mistyped, by their names in the backup."""
    for name, read in {"guard-rules.json": load_rules, "detectors.toml": load_detectors}.items():
        try:
            read(home)
        except MusterError:
            yield f"config/{name}"


def destination(home: Home, name: str) -> Path | None:
    """Where a file of the backup belongs on this machine. None for anything else."""
    match PurePosixPath(name).parts:
        case ("config", *rest) if rest:
            return home.config.joinpath(*rest)
        case ("ledgers", *rest) if rest:
            return home.data.joinpath("ledgers", *rest)
        case ("files" | "repositories", "home", *rest) if rest:
            return home.user.joinpath(*rest)
        case ("files" | "repositories", "root", *rest) if rest:
            return Path("/", *rest)
        case ("files" | "repositories", drive, *rest) if rest and drive.startswith("drive-"):
            return Path(f"{drive.removeprefix('drive-')}:/", *rest)
    return None


def _anchored(home: Home, path: Path) -> str:
    """Relative to the user's folder where it can be, since that differs between machines."""
    path = Path(os.path.normpath(path))
    if path.is_relative_to(home.user):
        return f"home/{path.relative_to(home.user).as_posix()}"
    if path.drive.endswith(":"):
        return f"drive-{path.drive[0]}/{path.relative_to(path.anchor).as_posix()}"
    return f"root/{path.as_posix().lstrip('/')}"


def _chosen(home: Home, pattern: str) -> Iterator[Path]:
    """A folder or wildcard gives only Markdown: `~/.claude` holds the logs too."""
    named = home.expand(pattern.strip())
    if named.is_file():
        if named.suffix.lower() in _LOGS or named.resolve().is_relative_to(home.data.resolve()):
            raise MusterError(
                f"{named}: logs and Muster's own data never go into the backup repository",
                hint=f"Take it off [backup] files in {home.settings_file}.",
            )
        yield named
        return
    relative = pattern.strip().removeprefix("~/").removeprefix("~\\")
    matches = glob.glob(relative, root_dir=home.user, recursive=True, include_hidden=True)
    for match in [named] if named.is_dir() else map(home.expand, matches):
        for path in match.rglob("*") if match.is_dir() else [match]:
            private = ".git" in path.parts or path.is_relative_to(home.data)
            if path.suffix.lower() in _INSTRUCTIONS and not private:
                yield path


def _first_secret(text: str) -> int | None:
    if (masked := redact(text)) == text:
        return None
    pairs = zip_longest(text.split("\n"), masked.split("\n"))
    return next(number for number, (was, now) in enumerate(pairs, start=1) if was != now)
