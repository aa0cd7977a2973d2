"""An RE2 pattern in the syntax of the `regex` library, so that it means the same in both."""

import re
from typing import NamedTuple

MOST_REPEATS = 1000

_ESCAPE = r"\\(?:[pPx]\{[^}]*\}|[pP].|x..|0[0-7]{0,2}|[1-7][0-7]{1,2}|.|\Z)"
_PIECE = re.compile(
    rf"\\Q.*?(?:\\E|\Z)|{_ESCAPE}|\[\^?\]?(?:\[:\^?\w+:\]|\\.|[^\]\\])*+\]"
    r"|\(\?[imsU]*(?:-[imsU]+)?[:)]|\(\?P?<\w+>|\(\?.?|(?:[*+?]|\{\d+(?:,\d*)?\})\??|.",
    re.DOTALL,
)
_MEMBER = re.compile(rf"\[:\^?\w+:\]|{_ESCAPE}|.", re.DOTALL)
REPEAT = re.compile(r"([*+?]|\{(\d+)(?:,(\d*))?\})(\??)")
_FLAGS = re.compile(r"\(\?([imsU]*)(?:-([imsU]+))?([:)])")

# RE2's classes hold only ASCII.
_CLASSES = {
    "d": "0-9",
    "s": r"\t\n\f\r ",
    "w": "0-9A-Za-z_",
    "D": r"\x00-/:-\U0010ffff",
    "S": r"\x00-\x08\x0b\x0e-\x1f!-\U0010ffff",
    "W": r"\x00-/:-@\[-\^`{-\u017e\u0180-\u2129\u212b-\U0010ffff",  # less what folds to s and k
}
_NAMED = {
    "alnum": "0-9A-Za-z",
    "alpha": "A-Za-z",
    "ascii": r"\x00-\x7f",
    "blank": r"\t ",
    "cntrl": r"\x00-\x1f\x7f",
    "digit": "0-9",
    "graph": "!-~",
    "lower": "a-z",
    "print": " -~",
    "punct": r"!-/:-@\[-`{-~",
    "space": r"\t-\r ",
    "upper": "A-Z",
    "word": "0-9A-Za-z_",
    "xdigit": "0-9A-Fa-f",
}
_OUTSIDE_A_CLASS = {
    **{rf"\{name}": rf"(?a:\{name})" for name in "bBdDwW"},
    r"\s": r"[\t\n\f\r ]",
    r"\S": r"[^\t\n\f\r ]",
    r"\A": r"\A",
    r"\z": r"\Z",
    "{": r"\{",
}


class PatternPiece(NamedTuple):
    text: str
    kind: str
    """A repeat, the opening of a group, flags, or an atom. `|` and `)` are told by their text."""
    any_case: bool


def translated(pattern: str) -> str:
    return "".join(piece.text for piece in pieces(pattern))


def pieces(pattern: str) -> list[PatternPiece]:
    """Raises ValueError for what RE2 refuses, such as look-around and back-references."""
    out, flags = [], set[str]()
    outer: list[tuple[set[str], int]] = []
    # How often the last piece is repeated, and the most for any piece of the open group.
    last, most, after_repeat = 1, 1, False
    for written in _PIECE.findall(pattern):
        piece, kind = written, "atom"
        if repeat := REPEAT.fullmatch(piece):
            last *= max(int(repeat[3] or repeat[2] or 1), 1)
            if after_repeat or last > MOST_REPEATS:
                raise ValueError(f"bad repetition: {piece}")
            piece, kind = repeat[1] + "?" * (bool(repeat[4]) != ("U" in flags)), "repeat"
        elif piece == ")" and outer:
            last, (flags, most) = most, outer.pop()
        elif piece.startswith("("):
            if (kind := "flags" if piece.endswith(")") else "group") == "group":
                outer.append((flags, most))
                most = 1
            piece, flags = _opening(piece, flags)
        else:
            piece, last = _atom(piece, flags), 1
        most, after_repeat = max(most, last), bool(repeat)
        quoted = kind == "atom" and written.startswith(r"\Q")
        texts = re.findall(r"(?s)\\?.", piece) if quoted else [piece]
        out += [PatternPiece(text, kind, "i" in flags) for text in texts]
    return out


def _opening(piece: str, flags: set[str]) -> tuple[str, set[str]]:
    if switch := _FLAGS.fullmatch(piece):
        flags = (flags | set(switch[1])) - set(switch[2] or "")
        return f"(?{'i' if 'i' in flags else '-i'}{switch[3]}", flags
    if piece.startswith("(?") and not re.fullmatch(r"\(\?P?<\w+>", piece):
        raise ValueError(f"invalid perl operator: {piece}")
    return piece, flags


def _atom(piece: str, flags: set[str]) -> str:
    if piece in _OUTSIDE_A_CLASS:
        return _OUTSIDE_A_CLASS[piece]
    if piece.startswith(r"\Q"):
        return re.escape(piece[2:].removesuffix(r"\E"))
    if piece.startswith("[") and len(piece) > 1:
        opening = "[^" if piece[1] == "^" else "["
        return opening + "".join(map(_member, _MEMBER.findall(piece[len(opening) : -1]))) + "]"
    if piece in "^$" and "m" in flags:
        return f"(?m:{piece})"
    if piece == "." and "s" in flags:
        return "(?s:.)"
    return r"\Z" if piece == "$" else _escape(piece)


def _member(piece: str) -> str:
    if piece.startswith("[:"):
        if (name := piece[2:-2]).removeprefix("^") not in _NAMED:
            raise ValueError(f"invalid character class range: {piece}")
        return _NAMED.get(name, piece)
    if piece in "[]^":
        return re.escape(piece)
    return _CLASSES.get(piece[1:]) or _escape(piece)


def _escape(piece: str) -> str:
    if piece.startswith(r"\x{"):
        return rf"\U{int(piece[3:-1], 16):08x}"
    if piece == "\\" or re.fullmatch(r"\\[^\W0afnrtv_]", piece):
        raise ValueError(f"invalid escape sequence: {piece}")
    return piece
