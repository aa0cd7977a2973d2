"""Whether the best lines answer a question: found, weak or nothing."""

from collections.abc import Sequence
from enum import StrEnum

from muster.vault.search.line_scores import Coverage
from muster.vault.search.query import Query
from muster.vault.search.terms import Term

# Support is the share of the question that the best line holds. A word that the whole vault lacks
# tells against an answer more than one that is merely elsewhere, and a name more again.
FOUND_SUPPORT, WEAK_SUPPORT = 0.62, 0.39
MISSING_COST, MISSING_NAME_COST = 0.15, 0.3
# In fewer lines than this, even an everyday word may be missing, so rarity says little.
TINY_VAULT = 200


class Confidence(StrEnum):
    FOUND = "found"
    WEAK = "weak"
    NOTHING = "nothing"


def confidence_in(
    question: Query,
    best: Sequence[Coverage],
    *,
    terms: Sequence[Term],
    missing: Sequence[Term],
    vault_lines: int,
) -> Confidence:
    if not best:
        return Confidence.NOTHING
    lacks_name = any(term.word in question.names for term in missing)
    lacking = sum(term.rarity for term in missing) / (sum(term.rarity for term in terms) or 1)
    support = max((line.by_count + line.by_rarity) / 2 for line in best)
    support -= MISSING_COST * lacking + MISSING_NAME_COST * lacks_name
    if support >= FOUND_SUPPORT:
        return Confidence.FOUND
    holds_half = any(line.by_count >= 0.5 for line in best) and not lacks_name
    if support >= WEAK_SUPPORT or (holds_half and vault_lines < TINY_VAULT):
        return Confidence.WEAK
    return Confidence.NOTHING
