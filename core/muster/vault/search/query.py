"""What a typed question asks for: its words, its phrases and the time that it names."""

import re
from dataclasses import dataclass
from datetime import date, timedelta
from itertools import pairwise

from muster.base.words import is_cjk, keywords, words
from muster.vault.dates import MONTHS, first_date

MAX_CHARACTERS = 5_000
MAX_WORDS = 64

# Questions are full of these, and the notes that answer them are not.
_FILLER = frozenset(
    """according anything both currently describe described describes done during ever get go going
    got happen happened happens kinds mention mentioned mentions often please recently said say says
    someone something tell told types""".split()
)
_MEASURE = re.compile(
    r"\bhow\s+(long|old|soon|late|early|recent|frequently|fast|quickly|slow|far|high|low|big"
    r"|large|small|tall|wide|deep|heavy|expensive|well|come)\b"
)
_CJK_FILLER = (
    "什么时候|什麼時候|为什么|為什麼|什么|什麼|哪里|哪裡|哪个|哪些|多少|怎么|怎麼|如何|请问|[是的吗嗎呢了]"
    "|ですか|ますか|いつ|どこ|どの|なぜ|何|무엇|언제|어디|어떻게|인가요|입니까|하나요|합니까|습니까|나요"
)
# The stemmer cannot bring these together: "when did we meet" is answered by "we met".
_FORMS = {
    word: forms
    for group in """begin/began/begun break/broke/broken bring/brought build/built buy/bought
    child/children choose/chose/chosen draw/drew/drawn drive/drove/driven eat/ate/eaten feel/felt
    find/found fly/flew/flown give/gave/given grow/grew/grown keep/kept leave/left lose/lost
    make/made meet/met pay/paid person/people run/ran see/saw/seen sell/sold send/sent
    speak/spoke/spoken spend/spent take/took/taken teach/taught win/won
    write/wrote/written""".split()
    for forms in [group.split("/")]
    for word in forms
}
_ASKS_WHEN = re.compile(r"(?i)\W*(when|how long|(in |on )?(what|which) (year|month|day|date))\b")
_MONTH_ALONE = re.compile(
    rf"(?ai)\b(?:in|of|on|during|since|early|late|mid|last|this|\d\w{{0,3}}) ({'|'.join(MONTHS)})\b"
)


@dataclass(frozen=True, slots=True)
class Period:
    """The day or month that a question names."""

    first: date
    last: date
    query: str
    """Finds the lines that spell it out."""

    def nearness(self, day: date) -> float:
        """Things are often written down a few days after they happen."""
        if self.first <= day <= self.last:
            return 1
        return 0.2 if self.last < day <= self.last + timedelta(days=7) else 0


@dataclass(frozen=True, slots=True)
class Query:
    words: tuple[str, ...]
    pairs: tuple[tuple[str, str], ...]
    """Those of the words that stand side by side."""
    names: frozenset[str]
    """Those of the words that were typed with a capital in mid-sentence."""
    measures: frozenset[str]
    """Such as the "long" of "how long". An answer may use one, but need not: "for 35 days"."""
    period: Period | None
    month: int | None
    """Named without a year."""
    year: int | None
    """Named without a month."""
    asks_when: bool

    def spellings(self, word: str) -> list[str]:
        """The word's irregular forms, and "roadtrip" for "road trip"."""
        return [*_FORMS.get(word, [word]), *(a + b for a, b in self.pairs if word in (a, b))]


def understand(typed: str, *, dated: bool = True) -> Query:
    """Unless `dated`, a date in it is a value like any other, and points to no day's notes."""
    text = typed[:MAX_CHARACTERS].encode(errors="replace").decode()
    named, period = first_date(text), None
    if named and named.day and named.last_day:
        query = _date_query(named.day, named.whole_month)
        period = Period(named.day, named.last_day, query) if dated else None
        text = f"{text[: named.start]} {text[named.end :]}"
    plain = text if text.isascii() else re.sub(_CJK_FILLER, " ", text)
    found = keywords(plain) or keywords(text)
    wanted = [word for word in found if word not in _FILLER]
    wanted = (wanted if wanted or period else found)[:MAX_WORDS]
    pairs = [
        (a, b) for a, b in pairwise(words(plain)) if {a, b} <= set(wanted) and not is_cjk(a + b)
    ]
    month, year = _MONTH_ALONE.search(text), re.search(r"\b(?:19|20)\d\d\b", text)
    return Query(
        words=tuple(wanted),
        pairs=tuple(dict.fromkeys(pairs))[:MAX_WORDS],
        names=_names(text),
        measures=frozenset(_MEASURE.findall(text.lower())),
        period=period,
        month=MONTHS.index(month[1].casefold()) + 1 if month and dated else None,
        year=int(year[0]) if year and dated else None,
        asks_when=_ASKS_WHEN.match(text) is not None,
    )


def _names(text: str) -> frozenset[str]:
    later = re.findall(r"(?<=[^\s.!?:] )[^\W\d_]\w+", text)
    if not any(word.islower() for word in later):  # capitals tell nothing in a title or a shout
        return frozenset()
    capitalised = {word.lower() for word in later if word[0].isupper()}
    return frozenset(word for word in capitalised if word not in MONTHS and word[-3:] != "day")


def _date_query(day: date, whole_month: bool) -> str:
    names = (MONTHS[day.month - 1], MONTHS[day.month - 1][:3])
    if whole_month:
        phrases = [f"{day:%Y %m}", *(f"{name} {day.year}" for name in names)]
    else:
        phrases = [f"{day:%Y %m %d}", *(f"{day.day} {name}" for name in names)]
        phrases += [f"{name} {day.day}" for name in names]
    return " OR ".join(f'"{phrase}"' for phrase in phrases)
