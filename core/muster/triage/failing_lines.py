"""The join: failures, and the lines of instruction files that name the same thing."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import NamedTuple

from muster.base.errors import MusterError
from muster.base.home import Home
from muster.instructions.last_checks import last_checks
from muster.instructions.stale_line import Commit, ProjectCheck, StaleLine
from muster.instructions.written_code import WrittenCode, line_added, written_code
from muster.lessons.failure_rates import FailureRate
from muster.lessons.recurring_failures import RecurringFailure

MOST_LINES = 5
ORDERS_IT = "failing-order"
"""The rule of a line that the repository does not contradict, but that leads agents to fail."""

_PLACEHOLDER = re.compile(r".*[<>{}$\[…]|\.\.\.$")
_BY_NAME = ("program", "module", "task", "skill")
_CAN_BE_ORDERED = (*_BY_NAME, "path", "option", "other", "refused", "timeout")
_DO_ANYTHING = ("git", "gh", "python", "python3", "node", "bash", "sh", "curl")


class Onset(NamedTuple):
    commit: Commit
    did: str
    before: FailureRate
    since: FailureRate


def failures_behind(
    findings: Sequence[StaleLine], failures: Sequence[RecurringFailure]
) -> list[RecurringFailure]:
    """Those of a project's failures that are about a thing that these stale lines name."""
    return [one for one in failures if any(_is_about(one, finding) for finding in findings)]


def lines_ordering(
    checks: Mapping[str, ProjectCheck], failures: Sequence[RecurringFailure]
) -> dict[str, list[StaleLine]]:
    """By failure id: the lines that ask for the call that fails, mended if history shows how."""
    found = {}
    for project, check in checks.items():
        ours = [x for x in failures if x.project == project and x.kind.name in _CAN_BE_ORDERED]
        words = {word for one in ours for word in _first_words(one)}
        code = written_code(check, words) if words else []
        distinct = {one.code for one in code}
        for failure in ours:
            named = re.compile("|".join(map(re.escape, _first_words(failure))) or "(?!)")
            orders = set(filter(partial(_orders, failure=failure), filter(named.search, distinct)))
            lines = {(x.file, x.line): x for x in code if x.code in orders}
            if lines:
                found[failure.id] = [_as_stale(x, failure) for x in lines.values()][:MOST_LINES]
    return found


def lines_naming(home: Home, failures: Sequence[RecurringFailure]) -> dict[str, list[StaleLine]]:
    """By failure id: the stale lines behind it, or else those that order it."""
    checks = last_checks(home) if failures else {}
    ordering, found = lines_ordering(checks, failures), {}
    for one in failures:
        findings = checks[one.project].findings if one.project in checks else ()
        found[one.id] = [x for x in findings if _is_about(one, x)] or ordering.get(one.id, [])
    return found


def onset(
    check: ProjectCheck, findings: Sequence[StaleLine], failures: Sequence[RecurringFailure]
) -> Onset | None:
    """The commit after which the failures began. None if they were about as common before it."""
    failed = {session for one in failures for session in one.sessions}
    for commit, did in sorted(_commits(check, findings[0]), key=_moment, reverse=True):
        before, since = failures[0].starts.around(failed, commit.at)
        if since.failed > 1 and since.share >= 3 * before.share:
            return Onset(commit, did, before, since)
    return None


def _moment(found: tuple[Commit, str]) -> datetime:
    return found[0].at


def _commits(check: ProjectCheck, finding: StaleLine) -> Iterator[tuple[Commit, str]]:
    if finding.cause:
        yield finding.cause, "took it away"
    with suppress(MusterError, OSError):
        if added := line_added(Path(check.folder), finding):
            yield added, "wrote the line"


def _is_about(failure: RecurringFailure, finding: StaleLine) -> bool:
    kind, target = failure.kind.name, finding.target.removeprefix("./").strip("/")
    if finding.cause and len(failure.sessions) == 1 and failure.last < finding.cause.at:
        return False  # a slip from the days when the line was true
    if finding.rule in ("dead-path", "broken-link"):
        # A line may leave out the first folders of a path, but a bare name may be any file's.
        ends = [f"/{target}/"] if "/" in target else []
        starts = f"{finding.path or target}/"
        paths = {f"{one.subject}/" for one in failure.calls} if kind == "path" else ()
        return any(x.startswith(starts) or any(end in f"/{x}" for end in ends) for x in paths)
    named = finding.rule in ("dead-command", "dead-dependency") and kind in _BY_NAME
    return named and failure.example.subject == target.rpartition(" ")[2]


def _first_words(failure: RecurringFailure) -> list[str]:
    """A line with none of these does not order it."""
    if failure.kind.name in ("path", "skill", "program", "option", "task"):
        return [failure.example.subject]
    program = failure.example.program
    starts = re.findall(r"(?:^|&& )([\w./-]+)", failure.example.step)
    return [program.partition(" ")[0], *starts] if program else []


def _orders(code: str, failure: RecurringFailure) -> bool:
    kind, subject = failure.kind.name, failure.example.subject
    words = [word for word in code.split() if not _PLACEHOLDER.match(word)]
    if not words:
        return False
    if kind == "path":
        return subject in (word.removeprefix("./").rstrip("/") for word in words)
    if kind == "skill":
        return words[0] == f"/{subject}"
    if kind == "program":
        return words[0] == subject
    if kind in ("option", "task"):
        return _in_order([*failure.example.program.split(), subject], code)
    # With no subject to go by, most of the failed calls must be this very command.
    if not _is_as_exact_as(words, failure.example.program.split()):
        return False
    return words[0] in failure.example.step and (
        sum(_in_order(words, one.step) for one in failure.calls) * 2 > len(failure.calls)
    )


def _is_as_exact_as(words: list[str], program: list[str]) -> bool:
    """`pnpm` does not order `pnpm test`, but a wrapper's bare name orders all that it wraps."""
    if words[:1] != program[:1]:
        return bool(program) and words[0] not in ("cd", "echo", "head", "tail", "grep")
    return len(words) >= len(program) + (words[0] in _DO_ANYTHING)


def _in_order(words: list[str], command: str) -> bool:
    """Whether one command of a chain starts with the first word, and has the rest after it."""
    for step in re.split(r"&&|[;|]", command):
        rest = iter(re.split(r"[\s,=]+", step.strip()))
        if next(rest) == words[0] and all(word in rest for word in words[1:]):
            return True
    return False


def _as_stale(one: WrittenCode, failure: RecurringFailure) -> StaleLine:
    new = _mended_code(one.code, failure)
    does = "names the missing path" if failure.kind.name == "path" else "asks for the failing call"
    message = f"The line {does}" + (", and the mend is what worked" if new else "")
    advice = "Reword it, or take it out."
    return StaleLine(
        one.file, one.line, ORDERS_IT, message, advice, one.code, one.text, one.code, new
    )


def _mended_code(code: str, failure: RecurringFailure) -> str:
    """The fix, if it is one word for others, or words before the program."""
    subject, changes = failure.example.subject, failure.example.change.split()
    if not failure.fix:
        return ""
    if failure.kind.name == "path" and changes == [f"+{failure.fix}"]:
        return code.replace(subject, failure.fix)
    dropped = [word[1:] for word in changes if word[0] == "-"]
    added = " ".join(word[1:] for word in changes if word[0] == "+")
    words = code.split()
    if not dropped and f"{added} {words[0]}" in failure.fix:
        return f"{added} {code}"
    if len(dropped) == 1 and dropped[0] in words and added in failure.fix:
        return " ".join(filter(None, (added if word == dropped[0] else word for word in words)))
    return ""
