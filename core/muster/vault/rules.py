"""The lint rules by name. A vault can change a severity, or turn a rule off."""

from typing import NamedTuple


class Rule(NamedTuple):
    severity: str
    finds: str


RULES = {
    "could-not-look": Rule("warning", "a note that is unreadable, too large or not downloaded"),
    "encoding": Rule("warning", "bytes that are not UTF-8"),
    "frontmatter": Rule("error", "frontmatter that does not parse"),
    "placeholder": Rule("warning", "a template placeholder left in a note's frontmatter"),
    "missing-field": Rule("error", "a managed note with no type, or no status"),
    "bad-field": Rule("error", "a type or status outside the list, or one set twice"),
    "broken-link": Rule("warning", "a link or embed whose file does not exist"),
    "broken-heading": Rule("warning", "a link to a heading or block that does not exist"),
    "now-missing": Rule("warning", "an active note with no Now block"),
    "now-order": Rule("warning", "a note that does not open with Now, Never drift, Decisions"),
    "now-too-long": Rule("error", "a Now or Never drift block over its cap"),
    "row-too-long": Rule("warning", "a first Now line too long for an index row"),
    "bad-date": Rule("error", "an “as of” date that is ambiguous or impossible"),
    "undated": Rule("warning", "a decision or a volatile Now line with no date"),
    "future-date": Rule("warning", "an “as of” date that has not come yet"),
    "now-stale": Rule("warning", "an active note with no recent Now date"),
    "decision-rewritten": Rule("error", "a past decision that was changed or removed"),
    "index-outdated": Rule("warning", "generated text that is behind its notes"),
    "index-edited": Rule("error", "a hand edit in generated text"),
    "banner-too-long": Rule("warning", "a banner over its word cap"),
    "task-dossier": Rule("warning", "a task grown into a dossier"),
    "language": Rule("warning", "a note that is not in the language set for its path"),
    "restated-fact": Rule("warning", "one fact stated in several notes"),
    "sync-conflict": Rule("warning", "a conflict copy left by a sync service"),
    "data-in-config": Rule("warning", "a data file inside an agent's config tree"),
    "memory-unlisted": Rule("warning", "a memory note that MEMORY.md does not name"),
    "memory-overflow": Rule("error", "the part of MEMORY.md that never loads"),
    "dead-trigger": Rule("warning", "a target in triggers.md that does not exist"),
}
