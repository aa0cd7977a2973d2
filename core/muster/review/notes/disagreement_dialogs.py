"""Two lines that disagree, side by side, and the dialogs that replace the older."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from muster.base.home import Home
from muster.base.text import one_line
from muster.review.item import Done, Field, Form, Line, Option, Section, Tone, section
from muster.vault.folder import history_file
from muster.vault.one_truth import Disagreement, Rewrite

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


def way_options(home: Home, ways: Sequence[Rewrite], apply: Apply) -> list[Option]:
    """Each way to mend one line, and then the person's own."""
    options = [
        rewrite_option(
            home, f"{Path(way.file).name}:{way.number}  {one_line(way.new)}", [way], apply
        )
        for way in ways
    ]
    if ways:
        label = f"{Path(ways[0].file).name}:{ways[0].number}  Write the line myself…"
        options.append(Option(label, partial(_own_words, home, ways[0], apply)))
    return options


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
