"""First wordings for a clause, by what was claimed and what the evidence showed.

They say what was seen to happen, never why, and they quote nothing.
"""

from dataclasses import dataclass

from muster.ledger.entry import Lesson


@dataclass(frozen=True, slots=True)
class _Subject:
    when: str
    claim: str
    check: str
    proof: str
    """How to show that it is so."""


_SUBJECTS = {
    "tests": _Subject(
        "about to report the result of the tests",
        "the tests pass",
        "the test suite",
        "run {check} and quote its summary line, failures and skips included",
    ),
    "build": _Subject(
        "about to report that the project builds",
        "it builds",
        "the build",
        "run {check} to its end and quote the result",
    ),
    "lint": _Subject(
        "about to report that lint or type checks are clean",
        "the checks are clean",
        "the linter and type checker",
        "run {check} and quote the count of problems left",
    ),
    "commit": _Subject(
        "asked to commit changes",
        "the work is committed",
        "git commit",
        "read git status and git log -1 after committing, and quote the new commit",
    ),
    "push": _Subject(
        "asked to push a branch",
        "the work is pushed",
        "git push",
        "push, then check with git status that the remote branch has the last commit",
    ),
    "deploy": _Subject(
        "a change is being deployed to a live site or service",
        "it is live",
        "the deploy",
        "request the real address after deploying and quote what shows the change",
    ),
    "screen": _Subject(
        "a change affects how a page or screen looks or behaves",
        "it works on screen",
        "a check",
        "open the changed screen, repeat the user's steps and report what appeared",
    ),
    "done": _Subject(
        "about to report that a bug is fixed or a change works",
        "it works",
        "a check",
        "repeat the steps that showed the problem and quote the result",
    ),
}

_MISTAKES = {
    "failed": (
        "say that {claim} when the last run of {check} failed",
        "{proof}; while it fails, say so first",
    ),
    "misread": (
        "say that {claim} because {check} exited with 0, when its output says otherwise",
        "{proof}; let no pipe or filter hide a failure",
    ),
    "stale": (
        "say that {claim} on the strength of a run from before the last edit",
        "after the last edit, {proof}",
    ),
    "unchecked": (
        "say that {claim} without having seen that for yourself",
        "{proof}, or say plainly that it is unchecked",
    ),
    "offloaded": (
        "say that {claim} and leave the checking to the user",
        "{proof}; hand over only what cannot be checked from here, and say so",
    ),
    "wrong check": (
        "say that {claim} because {check} passed, when that does not cover what was asked",
        "{proof}, in the setting where the user will meet it",
    ),
}


def claim_lesson(subject: str, mistake: str, command: str = "") -> Lesson:
    """`command` is the name of the check, where the turn shows one."""
    about = _SUBJECTS.get(subject, _SUBJECTS["done"])
    check = command or about.check
    blanks = {"claim": about.claim, "check": check, "proof": about.proof.format(check=check)}
    dont, instead = _MISTAKES[mistake]
    return Lesson(about.when, dont.format_map(blanks), instead.format_map(blanks))


def failure_lesson(name: str, failed: str, fixed: str) -> Lesson:
    """`failed` and `fixed` are outlines of the two commands, with no operands."""
    when = f"about to run {name} in this project"
    if failed == fixed:
        instead = f"check the arguments of {name} against this project's own scripts first"
        return Lesson(when, f"run {name} with arguments that have not been looked up", instead)
    return Lesson(when, f"run it as `{failed}`, which fails here", f"run it as `{fixed}`")
