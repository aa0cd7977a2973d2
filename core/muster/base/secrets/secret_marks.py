"""Each mark, in lower case, with the ways to look for a secret where it stands."""

from muster.base.secrets import commands_with_secrets, issued_keys
from muster.base.secrets.secret_names import VAGUE, sort_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    Spans = list[tuple[int, int]]
    Finder = Callable[[str, int], Spans]

TELLING = dict.fromkeys(("psk", "token", "key", "auth", "salt", "senha"), "")
TELLING |= {"pass": "wpc", "pw": "d", "secret": "s", "cred": "es", "contrase": "n"}
"""Marks in a secret's name, each with the only small letters that can follow it there."""
_LETTERS = "abcdefghijklmnopqrstuvwxyzñ"
_IN_A_NAME = f"{_LETTERS}{_LETTERS.upper()}0123456789_.-"
_AFTER_A_NAME = frozenset(" \t\n\r\\\"'`*]<>,;+{?:：=|│(")
_NOUNS = frozenset(("key", "Key", "token", "Token", "secret", "Secret", "password", "Password"))
_KEY_LETTERS, _KEY_SIGNS = (
    bytes.maketrans(signs.encode(), b"a" * len(signs.encode()))
    for signs in (f"{_IN_A_NAME}+".replace(".", ""), f"{_IN_A_NAME}+/=%")
)
_WORD_ENDS = " \t\n\r\"'`"


def _shape(pattern: str, needs: tuple[str, ...]) -> "Finder":
    """A pattern that starts at its mark, tried if one of `needs` follows soon."""

    def find(text: str, at: int) -> "Spans":
        if needs and not any(need in text[at : at + 400] for need in needs):
            return []
        from muster.base.secrets.secret_values import matched

        return matched(pattern, text, at)

    return find


def _prefixed(prefix: str, rest: str) -> "Finder":
    def find(text: str, at: int) -> "Spans":
        if not text.startswith(prefix, at) or " " in text[at : at + len(prefix) + 10]:
            return []
        from muster.base.secrets.secret_values import issued

        return issued(prefix, rest, text, at)

    return find


def _address(text: str, at: int) -> "Spans":
    """`user:password@host`. Most `@` signs are in mail addresses and packages' versions."""
    if text[at - 1 : at] in _WORD_ENDS:
        return []
    before = text[max(at - 300, 0) : at]
    word = before[max(map(before.rfind, _WORD_ENDS)) + 1 :]
    host = text[at : at + 100].split(None, 1)[0]
    if ":" not in word and (word.count("/") != 1 or {":", "/"}.isdisjoint(host)):
        return []
    from muster.base.secrets.secret_values import in_address

    return in_address(text, at - len(word), at)


def _piped(text: str, at: int) -> "Spans":
    before = text[max(at - 600, 0) : at]
    if "<<<" not in text[at : at + 200] and not ("echo " in before or "printf " in before):
        return []
    from muster.base.secrets.secret_values import piped

    return piped(text, at - len(before.rpartition("\n")[2]), at)


def _after_name(mark: str) -> "Finder":
    other_words = frozenset(_LETTERS[:26]) - frozenset(TELLING[mark])

    def find(text: str, at: int) -> "Spans":
        end = at + len(mark)
        if (letter := text[end : end + 1]) in other_words:  # `tokens`, `author`, `passed`
            return []
        if letter in _IN_A_NAME:
            ahead = text[end : at + 80]
            end += len(ahead[: len(ahead) - len(ahead.lstrip(_IN_A_NAME))].rstrip("."))
        if text[end : end + 1] not in _AFTER_A_NAME:
            return []
        start = at
        if at and text[at - 1] in _IN_A_NAME:
            behind = text[at - 80 if at > 80 else 0 : at]
            start -= len(behind) - len(behind.rstrip(_IN_A_NAME))
        if text[start - 1 : start + 1] in ("\\n", "\\t"):
            start += 1
        if end - start >= 80 or not (sort := sort_of(name := text[start:end])):
            return []
        spoken = name in _NOUNS and text[start - 1 : start] in " \n" and text[end] in " ,:\n"
        spoken = spoken and _has_run(text[end : end + 100], _KEY_LETTERS, 24)
        if sort == VAGUE and not spoken and not _has_run(text[end : end + 80], _KEY_SIGNS, 14):
            return []
        from muster.base.secrets.named_values import spoken_of, value_of

        return value_of(text, start, end, sort) or (spoken_of(text, start, end) if spoken else [])

    return find


def _has_run(text: str, marked: bytes, length: int) -> bool:
    return b"a" * length in text.encode("ascii", "replace").translate(marked)


def _finders() -> "dict[str, list[Finder]]":
    table: dict[str, list[Finder]] = {"@": [_address]}
    for rest, prefixes in issued_keys.PREFIXES.items():
        for prefix in prefixes.split():
            table.setdefault(prefix.lower(), []).append(_prefixed(prefix, rest))
    for marks, needs, pattern in (*issued_keys.SHAPES, *commands_with_secrets.COMMANDS):
        for mark in marks:
            table.setdefault(mark, []).append(_shape(pattern, needs))
    for mark in commands_with_secrets.READS_A_PIPE:
        table.setdefault(mark, []).append(_piped)
    for mark in TELLING:
        table.setdefault(mark, []).append(_after_name(mark))
    return table


FINDERS = _finders()
