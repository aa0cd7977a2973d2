"""detectors.toml: the person's own detectors, and exclusions from any detector."""

import re
import unicodedata
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

from muster.base.change import Change
from muster.base.document import Document
from muster.base.errors import MusterError
from muster.base.home import Home
from muster.base.typed_file import Trail, convert, parse_toml, plain_key, problem, suggestion
from muster.detect.hit import BUILT_IN
from muster.detect.words import patterns


class Reads(StrEnum):
    PROSE = "prose"
    REPLY = "reply"


@dataclass(frozen=True, slots=True)
class UserDetector:
    name: str
    side: Reads
    pattern: str
    question: str = ""


@dataclass(frozen=True, slots=True)
class Exclusion:
    detector: str
    pattern: str


@dataclass(frozen=True, slots=True)
class UserFile:
    detector: tuple[UserDetector, ...] = ()
    exclusion: tuple[Exclusion, ...] = ()


def detectors_file(home: Home) -> Path:
    return home.config / "detectors.toml"


def read_user_file(home: Home) -> UserFile:
    return _parse(Document.read(detectors_file(home)))


def add_exclusion(home: Home, detector: str, pattern: str) -> Change:
    """The change that appends an exclusion. It is empty when the file has that one already."""
    import tomlkit

    document = Document.read(detectors_file(home))
    check_pattern(pattern)
    if Exclusion(detector, pattern) in _parse(document).exclusion:
        return document.edited(document.text)
    plain = pattern.isprintable() and "'" not in pattern
    key = next((key for key in parse_toml(document) if plain_key(key) == "exclusion"), "exclusion")
    entry = {"detector": detector, "pattern": tomlkit.string(pattern, literal=plain)}
    tables = tomlkit.parse(document.text)
    if isinstance(tables.get(key), dict):
        raise problem(document, (key,), "this table holds one exclusion", f"Write [[{key}]].")
    tables.setdefault(key, tomlkit.aot()).append(entry)
    change = document.edited(tomlkit.dumps(tables))
    _parse(Document.of(change.path, change.after))
    return change


def literal_pattern(text: str) -> str:
    """A pattern for these very words, however they are spaced: the start of an exclusion."""
    return r"\s+".join(re.sub(r"[\\.^$|?*+()\[\]{}]", r"\\\g<0>", word) for word in text.split())


def check_pattern(pattern: str) -> None:
    if "\b" in pattern:
        raise MusterError(
            r"in double quotes \b is a backspace, not the edge of a word",
            hint="Put the pattern in single quotes.",
        )
    for spelling in spellings(pattern):
        patterns.check(spelling)


def spellings(pattern: str) -> list[str]:
    """As saved, and as typed: an editor may have split its accents or pasted a no-break space."""
    typed = unicodedata.normalize("NFC", pattern).replace("\xa0", " ")
    return [pattern] if typed == pattern else [pattern, typed]


def _parse(document: Document) -> UserFile:
    typed = convert(parse_toml(document), UserFile, document)
    names, detectors, exclusions = list(BUILT_IN), [], []
    for number, own in enumerate(typed.detector):
        name, at = _name(own.name), ("detector", number, "name")
        if name in (*names, "id", "hits", "source", "assistant", "reply"):
            raise problem(document, at, f"the name {name!r} is taken", "Choose another.")
        if not re.fullmatch(r"\w{1,30}", name):
            raise problem(document, at, f"{own.name!r} cannot be a name", "Use a short word.")
        _check(document, ("detector", number, "pattern"), own.pattern)
        names.append(name)
        detectors.append(UserDetector(name, own.side, own.pattern, own.question))
    for number, exclusion in enumerate(typed.exclusion):
        if (name := _name(exclusion.detector)) not in names:
            at = ("exclusion", number, "detector")
            raise problem(document, at, f"no detector is called {name!r}", suggestion(name, names))
        _check(document, ("exclusion", number, "pattern"), exclusion.pattern)
        exclusions.append(Exclusion(name, exclusion.pattern))
    return UserFile(tuple(detectors), tuple(exclusions))


def _name(typed: str) -> str:
    return plain_key(unicodedata.normalize("NFC", typed))


def _check(document: Document, trail: Trail, pattern: str) -> None:
    try:
        check_pattern(pattern)
    except MusterError as error:
        raise problem(document, trail, error.message, error.hint) from None
