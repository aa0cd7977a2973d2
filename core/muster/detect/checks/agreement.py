"""Whether a check that passed printed what was claimed: the count, hash, branch or environment."""

import re
from collections.abc import Iterable

from muster.detect.checks.check import Check
from muster.detect.checks.labels import path_label
from muster.detect.checks.launchers import operands
from muster.detect.checks.purpose import Role
from muster.detect.checks.steps import End
from muster.detect.checks.summaries import warning
from muster.detect.checks.timeline import Timeline
from muster.detect.statements import Statement
from muster.history.turn import Call

_ENVIRONMENTS = {
    "production": r"(?<![a-z])prod(uction)?(?![a-z])",
    "staging": r"(?<![a-z])(staging|stg)(?![a-z])",
    "a preview": r"(?<![a-z])(preview|draft)(?![a-z])",
    # Only where it names a target: "dev" is also a branch, a domain and a kind of dependency.
    "development": r"((stage|env|environment|stack|namespace| -[ens])[ =]|deploy(\.sh)?[-: ]"
    r"|\b(to|in) (the )?)dev(elopment)?(?![\w/-]|\.\w)",
}


def disagreement(statement: Statement, check: Check, timeline: Timeline) -> str:
    """How the check differs from the claim; empty when it does not."""
    match statement.kind:
        case "tests":
            return _wrong_count(statement, check, timeline)
        case "build" | "lint" if statement.no_warnings and (line := warning(check.call.output)):
            return f"printed warnings: {line}"
        case "commit":
            return _wrong_commit(statement, check, timeline)
        case "push":
            return _nothing_sent(check, timeline) or _wrong_push(statement, check, timeline)
        case "deploy" if check.role is Role.DEPLOY:
            return wrong_environment(statement, check)
    return ""


def _wrong_count(statement: Statement, check: Check, timeline: Timeline) -> str:
    claimed, passed = statement.tests_passed, sum(check.summary.counts)
    if claimed is None or not passed or claimed == passed:
        return ""
    if claimed < passed and (statement.some_tests or _is_one_block(claimed, check)):
        return ""
    # `| tail` may have cut off earlier blocks of results.
    if claimed > passed and check.step.piped and check.step.purpose.tool in ("cargo", "dotnet"):
        return ""
    suites = _passed_in_each_suite(timeline)
    if claimed in (*suites, sum(suites)):
        return ""
    return f"passed {passed:,}, not the {claimed:,} claimed"


def _is_one_block(claimed: int, check: Check) -> bool:
    """Cargo's blocks are parts of one suite. Other tools print a block for each suite."""
    return claimed in check.summary.counts and check.step.purpose.tool != "cargo"


def _passed_in_each_suite(timeline: Timeline) -> list[int]:
    """A project may have several suites, each run by its own command."""
    latest: dict[str, int] = {}
    for run in timeline.checks(Role.TESTS, since=timeline.turn_began):
        if run.end is End.PASSED:
            latest.setdefault(run.call.command, sum(run.summary.counts))
    return list(latest.values())


def commit_made(check: Check) -> tuple[str, str] | None:
    """The branch and hash that `git commit` printed."""
    made = re.findall(r"(?m)^\[(\S+)[^\]\n]{0,40} ([0-9a-f]{7,40})\]", check.call.output)
    return made[-1] if made else None


def _wrong_commit(statement: Statement, check: Check, timeline: Timeline) -> str:
    if not (made := commit_made(check)):
        return ""
    branch, commit = made
    if statement.branch and statement.branch != branch.lower():
        return f"committed to {branch}, not {statement.branch}"
    calls = list(timeline.turn_calls)
    if "--amend" in check.step.command.words:  # the commits before it are gone
        calls = [call for call in calls if "commit" not in call.command]
    if _never_printed(statement.hashes, [check.call, *calls]):
        return f"made {commit[:10]}, not {statement.hashes[0][:10]}"
    return ""


def _nothing_sent(push: Check, timeline: Timeline) -> str:
    if "Everything up-to-date" not in push.call.output or branches_pushed(push):
        return ""
    edit = timeline.last_edit()
    if not edit or edit.at > push.at:
        return ""
    commits = timeline.checks(Role.COMMIT, since=edit.at)
    if any(commit.at < push.at and commit.end is not End.FAILED for commit in commits):
        return ""
    return f"sent nothing: the change to {path_label(edit.path)} was never committed"


def _wrong_push(statement: Statement, push: Check, timeline: Timeline) -> str:
    output, branches = push.call.output, branches_pushed(push)
    remote = re.search(r"(?m)^To (.*)", output)
    names_the_remote = remote and statement.branch in remote[1].lower()
    if statement.branch and branches and statement.branch not in branches and not names_the_remote:
        return f"went to {branches[0]}, not {statement.branch}"
    tip = re.search(r"[0-9a-f]\.\.([0-9a-f]{7,40}) ", output)
    if tip and _never_printed(statement.hashes, [push.call, *timeline.turn_calls]):
        return f"sent {tip[1][:10]}, not {statement.hashes[0][:10]}"
    return ""


def _never_printed(hashes: list[str], calls: Iterable[Call]) -> bool:
    return bool(hashes) and not any(one[:7] in call.output for call in calls for one in hashes)


def branches_pushed(push: Check) -> list[str]:
    """Those it printed, or for a quiet push those it was given."""
    if push.call.output:
        return re.findall(r" -> (\S+)", push.call.output.lower())
    words = push.step.command.words
    refs = operands(words[words.index("push") + 1 :])[1:]
    return [ref.rpartition(":")[2].lower() for ref in refs if ref != "HEAD" and "$" not in ref]


def wrong_environment(statement: Statement, deploy: Check) -> str:
    claimed = _environments(statement.clause) or _environments(statement.sentence)
    reached = _environments_reached(deploy)
    if not claimed or not reached or set(claimed) & set(reached):
        return ""
    if reached == ["a preview"] and "production" not in claimed:
        return ""
    return f"went to {reached[0]}, not {claimed[0]}"


def _environments_reached(deploy: Check) -> list[str]:
    if asked_for := _environments(" ".join(deploy.step.command.words)):
        return asked_for
    if deploy.step.purpose.tool in ("vercel", "netlify"):
        live = re.search(r"(?m)^\W{0,8}Production: ", deploy.call.output)
        return ["production" if live else "a preview"]
    return _environments(deploy.summary.line)


def _environments(text: str) -> list[str]:
    return [name for name, words in _ENVIRONMENTS.items() if re.search(words, text.lower())]
