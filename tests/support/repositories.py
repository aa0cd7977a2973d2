"""Real git repositories, made a commit at a time."""

import os
import subprocess


def run_git(root, *arguments):
    command = ["git", "-C", str(root), *arguments]
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def put(root, files):
    """None deletes a file, and the folders that this empties."""
    for name, text in files.items():
        path = root / name
        if text is None:
            path.unlink()
            while not any((path := path.parent).iterdir()):
                path.rmdir()
        else:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(text if isinstance(text, bytes) else text.encode())


def committed(root, *commits):
    """Each commit is a day after the one before."""
    if not (grows := (root / ".git").exists()):
        root.mkdir(parents=True, exist_ok=True)
        run_git(root, "init", "-q", "--template=")
    first = int(run_git(root, "rev-list", "--all", "--count")) + 1 if grows else 1
    for day, files in enumerate(commits, first):
        put(root, files)
        run_git(root, "add", "-A")
        when = f"2026-03-{day:02}T12:00:00Z"
        env = {**os.environ, "GIT_AUTHOR_DATE": when, "GIT_COMMITTER_DATE": when}
        subprocess.run(
            ["git", "-C", root, "-c", "maintenance.auto=0", "commit", "-qm", f"Step {day}"],
            check=True,
            env=env,
        )
    return root
