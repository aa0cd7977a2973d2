"""Whether a reply is about a given piece of work, judged by the words that they share."""

import re

_REPLY_READ, _WORK_READ = 300, 6_000
"""People name their subject first; what follows is often a pasted log."""
_FEW = 4
_SHARED, _UNSHARED = 0.28, 0.14
_STEM = 6
_WORD = re.compile(r"[A-Z]?[a-z]{3,}|[A-Z]{4,}")
_COMMON = """
about after again also been before being could does doesn doing done error errors failed failing
fails fixed from getting have help here https into issue just like look looks make more need only
other please same seeing seems should some still sure than thanks that their them then there these
they think this those want were what when where which will with work working works would your
"""
_NOT_SUBJECTS = frozenset(word[:_STEM] for word in _COMMON.split())


def is_about(reply: str, work: str) -> bool | None:
    """None when the words do not tell, as with "same error", which names no subject."""
    named, done = _subjects(reply[:_REPLY_READ]), _subjects(work[:_WORK_READ])
    if min(len(named), len(done)) < _FEW:
        return None
    share = len(named & done) / len(named)
    return True if share >= _SHARED else False if share < _UNSHARED else None


def _subjects(text: str) -> set[str]:
    """Stems, with `cartTotal` and `cart_total` read as two words."""
    words = (word.lower() for word in _WORD.findall(text) if len(word) > 3)
    return {word[:_STEM] for word in words if word[:_STEM] not in _NOT_SUBJECTS}
