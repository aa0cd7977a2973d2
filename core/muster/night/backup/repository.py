"""The backup's git repository. It is bare, so no checked-out branch can mislead a push."""

import re
from contextlib import suppress
from pathlib import Path

from muster.base import clock
from muster.base.errors import MusterError
from muster.base.git import GitError, git, git_bytes
from muster.base.home import Home, machine_name, private_folder

FOLDER = "backup.git"
FETCHED = "refs/fetched"


def repository_of(home: Home) -> Path:
    return home.data / FOLDER


def address(home: Home, remote: str) -> str:
    """A remote as git should get it: a URL as it is, a folder as an absolute path."""
    is_url = re.match(r"[^/\\]{2,}:", remote.strip())
    return remote.strip() if is_url else str(home.expand(remote.strip()))


def prepared(home: Home) -> Path:
    """The repository, made if need be. The caller holds the backup lock."""
    repository = private_folder(repository_of(home))
    # Only Muster writes here, so any lock is one that a killed run left.
    for stale in (*repository.glob("*.lock"), *repository.glob("refs/**/*.lock")):
        stale.unlink()
    attributes = repository / "info" / "attributes"
    if not attributes.exists():
        git(repository, "init", "--bare", "--template=", "--shared=0600", ".")
        settings = {
            "user.name": "Muster",
            "user.email": f"muster@{machine_name()}",
            "core.fsync": "committed",
        }
        for key, value in settings.items():
            _git(repository, "config", key, value)
        private_folder(attributes.parent)
        attributes.write_text("* -text -filter -ident -working-tree-encoding\n", encoding="utf-8")
        attributes.chmod(0o600)
    (repository / "index").unlink(missing_ok=True)
    return repository


def set_aside_if_damaged(home: Home) -> Path | None:
    """Git never reads an object again that it has, so a commit on a damaged one seems to work."""
    repository = repository_of(home)
    if not repository.exists():
        return None
    try:
        _git(prepared(home), "fsck", "--no-dangling")
    except GitError as error:
        if not re.search(r"\b(error:|fatal:|missing|broken)", error.message.partition(FOLDER)[2]):
            raise  # git is not there, or was too slow
        aside = f"{FOLDER}.damaged-{clock.now():%Y%m%d-%H%M%S-%f}"
        return repository.rename(repository.with_name(aside))
    return None


def builds_on(repository: Path, branch: str, made: str) -> bool:
    with suppress(GitError):
        _git(repository, "merge-base", "--is-ancestor", made, f"refs/heads/{branch}")
        return True
    return False


def tip(repository: Path, branch: str) -> str | None:
    refs = _git(repository, "for-each-ref", "--format=%(objectname) %(refname)", "refs/heads")
    return _by_branch(refs).get(branch)


def commit(repository: Path, branch: str, folder: Path, message: str) -> tuple[str, bool]:
    """Record exactly what the folder holds. The commit, and whether it is a new one."""
    _git(repository, f"--work-tree={folder}", "add", "--all", "--force")
    tree, parent = _git(repository, "write-tree"), tip(repository, branch)
    if parent and _git(repository, "rev-parse", f"{parent}^{{tree}}") == tree:
        return parent, False
    parents = ("-p", parent) if parent else ()
    made = _git(repository, "commit-tree", "--no-gpg-sign", *parents, "-m", message, tree)
    _point(repository, branch, made)
    return made, True


def continue_from(repository: Path, branch: str, restored: str) -> None:
    """Have the next backup build on a restored one, so that its push is a fast-forward."""
    if own := tip(repository, branch):
        if not _git(repository, "rev-list", "--max-count=1", restored, f"^{own}"):
            return
        _git(repository, "update-ref", f"refs/replaced/{own}", own)
    _point(repository, branch, restored)


def _point(repository: Path, branch: str, at: str) -> None:
    _git(repository, "update-ref", f"refs/heads/{branch}", at)
    _git(repository, "symbolic-ref", "HEAD", f"refs/heads/{branch}")


def push(repository: Path, remote: str, branch: str, made: str) -> None:
    """Never forced. Only the remote's own word that the branch is at this commit is success."""
    try:
        _git(repository, "push", remote, f"{made}:refs/heads/{branch}")
    except GitError as error:
        said = reason(repository, error)
        hint = "The local backup was made. Mend the remote, then run `muster backup`."
        if "fetch first" in said or "non-fast-forward" in said:
            hint = (
                f"Its {branch} holds a backup that this home did not make. Bring that back with "
                "`muster restore`, or set another [backup] branch."
            )
        raise MusterError(f"The push to {remote} failed: {said}", hint=hint) from None
    found = branches(repository, remote).get(branch)
    if found != made:
        there = f"is at {found[:10]}" if found else "does not exist"
        raise MusterError(
            f"The push to {remote} seemed to work, but its {branch} {there}; {made[:10]} was sent",
            hint="Look for a hook on the remote, or a pushInsteadOf in git's settings.",
        )


def reason(repository: Path, error: MusterError) -> str:
    """Git's own complaint on one line, without its stock advice."""
    said = error.message.partition(f"{repository}: ")[2] or error.message
    lines = said.partition("fatal: Could not read from remote")[0].split("\n")
    told = (line.removeprefix("fatal: ").strip() for line in lines if not line.startswith("hint:"))
    return " ".join(filter(None, told)) or "it could not be reached"


def branches(repository: Path, remote: str) -> dict[str, str]:
    return _by_branch(_git(repository, "ls-remote", "--heads", remote))


def fetch(repository: Path, remote: str, branch: str) -> str:
    _git(repository, "fetch", "--no-tags", remote, f"+refs/heads/{branch}:{FETCHED}")
    return _git(repository, "rev-parse", FETCHED)


def unpack(repository: Path, made: str, folder: Path) -> None:
    _git(repository, "read-tree", made)
    _git(repository, f"--work-tree={folder}", "checkout-index", "--all")


def files_in(repository: Path, made: str, *folders: str) -> list[str]:
    listing = _git(repository, "ls-tree", "-r", "-z", "--name-only", made, "--", *folders)
    return [name for name in listing.split("\0") if name]


def content_at(repository: Path, branch: str, file: str) -> bytes:
    """In the last backup. Empty when that has no such file."""
    with suppress(GitError):
        return git_bytes(repository, "--git-dir=.", "cat-file", "blob", f"heads/{branch}:{file}")
    return b""


def _by_branch(listing: str) -> dict[str, str]:
    rows = (line.split() for line in listing.splitlines())
    return {ref.removeprefix("refs/heads/"): made for made, ref in rows}


def _git(repository: Path, *arguments: str) -> str:
    # Named outright, or git could settle on a repository further up, such as one for dotfiles.
    return git(repository, "--git-dir=.", *arguments)
