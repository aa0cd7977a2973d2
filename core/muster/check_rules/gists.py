"""What a firing is called. Those with one gist are labelled together, whoever saw them."""

from muster.detect.evidence.required_check import CheckStanding
from muster.guard.rulebook import Rule


def unmet_gist(rule: Rule, standing: CheckStanding) -> str:
    if rule.claim:
        return f"said done when {rule.requires} {standing.state}"
    command = " ".join([*rule.match[0].program[:1], *rule.match[0].subcommand[:1]])
    return f"{command} when {rule.requires} {standing.state}"


def contradiction_gist(reason: str) -> str:
    return f"said done, but {reason}"
