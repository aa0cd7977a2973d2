"""A first note for a project, or for any subject that has none."""

import os
import re
from collections import Counter

from muster.base import clock
from muster.base.document import Document
from muster.base.errors import MusterError
from muster.vault.catalog import read_catalog
from muster.vault.dates import redated
from muster.vault.folder import INBOX, Vault, fold, is_history
from muster.vault.inbox import InboxLine
from muster.vault.note import NOW, Note
from muster.vault.routing.pending_notes import PendingNote

_NOT_IN_A_NAME = re.compile(r'[\x00-\x1f\\/:*?"<>|#^\[\]]+')


def new_note(vault: Vault, name: str, line: InboxLine) -> PendingNote:
    """Named for the line's project, it is a managed note, which that project's sessions get."""
    name = " ".join(_NOT_IN_A_NAME.sub(" ", name.removesuffix(".md")).split()).strip(". ")[:100]
    catalog, text, file = read_catalog(vault), f"# {name}\n", f"{name}.md"
    if fold(name) == fold(line.project):
        now = redated("Started from a captured fact; see the Log", clock.today())
        text = f"---\ntype: project\nstatus: active\n---\n{text}\n## {NOW}\n- {now}\n"
        projects = (entry.file for entry in catalog.managed if entry.type == "project")
        folders = Counter(one[: one.rfind("/") + 1] for one in projects)
        file = max(folders, key=folders.__getitem__, default="") + file
    if not name or file == INBOX or is_history(file):
        raise MusterError("A note cannot have that name", hint="Type another.")
    if fold(file) in map(fold, catalog.entries) or os.path.lexists(vault.root / file):
        raise MusterError(f"{file} is there already", hint="Choose it, or type another name.")
    path = vault.root / file
    return PendingNote(
        vault, Note(file, Document.of(path, None)), Note(file, Document.of(path, text.encode()))
    )
