"""Each mark, in lower case, with the ways to look for a secret where it stands."""

from muster.base.secrets import commands_with_secrets, issued_keys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    Spans = list[tuple[int, int]]
    Finder = Callable[[str, int], Spans]

_TELLING = ("pass", "pwd", "_pw", "secret", "token", "key", "auth", "cred", "contrase", "salt")
_LETTERS = "abcdefghijklmnopqrstuvwxyzñ"
_IN_A_NAME = f"{_LETTERS}{_LETTERS.upper()}0123456789_.-"
_WORD_ENDS = " \t\n\r\"'`"


def _shape(pattern: str, needs: tuple[str, ...] = ()) -> "Finder":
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
    before = text[max(at - 300, 0) : at]
    word = before[max(map(before.rfind, _WORD_ENDS)) + 1 :]
    if ":" not in word:
        return []
    from muster.base.secrets.secret_values import in_address

    return in_address(text, at - len(word), at)


def _piped(text: str, at: int) -> "Spans":
    before = text[max(at - 600, 0) : at]
    if "<<<" not in text[at : at + 200] and not ("echo " in before or "printf " in before):
        return []
    from muster.base.secrets.secret_values import piped

    return piped(text, at - len(before.rpartition("\n")[2]), at)


def _after_name(text: str, at: int) -> "Spans":
    ahead = text[at : at + 80]
    end = at + len(ahead[: len(ahead) - len(ahead.lstrip(_IN_A_NAME))].rstrip("."))
    behind = text[max(at - 80, 0) : at]
    start = at - len(behind) + len(behind.rstrip(_IN_A_NAME))
    if text[start - 1 : start + 1] in ("\\n", "\\t"):
        start += 1
    if end - start >= 80 or text[end : end + 1] in ("", "/"):
        return []
    from muster.base.secrets import secret_names

    if not (sort := secret_names.sort_of(text[start:end])):
        return []
    if sort == secret_names.VAGUE and max(map(len, text[end : end + 80].split()), default=0) < 16:
        return []
    from muster.base.secrets.named_values import value_of

    return value_of(text, start, end, sort)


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
    for mark in _TELLING:
        table.setdefault(mark, []).append(_after_name)
    return table


FINDERS = _finders()
