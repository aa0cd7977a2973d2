"""Two lines that disagree, side by side, and the dialogs that replace the older."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import date
from functools import partial
from pathlib import Path

from muster.base.home import Home
from muster.review.item import Done, Field, Form, Line, Option, Section, Tone, section
from muster.vault.folder import history_file
from muster.vault.one_truth import Disagreement, Rewrite, as_it_is, rewrites

Apply = Callable[[Sequence[Rewrite]], str]


def shown_file(home: Home, file: str) -> str:
    return home.short(Path(file)) if Path(file).is_absolute() else file


def old_side(home: Home, one: Disagreement) -> Section:
    place = f"{shown_file(home, one.note.file)}:{one.line.number}"
    marks = () if one.clash.what == "whole" else (one.clash.old,)
    heading = f"{place}, {one.section}" if one.section else place
    return section(heading, Line(one.line.text, Tone.WARN, marks))


def rewrite_option(home: Home, label: str, edits: Sequence[Rewrite], apply: Apply) -> Option:
    return Option(label, lambda: Done(apply(edits)), tuple(preview(home, edit) for edit in edits))


def way_options(home: Home, one: Disagreement, fact: str, day: date, apply: Apply) -> list[Option]:
    """Each way to mend one line, and then the person's own."""
    ways = rewrites(one, fact, day)
    start = ways[0] if ways else as_it_is(one)
    own = Option(_label(start, "write the line myself…"), partial(_own_words, home, start, apply))
    return [*(rewrite_option(home, _label(way, way.how), [way], apply) for way in ways), own]


def _label(way: Rewrite, how: str) -> str:
    return f"{Path(way.file).name}:{way.number}: {how}"


def _own_words(home: Home, way: Rewrite, apply: Apply) -> Form:
    return Form(
        "The new line",
        (Field("line", "Line", way.new),),
        lambda values: Done(apply([_worded(way, values["line"])])),
        aside=lambda values: [preview(home, _worded(way, values["line"]))],
    )


def _worded(way: Rewrite, text: str) -> Rewrite:
    return replace(way, new=text.replace("\n", " ").rstrip())


def preview(home: Home, edit: Rewrite) -> Section:
    return section(
        f"{shown_file(home, edit.file)}:{edit.number}",
        *(Line(f"was: {line.strip()}", Tone.BAD) for line in edit.old),
        Line(f"new: {edit.new.strip() or 'nothing'}", Tone.GOOD),
        Line(f"The old line moves to {Path(history_file(edit.file)).name}.", Tone.QUIET),
    )
