"""Corrections that keep coming back, and their way into an instruction file."""

from muster.lessons.rule_candidates import RuleCandidate, candidate_named, candidates, dismiss
from muster.lessons.rule_promotion import promotion
from muster.lessons.rule_shortlist import shortlist

__all__ = ["RuleCandidate", "candidate_named", "candidates", "dismiss", "promotion", "shortlist"]
