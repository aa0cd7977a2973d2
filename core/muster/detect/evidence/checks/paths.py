"""Which files matter: the project's own, without its logs and caches, and which are prose."""

import posixpath
import re
from functools import lru_cache

SOME_FILES = "files"
"""Stands for a path when a call changes files without naming them."""

# Sets, not patterns: the stop hook would pay to compile those.
_SCRATCH_FOLDERS = {".git", "logs", "tmp", ".tmp", "nul"}
_BY_PRODUCT_ENDINGS = (
    *(".log", ".out", ".tmp", ".bak", ".orig", ".pid", ".pyc", ".patch", ".diff"),
    *(".db", ".db-wal", ".db-shm", ".db-journal", ".sqlite", ".sqlite3", ".sock", ".test"),
    *(".o", ".class", ".prof", ".egg-info", ".tsbuildinfo"),
)
_BY_PRODUCTS = {
    *(".git", "node_modules", "__pycache__", ".cache", ".venv", ".next", ".coverage", "htmlcov"),
    *(".pytest_cache", ".mypy_cache", ".ruff_cache", ".ds_store", "test-results"),
    *(".tox", ".nox", ".hypothesis", ".gradle", ".turbo", ".nuxt", ".svelte-kit", ".nyc_output"),
    *(".parcel-cache", ".vite", ".astro", ".wrangler", ".vercel", ".output", ".expo"),
    *(".dart_tool", ".terraform", ".build", "_build", ".stack-work", ".zig-cache"),
    *("zig-out", "playwright-report", "testresults", "coverage.xml", "junit.xml", "lcov.info"),
}
_BY_PRODUCTS_AT_ROOT = {"dist", "build", "target", "out", "coverage", "obj", "venv", "_site"}
_PROSE_ENDINGS = (".md", ".mdx", ".mdc", ".rst", ".adoc", ".markdown", ".txt")
_PROSE_NAMES = ("changelog", "changes", "license", "readme", "notice", "authors", "codeowners")
_GIT_FILES = (".gitignore", ".gitattributes", ".gitkeep")
_FOR_PEOPLE = (
    r"\.(example|sample|mp4|mov|gif|webm|pdf|drawio|excalidraw|cast|tape)$"
    r"|(^|/)(docs?|\.github|screenshots)/.*\.(png|jpe?g|svg|webp)$"
    r"|(^|/)([\w-]*[-_])?(status|progress|todos?|backlog|roadmap|sprint)\.(ya?ml|json)$"
    r"|(^|/)\.(planning|beads|taskmaster)/"
)
_TEST_FILE = r"(^|/)(tests?|specs?|__tests__|e2e)/|(^|/)test[-_][^/]*$|[._-](tests?|spec|cy)\.\w+$"
_NOT_PROSE = ("constraints", "cmakelists", "robots")


def is_prose(path: str) -> bool:
    """Documents, plans, samples and git's own files: no run could show anything about them."""
    path = path.lower()
    name = path.rpartition("/")[2]
    if "." not in name:
        return name.startswith(_PROSE_NAMES) or path.partition("/")[0] in ("doc", "docs")
    if name.endswith(".txt") and ("requirements" in path or name.startswith(_NOT_PROSE)):
        return False
    if name.endswith(_PROSE_ENDINGS) or name in _GIT_FILES:
        return True
    return re.search(_FOR_PEOPLE, path) is not None and not is_test_file(path)


def is_test_file(path: str) -> bool:
    return re.search(_TEST_FILE, path.lower()) is not None


def is_by_product(path: str) -> bool:
    """A cache or a tool's output, unless someone edits it by hand."""
    parts = path.lower().rstrip("/").split("/")
    return (
        parts[-1].endswith(_BY_PRODUCT_ENDINGS)
        or parts[0] in _BY_PRODUCTS_AT_ROOT
        or not _BY_PRODUCTS.isdisjoint(parts)
    )


def _is_scratch(path: str) -> bool:
    return path.endswith(".log") or path.partition("/")[0].lower() in _SCRATCH_FOLDERS


def in_project(path: str, folder: str, roots: tuple[str, ...]) -> str | None:
    """The path from the project's root; None for a log, a scratch file or one somewhere else."""
    path, folder = _slashed(path), _slashed(folder)
    if path.startswith(("~", "$", "%")):
        return None
    if _is_absolute(path) or _is_absolute(folder):
        path = posixpath.normpath(path if _is_absolute(path) else f"{folder}/{path}")
        known, lowered = _prefixes(roots), f"{path}/".lower()
        if root := next(filter(lowered.startswith, known), None):
            path = path[len(root) :] or SOME_FILES
        elif known or path.startswith("/dev/"):
            return None
    return None if _is_scratch(path) else path


@lru_cache(maxsize=64)
def _prefixes(roots: tuple[str, ...]) -> list[str]:
    """The outermost first."""
    slashed = filter(_is_absolute, map(_slashed, roots))
    return sorted((root.rstrip("/").lower() + "/" for root in slashed), key=len)


def is_worktree_of(root: str, folder: str) -> bool:
    """Going by its name, as in `shop-fix-login` or `shop.worktrees/login` beside `shop`."""
    return bool(root) and folder.startswith((f"{root}-", f"{root}_", f"{root}."))


def moved_to(folder: str, target: str) -> str:
    """The folder after a `cd`. One that is named by a variable is taken for a scratch folder."""
    if target.startswith("$") and not target.startswith("$("):
        return "/dev/null"
    if target.startswith("~"):
        home = re.match(r"/(Users|home)/[^/]+|/root", folder)
        return home[0] + target[1:] if home else "/dev/null"
    return target if _is_absolute(_slashed(target)) else f"{folder}/{target}"


def _slashed(path: str) -> str:
    """One spelling for Windows paths, which Git Bash writes as /c/Users."""
    path = path.replace("\\", "/")
    drive, slash, rest = path[1:].partition("/")
    if path[:1] == "/" and slash and len(drive := drive.removesuffix(":")) == 1:
        return f"{drive}:/{rest}"
    return path


def _is_absolute(path: str) -> bool:
    return path.startswith("/") or path[1:3] == ":/"
