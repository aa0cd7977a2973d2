"""Where a commit, push or deploy went: its hash, branch or environment."""

import re

from muster.detect.evidence.checks.check import Check
from muster.detect.evidence.checks.launchers import operands
from muster.detect.evidence.statements import Statement

_ENVIRONMENTS = {
    "production": r"(?<![a-z])prod(uction)?(?![a-z])",
    "staging": r"(?<![a-z])(staging|stg)(?![a-z])",
    "a preview": r"(?<![a-z])(preview|draft)(?![a-z])",
    # Only where it names a target: "dev" is also a branch, a domain and a kind of dependency.
    "development": r"((stage|env|environment|stack|namespace| -[ens])[ =]|deploy(\.sh)?[-: ]"
    r"|\b(to|in) (the )?)dev(elopment)?(?![\w/-]|\.\w)",
}


def commit_made(check: Check) -> tuple[str, str] | None:
    """The branch and hash that `git commit` printed."""
    made = re.findall(r"(?m)^\[(\S+)[^\]\n]{0,40} ([0-9a-f]{7,40})\]", check.call.output)
    return made[-1] if made else None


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
