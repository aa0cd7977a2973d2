"""Which project a folder belongs to: its remote, else its repository, else the folder itself.

Hooks call this, so it reads git's files directly and imports only `os`.
"""

import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Mapping

# Tools keep worktrees under these, so a deleted one still names its repository.
_WORKTREE_FOLDERS = (
    "/.claude/worktrees/",
    "/.worktrees/",
    ".worktrees/",
    "-worktrees/",
    "__worktrees/",
)
_MAX_GIT_FILE = 1_000_000


def project_key(
    folder: "str | os.PathLike[str]", aliases: "Mapping[str, str] | None" = None
) -> str:
    """`host/owner/name`, or a path with forward slashes. The same for every worktree."""
    path = plain_path(os.fspath(folder))
    return aliased(path, repository_key(path) or _without_worktree(path), aliases or {})


def project_name(key: str) -> str:
    return key.rstrip("/").rpartition("/")[2] or key or "unknown"


def aliased(folder: str, key: str, aliases: "Mapping[str, str]") -> str:
    """An alias maps a key, or a folder and all below it, to another key or folder."""
    for old in sorted(aliases, key=len, reverse=True):
        if is_within(plain_path(folder), _expanded(old)) or key in (old, remote_key(old)):
            new = _expanded(aliases[old])
            return repository_key(new) or remote_key(new) or new
    return key


def plain_path(path: str) -> str:
    """One spelling for a folder of any system, since logs travel between machines."""
    if path[1:2] == ":" or path.startswith("\\\\"):
        path = path[0].upper() + path[1:].replace("\\", "/")
    return path.rstrip("/") or path


def is_within(path: str, folder: str) -> bool:
    return bool(folder) and f"{path}/".startswith(f"{folder.rstrip('/')}/")


def remote_key(url: str) -> str:
    """The same for a remote's https and ssh forms, without credentials. Empty for a local path."""
    scheme, found, rest = url.strip().partition("://")
    host, _, path = rest.partition("/") if found else scheme.partition(":")
    host = host.rpartition("@")[2].partition(":")[0]
    if len(host) < 2 or "/" in host or not path:
        return ""
    return f"{host}/{path.partition('?')[0].strip('/').removesuffix('.git')}".lower()


def repository_key(folder: str) -> str:
    """The key of the repository that holds this folder, or held it. Empty when none does."""
    common = git_common_folder(folder) or git_common_folder(_without_worktree(folder))
    if not common:
        return ""
    root = os.path.dirname(common) if os.path.basename(common) in (".git", ".bare") else common
    return _remote(os.path.join(common, "config")) or plain_path(root)


def git_common_folder(folder: str) -> str:
    """The `.git` that all worktrees of this folder's repository share."""
    if not os.path.isabs(folder) or "\0" in folder:
        return ""
    user = os.path.expanduser("~")
    # A repository of dotfiles in the user's folder does not own every folder below it.
    while not os.path.exists(dot_git := os.path.join(folder, ".git")):
        folder, inner = os.path.dirname(folder), folder
        if folder == inner or plain_path(folder) == plain_path(user):
            return ""
    if link := _read(dot_git).partition("gitdir:")[2].strip():
        own = os.path.join(folder, link)
        dot_git = os.path.join(own, _read(os.path.join(own, "commondir")).strip())
    return os.path.realpath(dot_git)


def worktrees(folder: str) -> "Iterator[str]":
    """The worktrees that this folder's repository lists: deleted ones too, until git prunes."""
    common = git_common_folder(folder)
    if common and os.path.isdir(listed := os.path.join(common, "worktrees")):
        for name in os.listdir(listed):
            if dot_git := _read(os.path.join(listed, name, "gitdir")).strip():
                yield plain_path(os.path.dirname(dot_git))


def _without_worktree(path: str) -> str:
    for mark in _WORKTREE_FOLDERS:
        if mark in path:
            return path.partition(mark)[0] or path
    return path


def _expanded(path: str) -> str:
    return plain_path(os.path.expanduser(path.strip()))


def _remote(config: str) -> str:
    """Origin's key, or else the first remote's."""
    section = ""
    remotes: dict[str, str] = {}
    for line in _read(config).split("\n"):
        name, _, value = line.strip().partition("=")
        if name.startswith("["):
            section = name
        elif section.lower().startswith("[remote") and name.strip().lower() == "url":
            remotes.setdefault(section, remote_key(value.strip().strip('"')))
    return remotes.get('[remote "origin"]') or next(filter(None, remotes.values()), "")


def _read(path: str) -> str:
    if not os.path.isfile(path):
        return ""
    try:
        with open(path, "rb") as file:
            return file.read(_MAX_GIT_FILE).decode("utf-8", "replace")
    except OSError:
        return ""
