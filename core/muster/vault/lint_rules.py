"""The lint rules by name. A vault can change a severity, or turn a rule off."""

from typing import NamedTuple


class LintRule(NamedTuple):
    severity: str
    finds: str


RULES = {
    "could-not-look": LintRule("warning", "a note that is unreadable, too large or not downloaded"),
    "encoding": LintRule("warning", "bytes that are not UTF-8"),
    "frontmatter": LintRule("error", "frontmatter that does not parse"),
    "placeholder": LintRule("warning", "a template placeholder left in a note's frontmatter"),
    "missing-field": LintRule("error", "a note with a Now block, and no type or no status"),
    "bad-field": LintRule("error", "a type or status outside the list, or one set twice"),
    "broken-link": LintRule("warning", "a link or embed whose file does not exist"),
    "broken-heading": LintRule("warning", "a link to a heading or block that does not exist"),
    "now-missing": LintRule("warning", "an active note with no Now block"),
    "now-order": LintRule("warning", "a note that does not open with Now, Never drift, Decisions"),
    "now-too-long": LintRule("error", "a Now or Never drift block over its cap"),
    "row-too-long": LintRule("warning", "a first Now line too long for an index row"),
    "bad-date": LintRule("error", "an “as of” date that is ambiguous or impossible"),
    "undated": LintRule("warning", "a decision or a volatile Now line with no date"),
    "future-date": LintRule("warning", "an “as of” date that has not come yet"),
    "now-stale": LintRule("warning", "a status that is old, or past its deadline"),
    "decision-rewritten": LintRule("error", "a past decision that was changed or removed"),
    "index-outdated": LintRule("warning", "generated text that is behind its notes"),
    "index-edited": LintRule("error", "a hand edit in generated text"),
    "banner-too-long": LintRule("warning", "a banner over its word cap"),
    "task-dossier": LintRule("warning", "a task grown into a dossier"),
    "language": LintRule("warning", "a note that is not in the language set for its path"),
    "sync-conflict": LintRule("warning", "a conflict copy left by a sync service"),
    "data-in-config": LintRule("warning", "a data file inside an agent's config tree"),
    "memory-unlisted": LintRule("warning", "a memory note that MEMORY.md does not name"),
    "memory-overflow": LintRule("error", "the part of MEMORY.md that never loads"),
    "dead-trigger": LintRule("warning", "a target in triggers.md that does not exist"),
}
