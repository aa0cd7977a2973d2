"""The rules in force, and what they say about a command."""

from muster.guard.evaluator import BYPASS, Evaluator, RuleMatch, spelled
from muster.guard.examples import example, failures
from muster.guard.rule import Mode, Pattern, Rule, WatchedClaim
from muster.guard.rule_file import load_rules, named, rules_path, shipped_entries
from muster.guard.scope import applies, project_of

__all__ = [
    "BYPASS",
    "Evaluator",
    "Mode",
    "Pattern",
    "Rule",
    "RuleMatch",
    "WatchedClaim",
    "applies",
    "example",
    "failures",
    "load_rules",
    "named",
    "project_of",
    "rules_path",
    "shipped_entries",
    "spelled",
]
