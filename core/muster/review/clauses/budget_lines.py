"""An instruction file's size against the budget for what an agent always loads."""

from collections.abc import Iterable
from pathlib import Path

from muster.agents.profiles import profile
from muster.base.home import Home
from muster.context.budgets import kilobytes, loading
from muster.review.item import Line, Tone


def budget_lines(home: Home, folder: Path, files: Iterable[Path]) -> list[Line]:
    """A line for each of these files that is loaded into every session."""
    lines = []
    for file, load in loading(home, folder, files):
        verdict = "over" if load.over else "within"
        whole = "" if file.size == load.size else f" of the {kilobytes(load.size)}"
        text = (
            f"{file.path.name} is {kilobytes(file.size)}{whole} that {profile(load.agent).title}"
            f" loads every time: {verdict} the budget of {kilobytes(load.target)}."
        )
        lines.append(Line(text, Tone.WARN if load.over else Tone.QUIET))
    return lines
