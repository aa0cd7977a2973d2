"""What an agent was asked to do, in the forms that clauses are matched against."""

import re
from dataclasses import dataclass
from functools import cached_property

from muster.base.words import stem, words
from muster.ledger.matching.concepts import Mention, mentions, tokens
from muster.ledger.matching.request import asked, offer, orders

_SHORT_WORDS = 8
_WINDOW_WORDS = 50
_ENDS_CHARACTERS = 4_000

# Compiled on first use: most hook calls have no clause to match.
_ONLY_WORDS = (
    r"(?i)\W*(?:(?:can|could) you |please )?"
    r"(?:what|which|who|where|how (?:does|is|are|many|much)|is there|explain|describe|summari[sz]e"
    r"|tell me|remind me|walk me|proofread|解释|什么是|介绍"
    r"|.{0,30}(?:是什么|什么意思|什么区别|怎么说)"
    r"|draft (?:\w+ ){1,3}(?:email|note|letter|message|reply|post)\b"
    r"|(?:write|draft) (?:\w+ ){1,3}"
    r"(?:announcement|blog|poem|haiku|limerick|essay|tweet|joke|story)\b)"
)


@dataclass(frozen=True)
class Task:
    prompt: str = ""
    previous: str = ""
    """The agent's last message, which is what a short prompt answers."""
    paths: tuple[str, ...] = ()
    commands: tuple[str, ...] = ()

    @cached_property
    def text(self) -> str:
        text = self.prompt
        if len(text) > 2 * _ENDS_CHARACTERS:  # a request stands before or after what was pasted
            text = f"{text[:_ENDS_CHARACTERS]} {text[-_ENDS_CHARACTERS:]}"
        if text and is_short(text) and not any(one.situations for one in mentions(tokens(text))):
            text = f"{offer(self.previous).rstrip('?')}\n{text}"
        return text

    @cached_property
    def tokens(self) -> list[str]:
        return tokens(asked(self.text))

    @cached_property
    def request(self) -> list[Mention]:
        """What the person ordered, if it is a brief request to do something."""
        if len(self.tokens) > _WINDOW_WORDS or self.asks_for_words:
            return []
        said = mentions(self.tokens)
        ordered = {one.term for one in mentions(tokens(orders(asked(self.text))))}
        return [one._replace(weight=float(one.term in ordered)) for one in said]

    @property
    def asks_for_words(self) -> bool:
        return re.match(_ONLY_WORDS, self.prompt) is not None

    @cached_property
    def stems(self) -> str:
        """As `phrase` would give it."""
        return f" {' '.join(map(stem, tokens(self.text)))} "

    @cached_property
    def windows(self) -> list[list[Mention]]:
        """Overlapping stretches: words that are pages apart are not about one thing."""
        half = _WINDOW_WORDS // 2
        starts = range(0, max(len(self.tokens) - half, 1), half) if self.tokens else ()
        return [mentions(self.tokens[start : start + _WINDOW_WORDS]) for start in starts]


def is_short(prompt: str) -> bool:
    return len(prompt) < 200 and len(words(prompt)) <= _SHORT_WORDS
