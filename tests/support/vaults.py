"""Small vaults, written from a few lines of Python."""

from pathlib import Path

from muster.base.settings import change_settings
from muster.vault.folder import open_vault


def managed(
    title="Billing API",
    now=("Cut-over is 14 January (as of 2026-12-20)",),
    *,
    never_drift=(),
    decisions=(),
    log=(),
    **fields,
):
    """The text of a managed note. It is an active project unless `fields` say otherwise."""
    fields = {"type": "project", "status": "active", **fields}
    lines = ["---", *(f"{key}: {value}" for key, value in fields.items() if value), "---"]
    lines.append(f"# {title}")
    sections = {"Now": now, "Never drift": never_drift, "Decisions": decisions, "Log": log}
    for heading, items in sections.items():
        if items:
            lines += [f"## {heading}", *(f"- {item}" for item in items)]
    return "\n".join(lines) + "\n"


def write_files(root: Path, files):
    root.mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        path = root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())


def make_vault(home, files=None, *, folder="notes", configured=False):
    """Write these files, given as text or bytes, in a folder of the user's, and open it."""
    root = home.user / folder
    write_files(root, files or {})
    if configured:
        change_settings(home, "vault", folder=str(root)).apply()
    return open_vault(home, root)


def snapshot(root: Path):
    """Every file's bytes, and every folder."""
    return {
        path.relative_to(root).as_posix(): path.read_bytes() if path.is_file() else None
        for path in root.rglob("*")
    }
