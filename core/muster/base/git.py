"""Running git so that it never prompts, hangs or follows the caller's own repository."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path

from muster.base.errors import MusterError

# Set when Muster is called from a git hook; they would redirect every command.
_INHERITED = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_PREFIX")


class GitError(MusterError):
    pass


def git(folder: Path, *arguments: str, timeout: float = 120) -> str:
    """Git's output, without the final newline."""
    return os.fsdecode(git_bytes(folder, *arguments, timeout=timeout)).removesuffix("\n")


def git_bytes(
    folder: Path,
    *arguments: str,
    timeout: float = 120,
    options: Sequence[str] = (),
    stdin: bytes = b"",
    env: Mapping[str, str] | None = None,
    fine: int = 0,
) -> bytes:
    """`options` go before the command, and `fine` is another exit code that is no failure."""
    import subprocess

    from muster.base.child_processes import NO_WINDOW

    inherited = {name: value for name, value in os.environ.items() if name not in _INHERITED}
    env = {**inherited, **(env or {})}
    env |= {"GIT_TERMINAL_PROMPT": "0", "GCM_INTERACTIVE": "never", "LC_ALL": "C"}
    env |= {"SSH_ASKPASS_REQUIRE": "never", "GIT_OPTIONAL_LOCKS": "0"}
    failed = f"git {' '.join(arguments[:3])} failed in {folder}"
    try:
        done = subprocess.run(
            ["git", "--literal-pathspecs", *options, "-C", str(folder), *arguments],
            input=stdin,
            capture_output=True,
            env=env,
            timeout=timeout,
            start_new_session=True,  # with no terminal, ssh cannot ask for a passphrase
            creationflags=NO_WINDOW,
            check=False,
        )
    except FileNotFoundError:
        raise GitError("git was not found", hint="Install git and put it on PATH.") from None
    except subprocess.TimeoutExpired:
        raise GitError(f"{failed}: no answer in {timeout:.0f} s") from None
    if done.returncode not in (0, fine):
        said = (done.stderr or done.stdout).decode("utf-8", "replace").strip()
        raise GitError(f"{failed}: {said}")
    return done.stdout


def repository_root(folder: Path) -> Path | None:
    """The nearest folder at or above this one that holds `.git`. Starts no process."""
    folder = folder.absolute()
    return next((up for up in (folder, *folder.parents) if os.path.exists(up / ".git")), None)
