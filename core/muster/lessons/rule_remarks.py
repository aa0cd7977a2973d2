"""The sentences of a message that say how the person wants things done."""

import re
from dataclasses import dataclass
from functools import lru_cache
from itertools import takewhile

from muster.base.words import terms

LONGEST_MESSAGE = 1_500
"""A longer one is a task's brief or a pasted template, whose rules are for that task."""

RULE_WORDS = (
    "always never don dont not stop avoid prefer rather instead future forward told said times"
    " permanent permanently remember rule instructions memory md more shouldn shouldnt mustn mustnt"
)
"""With "now on", every remark holds one of these, so the search index can find the messages."""

_LEAD = (
    r"(?:(?:no|nope|ok|okay|and|but|also|so|again|please|pls|just|ugh|wait|hey|note|important"
    r"|remember(?: to)?|make sure(?: to| you)?|(?:you|we) (?:should|must|need to))\W+){0,5}"
)
# "always calls" and "never used" describe code, where "always pass" and "never embed" instruct.
_ALWAYS = r"(?:always|never) (?!\w*(?:[^su\W]s|\w{3}ing|[^be\W]ed)\b)\w"
_LASTING = re.compile(
    rf"^\W*{_LEAD}(?:(?:we )?{_ALWAYS}|stop \w+ing|no more |i never want you"
    r"|(?:in (?:the )?future|going forward),? (?!(?:we|i|it) (?:can|could|might|may|will)))"
    r"|\b(?:from now on|how many times|i(?:'ve| have)?(?: already)? told you (?:not |never )?to"
    r"|you (?:should|must) (?:always|never)|(?:don'?t|do not) .{1,60} without permission)\b"
    rf"|[,;:] (?:please )?{_ALWAYS}"
)
_INSTRUCTION = re.compile(
    rf"^\W*{_LEAD}(?:(?:we )?(?:don'?t|do not) \w|avoid |prefer "
    r"|i(?:'d| would)? (?:prefer|rather)|i don'?t want you"
    r"|(?:we )?use .{1,80}(?:\bnot|instead of|rather than|never) )"
    r"|\byou (?:should|must)(?:n'?t| not)\b|[,;:] (?:please )?(?:don'?t|do not) \w"
)
"""These may be about the task at hand, so only saying one again shows that it stands."""
_UNASKED = re.compile(r"without (?:asking(?: me)?|my (?:permission|approval|authori[sz]ation))")
_POINTING = re.compile(r"\b(?:this|that|these|those|it|them|here|other|option|\d+)\b")
_DESIGN = re.compile(r"\W*if (?!you\b|i\b|we\b)")
"""What the code should do in some case, not the agent."""
_PASSING = re.compile(
    r"\b(?:yet|for now|right now|this time|for this (?:task|one)|today|never ?mind|never seen"
    r"|(?:don'?t|do not) (?:worry|need|know|think|see|understand|care|mind|have|remember|bother))\b"
)
_PERMANENT = re.compile(
    r"\bmake (?:this|that|it) (?:rule )?(?:an? )?(?:permanent(?: rule)?|(?:standing )?rule)\b"
    r"|\b(?:an? |new )(?:permanent|standing) rule\b"
    r"|\bremember (?:this|that|it) (?:permanently|forever|for (?:all )?(?:future|every) \w+)"
    r"|\b(?:add|put|save|write) (?:this|that|it)(?: rule)? (?:to|in|into) (?:the |your |my )?"
    r"(?:(?:claude|agents|copilot-instructions)\.md|instructions|memory|rules)\b"
)
_DECLINED = re.compile(r"(?:n'?t|\bnot|\bnever|\bno need to) (?:\w+ )?$")
_NEGATED = re.compile(
    r"\b(?:never|don'?t|not|stop|avoid|no more|instead of|rather than|\w+n't)\b"
    r"(.*?)(?=[,;:]|\b(?:but|instead|always|without|unless|before)\b|$)"
)
_NOT_TYPED = re.compile(r"(?s)```.*?(?:```|\Z)|(?m:^\s*>[^\n]*)")
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|\n")
_EMPTY_WORDS = terms(
    f"{RULE_WORDS} use using please pls ever now want need must make sure ok okay nope ugh wait hey"
    " already ask asked wrong right thing anything everything keep still going go get again"
    " didn doesn isn here note important actually really meant mean yes only every time way"
    " add put longer without"
)
_PACE = terms(
    "code change edit implement start commit push merge run fix write file touch ask question"
    " confirm skip remove delete stash direct directly"
)
"""Holding the agent back with no more than these is a step of the task: "don't change code"."""
_PLEAS = terms("hallucinate hallucinating overthink overthinking mistake lazy stupid")
"""No agent can follow these as a rule."""


@dataclass(frozen=True, slots=True)
class Remark:
    text: str
    subject: frozenset[str]
    """The stems of the words that say what it is about."""
    against: frozenset[str] | None
    """What it rejects of the subject. None for a statement, which may be put either way."""
    permanent: bool = False
    lasting: bool = False
    """Worded to outlive the task, as with "always" or "from now on"."""

    def repeats(self, other: "Remark") -> bool:
        shared = self.subject & other.subject
        fewer, more = sorted((len(self.subject), len(other.subject)))
        if len(shared) < max(0.6 * fewer, 0.35 * more):
            return False
        if self.against is None or other.against is None:
            return len(shared) > 1
        return not shared <= self.against ^ other.against


def asks_permanence(text: str) -> bool:
    plain = _plain(text)
    return any(
        not _DECLINED.search(plain[max(found.start() - 30, 0) : found.start()])
        for found in _PERMANENT.finditer(plain)
    )


@lru_cache(maxsize=4_000)
def remarks_in(message: str, *, permanent: bool = False) -> list[Remark]:
    """`permanent`: the next message said to make it so."""
    if len(message) > LONGEST_MESSAGE:
        return []
    sentences = [one.strip() for one in _SENTENCE_END.split(_NOT_TYPED.sub("\n", message))]
    permanent = permanent or any(map(asks_permanence, sentences))
    remarks = [_remark(sentence, permanent) for sentence in sentences]
    if instructions := [one for one in remarks if one.subject and one.against is not None]:
        return instructions
    if not permanent:
        return []
    others = [x for x in remarks if len(x.subject) > 1 and _could_stand(_plain(x.text))]
    # "Make that a rule" is about the sentence before it.
    before = list(takewhile(lambda sentence: not asks_permanence(sentence), sentences))
    return [one for one in others if one.text in before][-1:] or others[:1]


def _could_stand(plain: str) -> bool:
    """Not a question, and not the reason for the sentence before it."""
    return not (_PASSING.search(plain) or re.search(r"\?$|^(since|because) [^,]*$", plain))


def _remark(sentence: str, permanent: bool) -> Remark:
    plain = _UNASKED.sub("without permission", _PERMANENT.sub("", _plain(sentence)))
    subject = frozenset(terms(plain) - _EMPTY_WORDS)
    asks = plain.endswith("?") and "how many times" not in plain
    lasting = bool(_LASTING.search(plain))
    instructs = lasting or (
        _INSTRUCTION.search(plain) and not _POINTING.search(plain) and not subject <= _PACE
    )
    pleads = subject & terms(plain.partition(" if ")[0]) <= _PLEAS
    if not instructs or asks or pleads or _PASSING.search(plain) or _DESIGN.match(plain):
        return Remark(sentence, subject, None, permanent)
    against = subject & terms(" ".join(_NEGATED.findall(plain)))
    return Remark(sentence, subject, against, permanent, lasting)


def _plain(text: str) -> str:
    return " ".join(text.lower().replace("’", "'").split())
