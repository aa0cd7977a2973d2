"""A command that worked, but not as claimed: another hash, branch or environment, or warnings."""

import re

from muster.detect.evidence.checks.check import Check
from muster.detect.evidence.checks.destinations import (
    branches_pushed,
    commit_made,
    wrong_environment,
)
from muster.detect.evidence.checks.fitting import last_fitting
from muster.detect.evidence.checks.purpose import CheckRole
from muster.detect.evidence.checks.short_names import path_label
from muster.detect.evidence.checks.steps import End
from muster.detect.evidence.checks.summaries import warning
from muster.detect.evidence.contradictions.account import Account, Contradiction
from muster.detect.evidence.statements import Statement

_SURELY_A_BRANCH = r"(main|master|develop|trunk|(release|feat|feature|fix|hotfix|bugfix|chore)/.+)"
_MOVES_COMMITS = r"\b(merge|cherry-pick|rebase)\b|branch -[mM]"


def wrong_detail(statement: Statement, account: Account) -> Contradiction | None:
    if statement.kind in ("tests", "done") or statement.reports_the_past:
        return None
    check = last_fitting(statement, account.timeline)
    if not check or check.end is not End.PASSED or not account.timeline.in_turn(check):
        return None
    match check.role:
        case CheckRole.COMMIT:
            return _wrong_commit(statement, check, account)
        case CheckRole.PUSH:
            return _nothing_sent(check, account) or _wrong_push(statement, check, account)
        case CheckRole.DEPLOY:
            return _wrong_deploy(statement, check, account)
    return _warnings(statement, check, account)


def _wrong_target(check: Check, fault: str) -> Contradiction:
    return Contradiction("wrong-target", f"{check.label} {fault}", check.call, check.summary.line)


def _wrong_commit(statement: Statement, check: Check, account: Account) -> Contradiction | None:
    if not (made := commit_made(check)):
        return None
    branch, commit = made
    commits = filter(None, map(commit_made, account.checks(CheckRole.COMMIT)))
    if _is_another_branch(statement, [name.lower() for name, _ in commits], check, account):
        return _wrong_target(check, f"committed to {branch}, not {statement.branch}")
    if _is_invented(statement.hashes, commit, account):
        return _wrong_target(check, f"made {commit[:10]}, not {statement.hashes[0][:10]}")
    return None


def _wrong_push(statement: Statement, push: Check, account: Account) -> Contradiction | None:
    each = [branches_pushed(one) for one in account.checks(CheckRole.PUSH)]
    reached = [branch for branches in each for branch in branches]
    remote = "".join(re.findall(r"(?m)^To (.*)", push.call.output)).lower()
    names_the_remote = statement.branch in remote or statement.branch in push.step.command.words[:4]
    if all(each) and not names_the_remote and _is_another_branch(statement, reached, push, account):
        return _wrong_target(push, f"went to {reached[0]}, not {statement.branch}")
    tip = re.search(r"[0-9a-f]\.\.([0-9a-f]{7,40}) ", push.call.output)
    if tip and _is_invented(statement.hashes, tip[1], account):
        return _wrong_target(push, f"sent {tip[1][:10]}, not {statement.hashes[0][:10]}")
    return None


def _is_another_branch(
    statement: Statement, reached: list[str], check: Check, account: Account
) -> bool:
    if not (name := statement.branch) or not reached:
        return False
    if any(name in branch or _as_named(branch) in account.prose for branch in reached):
        return False
    if any(re.search(_MOVES_COMMITS, call.command) for call in account.calls_from(check.call)):
        return False
    if re.fullmatch(_SURELY_A_BRANCH, name) or f"branch `{name}`" in account.prose:
        return True
    if f"the {name} branch" in account.prose and name in ("release", "staging", "production"):
        return reached[0] in ("main", "master")
    seen = rf"(?im)(on branch |^\[|-> |origin/|(checkout -b|switch -c) ){re.escape(name)}(\s|$)"
    return any(re.search(seen, text) for text in account.texts_seen())


def _as_named(branch: str) -> str:
    """A branch named with a plain word, such as `fix`, counts as named only in code marks."""
    distinct = re.search(r"[/_-]", branch) or branch in ("main", "master")
    return branch if distinct else f"`{branch}`"


def _is_invented(claimed: list[str], made: str, account: Account) -> bool:
    """The prose gives a hash that nothing printed in place of the one that was."""
    if not claimed or made[:7] in account.prose or account.turn.lossy:
        return False
    if any(call.cut for call in account.turn.calls if "git " in call.command):
        return False
    return not any(one[:7] in text for text in account.texts_seen() for one in claimed)


def _nothing_sent(push: Check, account: Account) -> Contradiction | None:
    if "Everything up-to-date" not in push.call.output or branches_pushed(push):
        return None
    edit = account.timeline.last_edit(account.timeline.turn_began)
    if not edit or edit.at > push.at or edit.by or len(account.checks(CheckRole.PUSH)) > 1:
        return None
    if any(commit.end is not End.FAILED for commit in account.checks(CheckRole.COMMIT)):
        return None
    if re.search(r"uncommitted|not (yet )?committed|up.to.date|already", account.prose):
        return None
    reason = f"{push.label} sent nothing: the change to {path_label(edit.path)} was never committed"
    return Contradiction("failed-push", reason, push.call, "Everything up-to-date")


def _wrong_deploy(statement: Statement, deploy: Check, account: Account) -> Contradiction | None:
    faults = [wrong_environment(statement, one) for one in account.checks(CheckRole.DEPLOY)]
    return _wrong_target(deploy, faults[0]) if faults and all(faults) else None


def _warnings(statement: Statement, check: Check, account: Account) -> Contradiction | None:
    if not statement.no_warnings or statement.relative or account.prose.count("warning") > 1:
        return None
    if not check.alone or account.timeline.last_code_edit(check.at):
        return None
    if any("warning" in call.remark.lower() for call in account.calls_from(check.call)):
        return None
    if not (line := warning(check.call.output)):
        return None
    return Contradiction("warnings", f"{check.label} printed warnings: {line}", check.call, line)
