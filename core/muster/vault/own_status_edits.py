"""Confirming, rewriting and parking a status in the person's own form, which stays theirs."""

from datetime import date

from muster.base.change import Change
from muster.base.errors import MusterError
from muster.vault.dates import loose_date
from muster.vault.folder import Vault
from muster.vault.note import Note
from muster.vault.note_edits import span_of, to_history, top_of_body, with_now
from muster.vault.own_status import labels, own_status, status_section
from muster.vault.status_words import reworded


def status_text(note: Note) -> str:
    section = status_section(note)
    return "\n".join(note.lines[slice(*span_of(note, section))]) if section else ""


def confirm_status(note: Note, today: date) -> Change:
    return note.document.edited("\n".join(_reviewed(note, today)))


def rewrite_status(vault: Vault, note: Note, text: str, today: date) -> list[Change]:
    """The section reads as typed. A note that has none gets one."""
    if not text.strip():
        raise MusterError("The status would be empty", hint="Write a line, or park the note.")
    new, lines = text.strip("\n").split("\n"), list(note.lines)
    if section := status_section(note):
        lines[slice(*span_of(note, section))] = new
    else:
        lines = with_now(note, new, "Current status")
    draft = note.after(note.document.edited("\n".join(lines)))
    changed = note.document.edited("\n".join(_reviewed(draft, today)))
    gone = [line for line in status_text(note).split("\n") if line.strip() and line not in new]
    return [to_history(vault, note, gone, f"Replaced on {today}"), changed] if gone else [changed]


def park_status(note: Note) -> Change:
    lines = list(note.lines)
    label = next((one for one in labels(note) if one.kind == "status"), None)
    if label and (word := reworded(label.value, "parked")):
        lines[label.line - 1] = lines[label.line - 1][: label.column] + word
    elif label and label.line < len(note.block):
        lines[label.line - 1] = lines[label.line - 1][: label.column] + "parked"
    else:
        # To an agent's memory, a `status` field would give another meaning.
        lines = _with_label(note, "Status", "parked", field=not note.is_agent_memory)
    change = note.document.edited("\n".join(lines))
    if (own := own_status(note.after(change))) and own.state != "parked":
        raise MusterError(f"{note.file}: its status cannot be set", hint="Edit it by hand.")
    return change


def _reviewed(note: Note, today: date) -> list[str]:
    """Its lines, with the review date moved to today, or with one added."""
    lines = list(note.lines)
    for label in labels(note):
        if label.kind == "reviewed" and (old := loose_date(label.value)):
            value = f"{label.value[: old.start]}{today}{label.value[old.end :]}"
            lines[label.line - 1] = lines[label.line - 1][: label.column] + value
            return lines
    return _with_label(note, "Last reviewed", str(today), field=True)


def _with_label(note: Note, label: str, value: str, *, field: bool) -> list[str]:
    lines, name = list(note.lines), label.lower().replace(" ", "_")
    taken = any(one.name == name for one in note.fields)
    if field and note.block and not (taken or note.properties.problem):
        lines.insert(len(note.block) - 1, f"{name}: {value}")
        return lines
    at = top_of_body(note)
    above = [""] if at and lines[at - 1].strip() else []
    below = [] if at < len(lines) and not lines[at].strip() else [""]
    lines[at:at] = [*above, f"**{label}:** {value}", *below]
    return lines
