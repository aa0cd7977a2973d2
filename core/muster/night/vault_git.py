"""The vault's own git repository, where the night commits its edits and never the person's.

A note is committed only if the night's recorded edits lead from the last commit to what is on
disk. The record is written before each edit, so it also covers a night that was killed.
"""

import hashlib
import os
from collections.abc import Collection, Iterable
from contextlib import suppress
from pathlib import Path

from muster.base.change import Change, read_bytes
from muster.base.errors import MusterError
from muster.base.git import GitError, git, repository_root
from muster.base.home import machine_name
from muster.setup.last_seen import mark_file, read_mark, write_mark
from muster.vault.folder import Vault

EDITS = "uncommitted-edits"

_PLAIN = "--no-literal-pathspecs"
_UNDER_WAY = ("MERGE_HEAD", "rebase-merge", "rebase-apply", "CHERRY_PICK_HEAD", "REVERT_HEAD")


def under_git(vault: Vault) -> bool:
    """A folder that a repository further up ignores, such as one for dotfiles, is not."""
    root = repository_root(vault.root)
    return root is not None and (root == vault.root or not _ignored(vault))


def unfinished_merge(vault: Vault) -> bool:
    if repository_root(vault.root) is None:
        return False
    folder = _answer(vault, "rev-parse", "--absolute-git-dir")
    return bool(folder) and any(Path(folder, name).exists() for name in _UNDER_WAY)


def branch(vault: Vault) -> str:
    """Empty when none is checked out. Fails when git cannot read the repository."""
    return git(vault.root, "branch", "--show-current")


def upstream(vault: Vault) -> str:
    return git(
        vault.root, "for-each-ref", "--format=%(upstream:short)", f"refs/heads/{branch(vault)}"
    )


def fetch(vault: Vault) -> tuple[int, int]:
    """How many commits are only here, and how many only upstream."""
    git(vault.root, "fetch", "--quiet")
    ahead, behind = git(vault.root, "rev-list", "--count", "--left-right", "...@{u}").split()
    return int(ahead), int(behind)


def fast_forward(vault: Vault) -> None:
    git(vault.root, _PLAIN, "merge", "--ff-only", "--no-autostash", "--quiet", "@{u}")


def remember(vault: Vault, changes: Iterable[Change]) -> None:
    if repository_root(vault.root) is None:
        return
    edits = _edits(vault)
    for change in filter(None, changes):
        edits.setdefault(str(change.path), {})[_digest(change.after)] = _digest(change.before)
    write_mark(vault.home, EDITS, edits=edits)


def sort_changes(vault: Vault, generated: Collection[str]) -> tuple[list[str], list[str]]:
    """The changed files that are the night's alone, and those that the person changed too."""
    edits, prefix = _edits(vault), git(vault.root, "rev-parse", "--show-prefix")
    status = git(vault.root, "status", "--porcelain", "-z", "--no-renames", "-uall", "--", ".")
    ours: list[str] = []
    shared: list[str] = []
    for entry in filter(None, status.split("\0")):
        file, staged = entry[3:].removeprefix(prefix), entry[0] not in " ?"
        steps = edits.get(str(vault.root / file), {})
        if file in generated or steps:
            alone = not staged and (file in generated or _leads_from_commit(vault, file, steps))
            (ours if alone else shared).append(file)
    return ours, shared


def commit(vault: Vault, files: list[str], message: str) -> str:
    """Commit these paths only. Whatever else is staged stays staged."""
    new = git(vault.root, "ls-files", "-z", "--others", "--", *files).split("\0")[:-1]
    # An unattended commit must not fail because git was never told a name.
    named = _answer(vault, "var", "GIT_COMMITTER_IDENT")
    who = () if named else ("-c", "user.name=Muster", "-c", f"user.email=muster@{machine_name()}")
    try:
        if new:
            git(vault.root, "add", "--intent-to-add", "--", *new)
        # Git hands its pathspec setting on to hooks, where `*.md` would then match nothing.
        literal = [f":(literal){file}" for file in files]
        git(vault.root, _PLAIN, *who, "commit", "--only", "-m", message, "--", *literal)
    except GitError as error:
        if new:
            _answer(vault, "rm", "--cached", "--", *new)
        hint = "The edits are on disk, and the next night commits them."
        said = error.message.partition(" failed in ")[2]
        raise MusterError(
            f"git commit failed in {said}" if said else error.message, hint=hint
        ) from None
    return git(vault.root, "rev-parse", "--short", "HEAD")


def forget_edits(vault: Vault) -> None:
    mark_file(vault.home, EDITS).unlink(missing_ok=True)


def _edits(vault: Vault) -> dict[str, dict[str, str]]:
    """For each path: the digest after an edit, and the one before it."""
    edits = read_mark(vault.home, EDITS).get("edits")
    return edits if isinstance(edits, dict) else {}


def _leads_from_commit(vault: Vault, file: str, steps: dict[str, str]) -> bool:
    committed = None
    with suppress(GitError, UnicodeError):
        committed = os.fsencode(git(vault.root, "cat-file", "blob", f"HEAD:./{file}")) + b"\n"
    state, goal = _digest(read_bytes(vault.root / file)), _digest(committed)
    for _ in steps:
        state = steps.get(state, "")
        if state == goal:
            return True
    return False


def _digest(content: bytes | None) -> str:
    """Blind to line ends, which git may convert, and to the last one, which its output loses."""
    if content is None:
        return "none"
    return hashlib.sha256(content.replace(b"\r", b"").removesuffix(b"\n")).hexdigest()


def _answer(vault: Vault, *arguments: str) -> str:
    """For a question to which git says no by failing."""
    try:
        return git(vault.root, *arguments)
    except GitError:
        return ""


def _ignored(vault: Vault) -> bool:
    return bool(_answer(vault, _PLAIN, "check-ignore", "."))
