"""Lines that disagree, and how to mend them."""

from muster.vault.meaning.comparing import clash, whole_clash
from muster.vault.truth.between_stores import Overlap, overlaps
from muster.vault.truth.disagreements import Disagreement
from muster.vault.truth.rewriting import Rewrite, as_it_is, removal, rewrites, rewritten

__all__ = [
    "Disagreement",
    "Overlap",
    "Rewrite",
    "as_it_is",
    "clash",
    "overlaps",
    "removal",
    "rewrites",
    "rewritten",
    "whole_clash",
]
