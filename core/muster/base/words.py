"""Words, for everything that searches or compares text."""

import re
import unicodedata
from functools import lru_cache
from itertools import pairwise

FTS_TOKENIZER = "porter unicode61 remove_diacritics 2"

STOP_WORDS = frozenset(
    """a about after all also am an and any are as at be been before being but by can could d did
    do does doing for from had has have having he her here hers him his how i if in into is it its
    just kind likely ll m many may me might much my no not of on or our out re s she should so some
    t than that the their them then there these they this those to type up us ve was we were what
    when where which while who whom whose why will with would you your""".split()
)

_CJK = "\u3040-\u30ff\u3400-\u4dbf\u4e00-\u9fff\uac00-\ud7af\uf900-\ufaff"
# Compiled on first use: a character range this wide takes milliseconds, and hooks import this.
_CJK_RUN = f"[{_CJK}]+"
_VOWELS = frozenset("aeiouy")
_ENDINGS = {
    ending[-2:]: (ending, shortest_root)
    for ending, shortest_root in (("ing", 3), ("ed", 3), ("ment", 5), ("ion", 5), ("ly", 5))
}
_WORD = re.compile(r"[^\W_]+")


def is_cjk(word: str) -> bool:
    return not word.isascii() and re.match(_CJK_RUN, word) is not None


def words(text: str) -> list[str]:
    """Lower-case words. CJK is written without spaces, so it gives overlapping pairs."""
    if text.isascii():
        return _WORD.findall(text.lower())
    text = unicodedata.normalize("NFKC", text).lower()
    return _WORD.findall(re.sub(_CJK_RUN, _pairs, text))


def _pairs(run: re.Match[str]) -> str:
    return f" {' '.join(a + b for a, b in pairwise(run[0])) or run[0]} "


def keywords(text: str) -> list[str]:
    """Distinct words in order, without stop words unless there is nothing else."""
    distinct = list(dict.fromkeys(words(text)))
    return [word for word in distinct if word not in STOP_WORDS] or distinct


@lru_cache(maxsize=20_000)
def stem(word: str) -> str:
    """Strip English endings, so that "migrate", "migrated" and "migrations" meet."""
    if len(word) <= 3 or not word.isascii() or not word.isalpha():
        return word
    if word.endswith(("ies", "ied")) and len(word) > 4:
        word = word[:-3] + "y"
    elif word.endswith("s") and not word.endswith(("ss", "us", "is")):
        word = word[:-1]
    if ending := _ENDINGS.get(word[-2:]):
        root = word.removesuffix(ending[0])
        if root != word and len(root) >= ending[1] and not _VOWELS.isdisjoint(root):
            doubled = len(root) > 3 and root[-1] == root[-2] and root[-1] not in "lsfz"
            word = root[:-1] if doubled else root
    return word.removesuffix("e") if len(word) > 3 else word


def phrase(text: str) -> str:
    """Whole stems between spaces, so that `in` finds one text's words in order in another's."""
    return f" {' '.join(map(stem, words(text)))} "


def terms(text: str) -> set[str]:
    """The stems that carry a text's meaning."""
    return {stem(word) for word in words(text) if word not in STOP_WORDS}


def overlap(part: str, whole: str) -> float:
    """The share of `part`'s terms that `whole` holds too."""
    wanted = terms(part)
    return len(wanted & terms(whole)) / len(wanted) if wanted else 0.0


def fts_text(text: str) -> str:
    """Text as an FTS5 index should get it: its tokenizer takes a run of CJK for one word."""
    if text.isascii():
        return text
    text = unicodedata.normalize("NFKC", text)
    return re.sub(_CJK_RUN, lambda run: f" {' '.join(run[0])} ", text)


def fts_phrase(word: str) -> str:
    """A word from `words`, quoted so that FTS5 cannot read it as syntax."""
    return '"' + fts_text(word).strip().replace('"', '""') + '"'


def fts_all(text: str, *, prefix: bool = False) -> str:
    """A query for rows that hold every typed word; empty when nothing typed is a word."""
    query = " ".join(map(fts_phrase, dict.fromkeys(words(text)[:64])))
    return query + "*" if query and prefix else query
