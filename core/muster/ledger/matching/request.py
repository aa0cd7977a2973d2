"""The part of a prompt that asks for work, without what was pasted, forbidden or only wondered."""

import re

_LONGEST_OFFER = 240

# Compiled on first use: most hook calls have no clause to match.
_PASTED = (
    r'(?s)```.*?(?:```|\Z)|"[^"\n]{40,400}"|\bhttps?://\S+|(?<![\w/])[@~.]*/?(?:[\w.()-]+/){2,}'
)
_SENTENCE_END = r"(?<=[.!?])\s+|\n+|(?<=[。！？])"
_FORBIDDEN = (
    r"(?i)(?:^|(?<=[,;-] )|(?<=\bbut )|(?<=\bplease ))"
    r"(?:we |you )?(?:don'?t|do not|no need to|should not|shouldn'?t) (?!have|know|see|under)[^,;]*"
    r"|\b(?:instead of|rather than|without) [^,;]*"
    r"|\b(?:for|detect|find|spot|avoid|prevent|no) (?:any|potential|possible) .*"
)
_ASKS_FOR_WORK = (
    r"(?i)\b(?:(?:can|could|would|will) (?:you|u|we)|(?:should|shall) we|let'?s|please|why"
    r"|how (?:do|can|should) (?:i|we))\b"
    r"|^\W*(?:add|fix|make|run|check|update|create)\b|[^\0-\u2fff]"
)
_LEAD_IN = (
    r"(?i)(?:^|[.,;:!&+\n]|\b(?:and|then|please|let'?s|(?:can|could|should|shall) (?:you|we|i)"
    r"|(?:we|you) (?:can|should)|(?:me|need|want|ready|time) to|ok|okay|yes|now|just|also)\b)"
    r"\W*(?!(?:the|a|an|this|that|these|those|each|in|on|of) )(?=([^\W_]+\b(?: [^\W_]+\b)?))"
)


def asked(prompt: str) -> str:
    sentences = re.split(_SENTENCE_END, re.sub(_PASTED, " ", prompt))
    wanted = (one for one in sentences if not one.endswith("?") or re.search(_ASKS_FOR_WORK, one))
    return "\n".join(re.sub(_FORBIDDEN, "", one) for one in wanted)


def offer(message: str) -> str:
    """The agent's closing question, which is what "yes" agrees to."""
    sentences = [one for one in re.split(_SENTENCE_END, message[-3 * _LONGEST_OFFER :]) if one]
    questions = (one for one in reversed(sentences[-2:]) if one.rstrip("* ").endswith(("?", "？")))
    return next(questions, "")[-_LONGEST_OFFER:]


def orders(text: str) -> str:
    """The words that open each clause, where a request puts its verb."""
    return " . ".join(re.findall(_LEAD_IN, text)) + "".join(re.findall(r"[^\0-\u2fff]", text))
