"""Which files matter: the project's own, without its logs and caches, and which are prose."""

import posixpath
import re
from functools import lru_cache

SOME_FILES = "files"
"""Stands for a path when a call changes files without naming them."""

_BY_PRODUCT = re.compile(
    r"(?i)\.(log|out|tmp|bak|orig|pid|pyc|patch|diff)$|(^|/)(\.git|node_modules|__pycache__"
    r"|\.\w+_cache|\.cache|\.venv|\.next|\.?coverage|htmlcov|logs|tmp|test-results)(/|$)"
    r"|^(dist|build|target|out)(/|$)|^nul$"
)
_PROSE = re.compile(
    r"(?i)\.(md|mdx|mdc|rst|adoc|markdown)$|(^|/)(change(log|s)|license|readme|notice|authors)[^/.]*$"
    r"|(^|/)(?!requirements|constraints|cmakelists|robots)[^/]*\.txt$"
)


def is_prose(path: str) -> bool:
    return _PROSE.search(path) is not None and "requirements" not in path


@lru_cache(maxsize=256)
def in_project(path: str, folder: str, roots: tuple[str, ...]) -> str | None:
    """The path from the project's root; None for a log, a cache or a file somewhere else."""
    path, folder = _slashed(path), _slashed(folder)
    if path.startswith(("~", "$", "%")):
        return None
    if _is_absolute(path) or _is_absolute(folder):
        path = posixpath.normpath(path if _is_absolute(path) else f"{folder}/{path}")
        known = [_slashed(root).rstrip("/") + "/" for root in roots if _is_absolute(_slashed(root))]
        inside = [root for root in known if f"{path}/".lower().startswith(root.lower())]
        if inside:
            path = path[len(min(inside, key=len)) :] or SOME_FILES
        elif known or path.startswith("/dev/"):
            return None
    return None if _BY_PRODUCT.search(path) else path


def moved_to(folder: str, target: str) -> str:
    """The folder after a `cd`."""
    return target if _is_absolute(_slashed(target)) else f"{folder}/{target}"


@lru_cache(maxsize=64)  # the same few folders, again and again
def _slashed(path: str) -> str:
    """One spelling for Windows paths, which Git Bash writes as /c/Users."""
    return re.sub(r"^/?([A-Za-z]):?/", r"\1:/", path.replace("\\", "/"))


def _is_absolute(path: str) -> bool:
    return path.startswith("/") or path[1:3] == ":/"
