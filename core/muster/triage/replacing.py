"""Settling a disagreement for the newer side. Each is one decision, which undo takes back."""

from collections.abc import Sequence
from pathlib import Path

from muster.base import clock
from muster.base.change import Change
from muster.base.errors import MusterError
from muster.base.text import count
from muster.decisions.record import Answer, decide
from muster.golden.questions import golden_file
from muster.golden.replaced import with_question
from muster.triage.inbox_answers import taking
from muster.vault.folder import Vault, configured_vault
from muster.vault.inbox import InboxLine
from muster.vault.inbox_routing import PendingNote
from muster.vault.note import read_note, without_bullet
from muster.vault.one_truth import Disagreement, Rewrite, rewrites, rewritten
from muster.vault.routing.journal import line_id


def best_rewrites(found: Sequence[Disagreement], line: InboxLine) -> list[Rewrite]:
    day = line.day or clock.today()
    return [way for one in found for way in rewrites(one, line.fact, day)[:1]]


def replace_lines(vault: Vault, source: str, edits: Sequence[Rewrite]) -> str:
    """Put an inbox line's fact in these lines' place."""
    if not edits:
        raise MusterError("It disagrees with no line that can be replaced", hint="File it instead.")
    with taking(vault, source) as (inbox, lines):
        line, first = lines[0], edits[0]
        changes = rewritten(vault, edits, clock.today())
        if not any(
            line.fact in edit.new for edit in edits
        ):  # only its value went in: keep its words
            saved = read_note(vault, first.file)
            draft = PendingNote(vault, saved, saved.after(changes[first.file][-1]))
            draft.log(line)
            changes[first.file][-1] = draft.changes().get(first.file, changes[first.file][-1])
        where = f"{first.file}:{first.number}" if len(edits) == 1 else count(len(edits), "line")
        decide(
            vault.home,
            f"Replaced {where}",
            Answer("inbox", line_id(source), "replaced"),
            changes=[
                *(change for pair in changes.values() for change in pair),
                *question_changes(vault, edits, line.fact),
                inbox.without(lines),
            ],
        )
    return f"Replaced {where}."


def question_changes(vault: Vault, edits: Sequence[Rewrite], fact: str) -> list[Change]:
    """The eval reads only the vault, so a line of another store leaves no question."""
    inside = [edit for edit in edits if not Path(edit.file).is_absolute()]
    graded = (own := configured_vault(vault.home)) and own.root == vault.root
    if not inside or not (graded or (vault.root / "_eval").is_dir()):
        return []
    edit, old = inside[0], " ".join(map(without_bullet, inside[0].old))
    note = read_note(vault, edit.file)
    return [with_question(golden_file(vault.root), note, edit.number, old, fact).change]
