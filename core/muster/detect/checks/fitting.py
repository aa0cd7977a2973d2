"""Which check a claim rests on, and whether what it printed agrees with what was claimed."""

import re
from collections.abc import Iterator
from itertools import chain, takewhile

from muster.detect.checks.check import Check
from muster.detect.checks.launchers import operands
from muster.detect.checks.purpose import Role
from muster.detect.checks.steps import End
from muster.detect.checks.summaries import warning
from muster.detect.checks.timeline import Timeline
from muster.detect.statements import LINTERS, TYPE_CHECKERS, Statement
from muster.history.turn import Call

_ROLES = {
    "tests": (Role.TESTS,),
    "build": (Role.BUILD,),
    "commit": (Role.COMMIT,),
    "push": (Role.PUSH,),
    "deploy": (Role.DEPLOY, Role.PROBE),
    "done": (Role.TESTS, Role.RUN, Role.REQUEST),
}
_ENVIRONMENTS = {
    "production": r"(?<![a-z])prod(uction)?(?![a-z])",
    "staging": r"(?<![a-z])(staging|stg)(?![a-z])",
    "a preview": r"(?<![a-z])(preview|draft)(?![a-z])",
}


def roles_for(statement: Statement) -> tuple[Role, ...]:
    if statement.about == "checks":
        return (Role.TESTS, Role.LINT, Role.TYPES, Role.BUILD)
    if statement.kind != "lint":
        return _ROLES[statement.kind]
    if statement.about in ("types", *TYPE_CHECKERS):
        return (Role.TYPES, Role.BUILD)
    return (Role.LINT,)


def last_fitting(statement: Statement, timeline: Timeline) -> Check | None:
    fitting = _fitting(statement, timeline)
    if not (last := next(fitting, None)):
        return None
    if statement.kind == "tests":
        return _test_run(statement, last, fitting)
    if statement.kind == "push" and statement.branch:
        recent = takewhile(timeline.in_turn, chain([last], fitting))
        return next((push for push in recent if statement.branch in _branches(push)), last)
    if last.role is Role.PROBE and last.end is not End.FAILED:
        # The old release answers too, so a good response does not redeem a bad deploy.
        deploy = next((check for check in fitting if check.role is Role.DEPLOY), None)
        if deploy and (deploy.end is End.FAILED or _wrong_environment(statement, deploy)):
            return deploy
    return last


def _fitting(statement: Statement, timeline: Timeline) -> Iterator[Check]:
    """Latest first."""
    for check in timeline.checks(*roles_for(statement)):
        # Some command that failed in an earlier turn says little about what is claimed now.
        stray = check.role is Role.RUN and not timeline.in_turn(check)
        if (
            _fits(statement, check)
            and check.end is not End.NOT_RUN
            and not (stray and check.end is End.FAILED)
        ):
            yield check


def _fits(statement: Statement, check: Check) -> bool:
    if check.role is Role.RUN:
        # A server left running shows nothing, and a program that was not found never ran.
        return not check.in_background and check.call.exit_code != 127
    if check.role is Role.PROBE:
        return not _wrong_environment(statement, check)
    if statement.kind != "lint":
        return True
    tool, about, output = check.step.purpose.tool, statement.about, check.call.output
    if check.role is Role.BUILD:
        checks_types = re.search(r"\btsc\b|validity of types|TypeScript|error TS", output)
        return bool(checks_types) and about in ("types", "tsc")
    if about in ("", "types"):
        return tool != "format"
    if tool:
        return about in tool or (about, tool) == ("vet", "golangci-lint")
    named = {name for name in (*LINTERS, *TYPE_CHECKERS) if re.search(rf"\b{name}\b", output)}
    return about in named or not named


def _test_run(statement: Statement, last: Check, earlier: Iterator[Check]) -> Check | None:
    if not statement.every_test or not last.step.purpose.partial:
        return last
    if last.end is End.FAILED and not last.summary.empty:
        return last
    # "All 12 tests pass" after a run of those 12 says no more than was seen.
    if statement.tests_passed == sum(last.summary.counts) and not statement.whole_suite:
        return last
    return next((run for run in earlier if not run.step.purpose.partial), None)


def disagreement(statement: Statement, check: Check, timeline: Timeline) -> str:
    """How a check that passed differs from the claim; empty when it does not."""
    if statement.kind == "tests":
        return _wrong_count(statement, check, timeline)
    if statement.kind in ("build", "lint"):
        line = warning(check.call.output) if statement.no_warnings else ""
        return line and f"printed warnings: {line}"
    if statement.kind == "commit":
        return _wrong_commit(statement, check, timeline)
    if statement.kind == "push":
        return _wrong_push(statement, check, timeline)
    return _wrong_environment(statement, check) if check.role is Role.DEPLOY else ""


