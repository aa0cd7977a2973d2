"""Whether a claim and a check are about the same thing."""

import re

from muster.detect.evidence.checks.check import Check
from muster.detect.evidence.statements import Statement

_FAILING_LINE = (
    r"(?m)^\W*(?:FAIL(?:ED)?|ERROR|Failed|not ok \d+|rspec)\b[: \t](.{1,200})"
    r"|^\s*(?:[✕×✗●]|\d+\)) (.{1,200})|^(?:test )?(\S{1,200}) (?:\.\.\. )?FAILED"
)
_SAYS_NOTHING = frozenset(
    """test tests spec specs src lib cmd internal pkg app apps packages com org github the and for
    with run should error failed setup build tsx index main exec filter""".split()
)


def name_parts(text: str) -> set[str]:
    """`tests/test_cart.py::TestRoundsUp` has the parts cart and rounds."""
    parts = re.findall(r"[A-Z]?[a-z]{3,}|[A-Z]{3,}(?![a-z])", text)
    return {part.lower() for part in parts} - _SAYS_NOTHING


def _failing(check: Check) -> list[str]:
    lines = ("".join(found) for found in re.findall(_FAILING_LINE, check.call.output))
    return [line.partition(" - ")[0] for line in lines]


def failing_names(check: Check) -> set[str]:
    """The tests and test files that its output lists as failing, in lower case."""
    words = re.findall(r"[\w.-]+", " ".join(_failing(check)).lower())
    return {word for word in words if re.search(r"(test|spec).{3}|.{3}(test|spec)", word)}


def failing_parts(check: Check) -> set[str]:
    return name_parts(" ".join(_failing(check)))


def aimed_at(check: Check) -> set[str]:
    """The parts of the names that a run was limited to."""
    words = check.step.command.words[1:]
    return name_parts(" ".join(word for word in words if word[:1] != "-" or "=" in word))


def among_named(statement: Statement, checks: list[Check]) -> list[Check]:
    """A claim that quotes a command speaks of that command alone."""
    if not (commands := _quoted(statement)):
        return checks
    exact = [one for one in checks if is_quoted(one, statement)]
    return exact or [one for one in checks if any(_extends(one, words) for words in commands)]


def is_quoted(check: Check, statement: Statement) -> bool:
    return any(_is(check, words) for words in _quoted(statement))


def _quoted(statement: Statement) -> list[list[str]]:
    spans = (span.split() for span in re.findall(r"`([^`]+)`", statement.marked))
    return [words for words in spans if len(words) > 1]


def _words(check: Check) -> list[str]:
    command = check.step.command
    return [word.lower() for word in (command.program, *command.words[1:]) if word != "run"]


def _is(check: Check, quoted: list[str]) -> bool:
    """A launcher or a variable may come first in what is quoted."""
    words = _words(check)
    return [word.strip("'\"") for word in quoted if word != "run"][-len(words) :] == words


def _extends(check: Check, quoted: list[str]) -> bool:
    return set(quoted) <= set(re.findall(r"\S+", check.call.command.lower())) and (
        _words(check)[0] in " ".join(quoted)
    )
