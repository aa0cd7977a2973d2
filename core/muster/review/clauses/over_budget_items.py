"""Instruction files that make every session start over its budget. Muster never trims them."""

import os
from functools import partial

from muster.agents.profiles import profile
from muster.base.home import Home
from muster.base.project import project_name
from muster.context.budgets import Loaded, LoadedFile, always_loaded, kilobytes
from muster.decisions.record import Answer, decide, latest
from muster.instructions.last_checks import checked_folders
from muster.review.item import (
    Choice,
    Done,
    Edit,
    Item,
    Kind,
    Line,
    Option,
    Pick,
    Section,
    Step,
    Tone,
    Urgency,
    section,
)
from muster.review.marks import Mark

LARGEST, GROWTH, BAR = 8, 1.2, 12
WELL_OVER = 1.1
"""A few lines over the budget are not worth a place on Today."""


def items(home: Home) -> list[Item]:
    projects = {folder: project for project, folder in checked_folders(home).items()}
    over = [load for load in always_loaded(home, projects) if load.over]
    left, found = latest(home, KIND.name), dict[str, Item]()
    # What loads everywhere comes first, so that one large file is one item, whoever loads it.
    for load in sorted(over, key=lambda load: (load.folder is not None, -load.size)):
        key = os.path.realpath(_largest(load).path)
        if key not in found and (key not in left or load.size > left[key].detail["size"] * GROWTH):
            project = projects.get(load.folder, "") if load.folder else ""
            found[key] = _item(home, key, load, project)
    return list(found.values())


def _largest(load: Loaded) -> LoadedFile:
    return max(load.files, key=lambda file: file.size)


def _item(home: Home, key: str, load: Loaded, project: str) -> Item:
    def leave() -> Step:
        said = f"Left {name} at {kilobytes(load.size)}"
        decide(home, said, Answer(KIND.name, key, "left", {"size": load.size}))
        return Done(f"{said}. It comes back if it grows by a fifth.", Mark.DROPPED)

    name, where = _largest(load).path.name, project_name(project) if project else "every project"
    return Item(
        key,
        f"{kilobytes(load.size)} · {name} · {where}",
        "Every session loads all of this. Shorten it?",
        partial(_card, home, load),
        (
            Choice("o", "Open", partial(_open, load), "Open a large section in your editor."),
            Choice("n", "Leave", leave, "Leave it, until it grows by a fifth."),
        ),
        Urgency.LOW if load.size > load.target * WELL_OVER else Urgency.OPTIONAL,
        project=project,
        can_wait=True,
    )


def _sections(load: Loaded) -> list[tuple[str, Edit]]:
    parts = [(part, file) for file in load.files for part in file.sections]
    parts.sort(key=lambda pair: -pair[0].size)
    rows = []
    for part, file in parts[:LARGEST]:
        bar = "█" * max(round(BAR * part.size / parts[0][0].size), 1)
        inside = f" · {file.path.name}" if load.files[1:] else ""
        row = f"{kilobytes(part.size):>8} {bar:<{BAR}} {part.heading}{inside}"
        rows.append((row, Edit(file.path, part.line)))
    return rows


def _card(home: Home, load: Loaded) -> list[Section]:
    total = (
        f"{profile(load.agent).title} loads {kilobytes(load.size)} into every session."
        f" The budget is {kilobytes(load.target)}."
    )
    files = sorted(load.files, key=lambda file: -file.size)[:LARGEST]
    sizes = [Line(f"{kilobytes(f.size):>8} {home.short(f.path)}", clip=True) for f in files]
    advice = (
        "Move what few tasks need into a file of its own, and leave a line that points to it."
        " The budget is always_loaded_kb under [context] in your settings."
    )
    return [
        section("", Line(total, Tone.WARN), *sizes),
        section("Largest sections", *(Line(row, clip=True) for row, _ in _sections(load))),
        section("", Line(advice, Tone.QUIET)),
    ]


def _open(load: Loaded) -> Step:
    options = (Option(row, partial(Edit, at.path, at.line)) for row, at in _sections(load))
    return Pick("Open which section?", tuple(options))


KIND = Kind(
    "over-budget",
    ("instruction file is over its budget", "instruction files are over their budget"),
    "Shorten",
    items,
)
