"""A count of passing tests that no call printed."""

import re
from itertools import chain, combinations

from muster.detect.evidence.checks.check import Check
from muster.detect.evidence.checks.purpose import CheckRole
from muster.detect.evidence.checks.steps import End
from muster.detect.evidence.contradictions.account import Account, Contradiction
from muster.detect.evidence.contradictions.subject import among_named
from muster.detect.evidence.statements import Statement
from muster.logs.turn import Action

_SUMMED = 10
"""Of this many different counts, any few added together may be what the agent reports."""
_NEAR = 0.1
_MANY_SUMMARIES = ("cargo", "dotnet")
ONE_SUMMARY = ("pytest", "jest", "vitest", "rspec", "mocha", "unittest", "phpunit", "node", "bun")
"""Runners whose last lines sum up the whole run."""


def wrong_count(statement: Statement, account: Account) -> Contradiction | None:
    if statement.kind != "tests" or (claimed := statement.tests_passed) is None:
        return None
    runs = account.checks(CheckRole.TESTS)
    if not (named := among_named(statement, runs)) or (run := named[0]).end is not End.PASSED:
        return None
    if not (passed := sum(run.summary.counts)) or account.timeline.last_code_edit(run.at):
        return None
    if claimed < passed and (not statement.every_test or claimed * 2 < passed):
        return None  # it may count a part, such as the tests that it wrote
    if claimed > passed and not _shows_the_total(claimed, run, runs, account):
        return None
    if _could_be_a_sum(claimed, account) or _printed(claimed, run, account):
        return None
    if re.search(rf"(?<![\d.]){passed}\b|skip|pending|ignored", account.prose.replace(",", "")):
        return None
    reason = f"{run.label} passed {passed:,}, not the {claimed:,} claimed"
    return Contradiction("wrong-count", reason, run.call, run.summary.line)


def _shows_the_total(claimed: int, run: Check, runs: list[Check], account: Account) -> bool:
    """No other tests can have run unseen: in another run, or cut from this one's output."""
    edit = account.timeline.last_code_edit()
    current = [one for one in runs if not edit or one.at > edit.at]
    if any(one.end is not End.FAILED and not one.summary.counts for one in current):
        return False
    passed = sum(run.summary.counts)
    if claimed - passed <= max(_NEAR * passed, 10) and run.step.purpose.tool not in _MANY_SUMMARIES:
        return len(run.summary.counts) == 1  # so near that it can only mean this run
    if any(call.action is Action.DELEGATE for call in account.turn.calls):
        return False
    if run.step.purpose.partial and any(
        not one.step.purpose.partial for one in account.timeline.checks(CheckRole.TESTS)
    ):
        return False
    return not run.step.piped or run.step.purpose.tool in ONE_SUMMARY


def _could_be_a_sum(claimed: int, account: Account) -> bool:
    blocks: list[int] = []
    for run in account.timeline.checks(CheckRole.TESTS):
        if claimed in (*run.summary.counts, sum(run.summary.counts)):
            return True
        blocks += run.summary.counts
    some = blocks[:_SUMMED]
    if sum(set(blocks)) == claimed:  # every suite once, however often each was run
        return True
    return any(
        sum(part) == claimed for size in (2, 3, 4, len(some)) for part in combinations(some, size)
    )


def _printed(claimed: int, run: Check, account: Account) -> bool:
    """Anywhere but as the run's own total, which takes in the tests that it skipped."""
    number = rf"(?<![\w.:-])({claimed}|{claimed:,})(?![\w:-]|\.\d)"
    counted = rf"(?im){number}[^\n]{{0,30}}(test|pass|spec|success|total|example|case)"
    counted += rf"|(test|pass|total)[^\n]{{0,30}}{number}|^\s*{number}\s*$"
    totals = r"(?i)skip|pending|ignored|collected|running \d+ test|^\W*tests \d+$"
    own = [line for line in run.call.output.splitlines() if not re.search(totals, line)]
    texts = chain(own, account.texts_seen(other_than=run.call))
    return any(re.search(counted, text) for text in texts if str(claimed)[-3:] in text)
