"""Which of a text's secrets a person would want to change. Most are only made up for a test."""

import re

from muster.base.redact import MARKS, secret_spans
from muster.base.secrets.secret_values import looks_random

_MADE_UP = re.compile(
    r"(?i)example|sample|dummy|fake|mock|test|demo|redacted|xxx|deadbeef|1a2b3c|://"
)
_FILLER = re.compile(r"(?i)s[e3]cr[e3]t|pass(?:w[or0]{2}d)?|token|bearer|changeme|super|1234*|abc")
_NO_REAL_SERVICE = re.compile(
    r"(?i)localhost|127\.0\.0\.1"
    r"|_test\.|\.(?:test|spec)\.|\btests?/|\bassert|\bexpect\(|want[A-Z]"
)
_PUBLIC = re.compile(r"@(?:[\w-]+\.)*(?:example\.|sentry\.io)")
_NOT_IN_USE = re.compile(r"(?:^|_)(?:TEST|DEV|LOCAL|MOCK|FAKE)(?:_|$)")
_VARIABLE = re.compile(r"\b([A-Z]+(?:_[A-Z]+)+|[A-Z]*PASSWORD)\W{1,4}$")


def names_of_real_secrets(text: str) -> set[str]:
    """Their variables. A secret that has none gives an empty name."""
    names = set()
    for start, end in secret_spans(text, MARKS):
        before = text[max(start - 200, 0) : start].rpartition("\n")[2]
        name = found[1] if (found := _VARIABLE.search(before)) else ""
        line = before + text[end : end + 100].partition("\n")[0]
        cut_short = text.startswith(("…", "..."), end)
        if (
            not cut_short
            and not _NOT_IN_USE.search(name)
            and _seems_real(text[start:end][:200], line)
        ):
            names.add(name)
    return names


def _seems_real(value: str, line: str) -> bool:
    if _MADE_UP.search(value) or _PUBLIC.search(line):
        return False
    if value.startswith("-----BEGIN") or (len(value) >= 20 and looks_random(value)):
        return True
    own = _FILLER.sub("", value)
    like_a_word = re.fullmatch(r"[A-Za-z_.=-]*", value) and (own != value or len(value) < 10)
    like_code = re.search(r"\(.*\)|\[.*\]|^_|_\w+_\w+_", value)
    mostly_filler = own != value and sum(map(str.isalpha, own)) <= 6
    return not (like_a_word or like_code or mostly_filler or _NO_REAL_SERVICE.search(line))