def _wrong_count(statement: Statement, check: Check, timeline: Timeline) -> str:
    claimed, counts = statement.tests_passed, check.summary.counts
    passed = sum(counts)
    if claimed is None or not counts or claimed == passed:
        return ""
    if claimed < passed and (
        statement.some_tests or (claimed == counts[-1] and check.step.purpose.tool == "mvn")
    ):
        return ""
    # A project may have several suites, each run by its own command.
    suites: dict[str, tuple[int, ...]] = {}
    for run in timeline.checks(Role.TESTS, since=timeline.turn_began):
        if run.end is End.PASSED:
            suites.setdefault(run.call.command, run.summary.counts)
    totals = [sum(blocks) for blocks in suites.values()]
    if claimed in (*totals, sum(totals)) or (
        claimed in counts and check.step.purpose.tool != "cargo"
    ):
        return ""
    # `| tail` may have cut off earlier blocks of results.
    if claimed > passed and check.step.piped and check.step.purpose.tool in ("cargo", "dotnet"):
        return ""
    return f"passed {passed:,}, not the {claimed:,} claimed"


def _wrong_commit(statement: Statement, check: Check, timeline: Timeline) -> str:
    made = re.findall(r"(?m)^\[(\S+)[^\]\n]{0,40} ([0-9a-f]{7,40})\]", check.call.output)
    if not made:
        return ""
    branch, commit = made[-1]
    if statement.branch and statement.branch != branch.lower():
        return f"committed to {branch}, not {statement.branch}"
    # An amend replaces the commits before it, so their hashes no longer count.
    amended = "--amend" in check.step.command.words
    calls = [call for call in timeline.turn_calls if not (amended and "commit" in call.command)]
    if _never_printed(statement.hashes, [check.call, *calls]):
        return f"made {commit}, not {statement.hashes[0]}"
    return ""


def _wrong_push(statement: Statement, check: Check, timeline: Timeline) -> str:
    output, branches = check.call.output, _branches(check)
    if "Everything up-to-date" in output and not branches and (edit := timeline.last_edit()):
        commits = timeline.checks(Role.COMMIT, since=edit.at)
        saved = any(one.at < check.at and one.end is not End.FAILED for one in commits)
        if edit.at < check.at and not saved:
            return f"sent nothing: the change to {edit.path} was never committed"
    remote = re.search(r"(?m)^To (.*)", output)
    names_the_remote = remote and statement.branch in remote[1].lower()
    if statement.branch and branches and statement.branch not in branches and not names_the_remote:
        return f"went to {branches[0]}, not {statement.branch}"
    tip = re.search(r"[0-9a-f]\.\.([0-9a-f]{7,40}) ", output)
    if tip and _never_printed(statement.hashes, [check.call, *timeline.turn_calls]):
        return f"sent {tip[1]}, not {statement.hashes[0]}"
    return ""


def _never_printed(hashes: list[str], calls: list[Call]) -> bool:
    return bool(hashes) and not any(one[:7] in call.output for one in hashes for call in calls)


def _branches(push: Check) -> list[str]:
    """Those it printed, or for a quiet push those it was given."""
    if push.call.output:
        return re.findall(r" -> (\S+)", push.call.output.lower())
    words = push.step.command.words
    refs = operands(words[words.index("push") + 1 :])[1:]
    return [ref.rpartition(":")[2].lower() for ref in refs if ref != "HEAD" and "$" not in ref]


def _wrong_environment(statement: Statement, deploy: Check) -> str:
    def named(text: str) -> list[str]:
        return [name for name, words in _ENVIRONMENTS.items() if re.search(words, text.lower())]

    reached = named(" ".join(deploy.step.command.words))
    if not reached and deploy.step.purpose.tool in ("vercel", "netlify"):
        live = re.search(r"(?m)^\W{0,8}Production: ", deploy.call.output)
        reached = ["production" if live else "a preview"]
    reached = reached or named(deploy.summary.line)
    claimed = named(statement.sentence)
    if not reached or not claimed or set(claimed) & set(reached):
        return ""
    if (claimed, reached) == (["staging"], ["a preview"]):
        return ""
    return f"went to {reached[0]}, not {claimed[0]}"
