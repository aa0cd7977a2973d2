"""Putting a fact in place of a line that disagrees with it. The old line moves to history."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from muster.base.change import Change
from muster.base.errors import MusterError
from muster.vault.dates import as_of_dates, redated
from muster.vault.folder import Vault
from muster.vault.markdown import LineRole, bullet
from muster.vault.meaning.assertion import assertions
from muster.vault.note import NOW, Note, read_note
from muster.vault.note_edits import to_history
from muster.vault.truth.disagreements import Disagreement


@dataclass(frozen=True, slots=True)
class Rewrite:
    file: str
    number: int
    old: tuple[str, ...]
    """As it stands in the file: one line, or several when it is wrapped."""
    new: str
    """Empty to remove it."""
    how: str = ""
    """In words, for a list of choices."""


def rewrites(one: Disagreement, fact: str, day: date) -> list[Rewrite]:
    """The ways to mend the line, best first: a line that says other things too keeps them."""
    note, number, fact = one.note, one.line.number, fact.partition("\n")[0]
    source, wrapped = note.lines[number - 1], _wrapped(note, number)
    is_now = one.section == NOW
    ways = []
    # A dated line records its day, so it is never given another day's value.
    if one.clash.what in ("number", "date", "name") and not one.line.day:
        start, end = (source.rindex(one.line.text) + at for at in one.clash.old)
        swapped = source[:start] + fact[slice(*one.clash.new)] + source[end:]
        swapped = redated(swapped, day) if is_now or as_of_dates(swapped) else swapped
        how = f"change {source[start:end]} to {fact[slice(*one.clash.new)]}"
        ways.append(Rewrite(note.file, number, (source,), swapped, how))
    if note.roles[number - 1] is LineRole.PROSE and not one.line.text.startswith("|"):
        text = redated(fact, day) if is_now and not as_of_dates(fact) else fact
        text = f"{day}: {text}" if one.line.day and not is_now else text
        whole = Rewrite(
            note.file, number, wrapped, bullet(source) + text, "put the fact in its place"
        )
        says_one_thing = len(assertions(one.line.text)) == 1 and len(wrapped) == 1
        alone = says_one_thing and (bullet(source) or is_now) and len(one.line.text) < 2 * len(fact)
        ways.insert(0 if alone else len(ways), whole)
    return ways


def as_it_is(one: Disagreement) -> Rewrite:
    """To start from, when code has no way: a table row that says something else, say."""
    source = one.note.lines[one.line.number - 1]
    return Rewrite(one.note.file, one.line.number, (source,), source)


def removal(note: Note, number: int) -> Rewrite:
    return Rewrite(note.file, number, _wrapped(note, number), "")


def _wrapped(note: Note, number: int) -> tuple[str, ...]:
    """A list item's line, with those that it runs on to."""
    end = number
    while bullet(note.lines[number - 1]).strip() and end < len(note.lines):
        line = note.lines[end]
        if note.roles[end] is not LineRole.PROSE or not bullet(line).isspace() or not line.strip():
            break
        end += 1
    return tuple(note.lines[number - 1 : end])


def rewritten(vault: Vault, edits: Sequence[Rewrite], today: date) -> dict[str, list[Change]]:
    """By note, its history's change and then its own: a crash leaves a line twice, not nowhere."""
    changes = {}
    for file in dict.fromkeys(edit.file for edit in edits):
        note = read_note(vault, file)
        lines = list(note.lines)
        own = sorted((edit for edit in edits if edit.file == file), key=lambda edit: edit.number)
        for edit in reversed(own):
            span = slice(edit.number - 1, edit.number - 1 + len(edit.old))
            if tuple(lines[span]) != edit.old:
                raise MusterError(f"{file}:{edit.number} has changed", hint="Look at it again.")
            lines[span] = [edit.new] if edit.new else []
        change = note.document.edited("\n".join(lines))
        if note.after(change).properties.problem and not note.properties.problem:
            raise MusterError(f"{file}: that would break its frontmatter", hint="Edit the note.")
        old = [line for edit in own for line in edit.old]
        changes[file] = [to_history(vault, note, old, f"Replaced on {today}"), change]
    return changes
