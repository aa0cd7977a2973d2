"""Decisions are append-only. Telling that one was rewritten takes a memory of what it said.

That memory is each decision as the linter first saw it. For a note that it has never seen, in a
vault under git, it starts from the last commit.
"""

import json
import os
import re
import zlib
from collections.abc import Iterable, Mapping
from contextlib import suppress
from datetime import date
from pathlib import Path

from muster.base.change import Change
from muster.base.document import Document
from muster.base.errors import MusterError
from muster.base.git import GitError, git, repository_root
from muster.base.text import one_line
from muster.base.words import words
from muster.vault.cache import keep, kept
from muster.vault.catalog import Catalog
from muster.vault.folder import Vault, history_file
from muster.vault.note import DECISIONS, Note, NoteLine, read_note
from muster.vault.note_brief import Contents
from muster.vault.note_checks.finding import LintFinding

RULE = "decision-rewritten"
MAX_FROM_GIT = 200

# Obsidian rewrites these by itself when a note is renamed.
_LINK_TARGET = re.compile(r"\[\[[^\[\]]*\]\]|\]\([^()]*\)")


def decision_findings(
    catalog: Catalog, contents: Mapping[str, Contents], today: date
) -> list[LintFinding]:
    vault = catalog.vault
    stored: dict[str, list[str]] = json.loads(kept(vault, "decisions") or b"{}")
    files = [file for file in contents if catalog.entries[file].type or file in stored]
    seen = _committed(vault, [file for file in files if file not in stored]) | stored
    accepted = set(Document.read(accepted_file(vault)).text.split("\n"))
    findings = []
    for file in files:
        before, lines = seen.get(file, []), contents[file].decisions
        if before == [line.text for line in lines]:
            seen[file] = before
            continue
        lost = _lost(vault, file, before, lines) if catalog.entries[file].type else []
        reported = [f for text in lost if _mark(f := _finding(file, text, lines)) not in accepted]
        findings += reported
        # Today's decision may still be reworded.
        settled = [line.text for line in lines if line.text in before or line.day != today]
        # A rewrite must not be remembered as a decision, or undoing it would be one too.
        seen[file] = before if reported else settled + lost
    present = catalog.listing.notes.keys() | {lost.file for lost in catalog.unseen}
    if (current := {file: texts for file, texts in seen.items() if file in present}) != stored:
        keep(vault, "decisions", json.dumps(current).encode())
    return findings


def accepted_file(vault: Vault) -> Path:
    return vault.home.data / "vaults" / vault.key / "accepted-rewrites.txt"


def accept_rewrites(vault: Vault, findings: Iterable[LintFinding]) -> Change:
    """Stop reporting these: the person meant them."""
    document = Document.read(accepted_file(vault))
    marks = "".join(f"{_mark(finding)}\n" for finding in findings if finding.rule == RULE)
    return document.edited(document.text + marks)


def _mark(finding: LintFinding) -> str:
    return f"{zlib.crc32(finding.fix.encode()):08x} {one_line(finding.file, 1_000)}"


def _wording(text: str) -> str:
    return " ".join(words(_LINK_TARGET.sub(" ", text)))


def _lost(vault: Vault, file: str, before: list[str], lines: list[NoteLine]) -> list[str]:
    """Those that neither stand in the section nor were moved to the history file."""
    standing = {_wording(line.text) for line in lines} | {""}
    lost = [text for text in before if _wording(text) not in standing]
    if lost:
        with suppress(MusterError):
            standing = {_wording(line.text) for line in read_note(vault, history_file(file)).body()}
            lost = [text for text in lost if _wording(text) not in standing]
    return lost


def _finding(file: str, text: str, lines: list[NoteLine]) -> LintFinding:
    said = set(words(text))
    nearest = max(lines, key=lambda line: len(said.intersection(words(line.text))), default=None)
    message = f"A past decision was changed or removed: “{one_line(text, 80)}”"
    fix = (
        f"Put back “{one_line(text, 2_000)}” and add a new dated line, "
        "or accept the change with `muster lint --accept-rewrites`."
    )
    return LintFinding(file, nearest.number if nearest else 1, RULE, message, fix)


def _committed(vault: Vault, files: list[str]) -> dict[str, list[str]]:
    """The decisions in HEAD, for those of these notes that differ from it."""
    top, found = repository_root(vault.root), {}
    if not files or top is None:
        return {}
    prefix = "".join(f"{part}/" for part in vault.root.relative_to(top).parts)
    with suppress(GitError):
        status = git(vault.root, "status", "--porcelain", "-z", "--no-renames", "-uno", "--", ".")
        changed = {row[3:].removeprefix(prefix) for row in status.split("\0") if "M" in row[:2]}
        for file in sorted(changed.intersection(files))[:MAX_FROM_GIT]:
            with suppress(MusterError):  # staged, but not in HEAD yet
                raw = os.fsencode(git(vault.root, "cat-file", "blob", f"HEAD:./{file}"))
                note = Note(file, Document.of(vault.root / file, raw))
                found[file] = [line.text for line in note.section_lines(DECISIONS)]
    return found
