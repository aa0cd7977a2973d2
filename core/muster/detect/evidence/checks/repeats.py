"""One command line that makes the same check more than once: a second go, a loop, a retry."""

import re

from muster.detect.evidence.checks.purpose import CheckRole
from muster.detect.evidence.checks.steps import Step, shown

_LOOPS = r"\b(for|while|until)\b[^\n]{0,200}[;\n]\s*do\b|\bforeach\b|(?i:retry|retries|re-?runs?)\b"
_LAST_LINES = 60


def goes_of(steps: tuple[Step, ...], number: int) -> list[int]:
    """The steps that are this one again, give or take an option."""
    aim = _aim(steps[number])
    return [n for n, step in enumerate(steps) if _aim(step) == aim]


def _aim(step: Step) -> list[str]:
    if CheckRole.PUSH in step.purpose.roles:  # a second try often spells out the remote
        return ["push"]
    return [word for word in step.command.words if not word.startswith("-")]


def loops(line: str) -> bool:
    return re.search(_LOOPS, line) is not None


def passing_end(step: Step, role: CheckRole, output: str) -> str:
    """What follows the last failure, if that shows a pass."""
    lines, end = output.split("\n")[-_LAST_LINES:], ""
    for first in reversed(range(len(lines))):
        rest = "\n".join(lines[first:])
        said = shown(step, role, rest).passed
        if said is False:
            break
        end = rest if said else end
    return end
