"""The paths that an instruction file names: in code, links, prose and drawings of folders."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from itertools import groupby
from urllib.parse import unquote

from muster.instructions.sentence_parts import SPAN, SentencePart

_LINK = re.compile(r"\[[^\[\]]*\]\((<[^<>]+>|(?:[^()\s]|\([^()\s]*\))+)(?:\s+\"[^\"]*\")?\)")
_ADDRESS = re.compile(r"\b[a-z][a-z+]{1,12}://\S+")
_WORD = re.compile(r"[^\s`\"'|;=“”‘’，。、：（）—→]+")
_PLACE_IN_FILE = re.compile(r"(?<=\w)(::?[\w~].*|#.*)$")
_MAY_BE_PATH = re.compile(r"[/\\]|\.\w|\wfile\b")
_SHAPE = re.compile(r"[\w.@$&+()\[\]/ -]+")
_EXTENSION = re.compile(r"\.[A-Za-z][A-Za-z0-9]{0,9}$|(Docker|Make|[Jj]ust|Proc|Gem)file$")
_BRANCH = re.compile(r"[├└┣┗]|[|`+\\]--")
_ENTRY = re.compile(r"([\s│├└─┣┗┃━┬|`+\\-]*)(?:[📁📂📄]\s*)?([^\s#←]+)")
_MODULE = re.compile(r"\bpython[\d.]* -m ([a-z_]\w*(?:\.\w+)+)")


class Setting(Enum):
    CODE = auto()
    """A code span, or a shell block."""
    PROSE = auto()
    LINK = auto()
    IMPORT = auto()
    TREE = auto()
    SAMPLE = auto()
    """A block of some other language."""


@dataclass(frozen=True, slots=True)
class NamedPath:
    passage: SentencePart
    at: int
    written: str
    path: str
    """What is meant: with its folders in a tree, and one of several in braces."""
    setting: Setting


def named_paths(passages: Sequence[SentencePart]) -> Iterator[NamedPath]:
    for block, group in groupby(passages, key=lambda passage: passage.block):
        lines = list(group)
        if block and _is_tree(lines):
            yield from _tree(lines)
        else:
            for passage in lines:
                if _MAY_BE_PATH.search(passage.text):
                    yield from _in_block(passage) if block else _in_prose(passage)


def has_extension(path: str) -> bool:
    return bool(_EXTENSION.search(path))


def _in_block(passage: SentencePart) -> Iterator[NamedPath]:
    yield from _words(passage, 0, passage.text, Setting.CODE if passage.shell else Setting.SAMPLE)


def _in_prose(passage: SentencePart) -> Iterator[NamedPath]:
    rest = SPAN.sub(lambda span: " " * len(span[0]), passage.text)
    links = list(_LINK.finditer(rest))
    for link in links:
        written = re.sub(r"[#?].*|:L?\d[\d:L-]*$", "", link[1].strip("<>"))
        path = unquote(written.removeprefix("mdc:"))
        if _SHAPE.fullmatch(path) and not path.startswith("//"):
            yield NamedPath(passage, link.start(), written, path, Setting.LINK)
    for span in SPAN.finditer(passage.text):
        if not any(link.start() < span.start() < link.end() for link in links):
            yield from _words(passage, span.start(2), span[2], Setting.CODE)
    yield from _words(passage, 0, _LINK.sub(lambda link: " " * len(link[0]), rest), Setting.PROSE)


def _words(passage: SentencePart, start: int, text: str, setting: Setting) -> Iterator[NamedPath]:
    for module in _MODULE.finditer(text):
        path = module[1].replace(".", "/")
        yield NamedPath(passage, start + module.start(1), module[1], path, setting)
    for word in _WORD.finditer(_ADDRESS.sub(lambda address: " " * len(address[0]), text)):
        if len(word[0]) > 300 or not _MAY_BE_PATH.search(word[0]):
            continue
        written, kind = _trimmed(word[0]), setting
        if setting is Setting.PROSE and written.startswith("@") and has_extension(written):
            written, kind = written[1:], Setting.IMPORT
        for path in _meant(written):
            if _SHAPE.fullmatch(path) and ("/" in path or has_extension(path)):
                yield NamedPath(passage, start + word.start(), written, path, kind)


def _trimmed(word: str) -> str:
    if word.startswith("**") and word[2:3] != "/":
        word = word.replace("**", "")
    word = word.rstrip(",:!?")
    word = word if word.endswith("/...") else word.rstrip(".")
    if word.startswith("(") and (word.endswith(")") or ")" not in word):
        word = word[1:]
    while word.endswith(")") and word.count(")") > word.count("("):
        word = word[:-1].rstrip(".,")
    return _PLACE_IN_FILE.sub("", word)


def _meant(written: str) -> list[str]:
    """A pattern or a placeholder still names the folder that it starts in."""
    path = re.sub(r"^\$\{?\w*(PROJECT_DIR|ROOT)\}?/", "./", written.replace("\\", "/"))
    if braces := re.fullmatch(r"([^{}]*)\{([^{}]+,[^{}]+)\}([^{}]*)", path):
        return [p for part in braces[2].split(",") for p in _meant(braces[1] + part + braces[3])]
    if open_ended := re.search(r"[*<{]|\.\.\.|…", path):
        folder = path[: open_ended.start()].rpartition("/")[0]
        return [f"{folder}/"] if folder.strip("./") else []
    return [path]


def _is_tree(lines: list[SentencePart]) -> bool:
    if any(_BRANCH.search(line.text) for line in lines):
        return True
    folders = sum(bool(re.match(r"\s*[\w.@/-]+/(\s|$)", line.text)) for line in lines)
    return lines[0].shell and folders > 0 and any(line.text[0] == " " for line in lines[1:])


def _tree(lines: list[SentencePart]) -> Iterator[NamedPath]:
    above: list[tuple[int, str]] = []
    for passage in lines:
        entry = _ENTRY.match(passage.text)
        if not entry or not re.search(r"\w", entry[2]):
            continue
        column, name = entry.end(1), entry[2].rstrip(",:")
        above = [one for one in above if one[0] < column]
        path = "/".join([*(folder for _, folder in above), name.lstrip("/")])
        above.append((column, name.strip("/")))
        if _SHAPE.fullmatch(path) and "..." not in path and ("/" in path or has_extension(path)):
            yield NamedPath(passage, entry.start(2), name, path, Setting.TREE)
        yield from _words(passage, entry.end(), passage.text[entry.end() :], Setting.PROSE)
