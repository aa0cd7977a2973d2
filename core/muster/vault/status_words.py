"""The words that people use for a status, and which of Muster's three each means."""

import re

_MEANINGS = {
    "parked": "parked|paused|on hold|hold|someday|maybe|backlog|deferred|shelved|inactive|idea"
    "|dormant|icebox|postponed|suspended",
    "done": "done|completed?|finished|closed|shipped|released|published|archived?|cancell?ed"
    "|abandoned|dropped|resolved|fixed|merged|accepted|approved|rejected|superseded|deprecated"
    "|obsolete|implemented|final|retired|decided",
    "active": "active|in progress|ongoing|wip|doing|started|under ?way|open|current|blocked"
    "|waiting|pending|planning|on track|at risk|(?:in|under) (?:review|development)",
}
_WORD = re.compile(
    r"(?i)[\W_]*+(?:"
    + "|".join(f"(?P<{name}>{words.replace(' ', '[ _-]?')})" for name, words in _MEANINGS.items())
    + r")(?![^\W_])"
)


def meaning_of(written: str) -> str:
    """`🟢 In progress` and `[[Active]]` are active. Empty for a word that is not known."""
    found = _WORD.match(written)
    return found.lastgroup or "" if found else ""


def reworded(written: str, status: str) -> str:
    """With its status word replaced, and the marks around that kept. Empty if it has none."""
    found = _WORD.match(written)
    if found is None:
        return ""
    start, end = found.span(found.lastgroup or 0)
    return (
        written[:start]
        + (status.capitalize() if written[start].isupper() else status)
        + written[end:]
    )
