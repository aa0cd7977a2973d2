"""What the earlier steps of a command line mean for a later one."""

import re

from muster.detect.evidence.checks.paths import in_project, moved_to
from muster.detect.evidence.checks.steps import Step
from muster.logs.turn import Call


def runs_elsewhere(steps: tuple[Step, ...], place: int, roots: tuple[str, ...]) -> bool:
    """Only where the line gives the whole path: a log's folder may be from after a `cd`."""
    folder = folder_at(steps, place, ".")
    return (
        folder.startswith("/")
        and not folder.startswith("/dev/null")
        and in_project(".", folder, roots) is None
    )


def folder_at(steps: tuple[Step, ...], place: int, folder: str) -> str:
    for step in steps[:place]:
        if len(words := step.command.words) == 2 and words[0] in ("cd", "pushd"):
            folder = moved_to(folder, words[1])
    words = steps[place].command.words
    return moved_to(folder, words[2]) if words[1:2] == ["-C"] and words[2:] else folder


def stops_the_line(steps: tuple[Step, ...], run: int, place: int, call: Call) -> bool:
    """Whether the step at `place` runs only if the check passes."""
    if steps[run].piped or steps[run].command.then == "&":
        return "PIPESTATUS" in call.command
    joins = [step.command.then for step in steps[run:place] if not step.command.captured]
    if joins[:1] == ["||"]:
        return _exits(steps[run + 1 : place])
    branches = r"(?m)(^|[;&] *)(set -[a-z]*e|if[ (])"
    return {*joins} <= {"&&", "|"} or re.search(branches, call.command) is not None


def _exits(steps: tuple[Step, ...]) -> bool:
    return any(step.command.program in ("exit", "return") for step in steps)
