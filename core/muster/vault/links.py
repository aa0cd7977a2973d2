"""Links and embeds: finding them, and resolving them by Obsidian's rules."""

import posixpath
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby
from urllib.parse import quote, unquote

from muster.vault.folder import fold
from muster.vault.markdown import LineRole
from muster.vault.note import Note

MAX_BACKTICKS = 10

_WIKI = r"\[\[(?P<wiki>(?:[^\[\]\n]|\](?!\])|\[(?!\[)){1,1000}+)\]\]"
_INLINE = (
    r"\]\([ \t]*+(?:<(?P<angled>[^<>\n]{1,1000}+)>"
    r"|(?P<bare>(?:[^\s()\\]|\\.|\([^\s()]{0,200}+\)){1,1000}+))"
    r"""(?:\s++(?:"[^"\n]{0,500}+"|'[^'\n]{0,500}+'))?[ \t]*+\)"""
)
_SIGN = re.compile(r"[\\`<%\[\]]")  # finding one character is far quicker than trying _TOKEN
_TOKEN = re.compile(rf"\\[^\w\s]|(?P<opens>`++|<!--|%%)|{_WIKI}|{_INLINE}|(?P<bracket>\[)")
_MATHS = re.compile(
    r"`[^`\n]*+`|(?<![\\$])\$\$(?![$])(?:[^$]|\$(?!\$)){1,5000}+\$\$"
    r"|(?<![\\$\w])\$(?![\s$])[^$\n]{1,500}+(?<![\s\\])\$(?!\w)"
)
_CUSTOM_ID = re.compile(r"\{:? *#([^\s{}]++)[^{}]*+\}$")
_QUOTED_WIKI = re.compile(rf"""(?<=["']){_WIKI}(?=["'])""")
_SCHEME = re.compile(r"[A-Za-z][\w+.-]*:|//")
_BLOCK_ID = re.compile(r"(?<!\S)\^([A-Za-z0-9-]++)[ \t]*+$", re.MULTILINE)
_MARKUP = re.compile(r"<[^<>]*+>|\]\([^()]*+\)")
_PUNCTUATION = re.compile(r"[\W_]+")
_HTML_ID = re.compile(r"""<\w[^<>\n]{0,200}?\b(?:id|name)=["']([^"'\n]{1,200})["']""")


@dataclass(frozen=True, slots=True)
class Link:
    line: int
    target: str
    """Empty for a link within the note."""
    fragment: str = ""
    wiki: bool = True


def links_of(note: Note) -> list[Link]:
    """The links that Obsidian would see, apart from those in generated blocks."""
    text = note.document.text
    if "[[" not in text and "](" not in text:
        return []
    found = list(_property_links(note))
    prose, hidden = _without_code(note), False
    for written, run in groupby(enumerate(prose, start=1), key=lambda pair: bool(pair[1])):
        if written:
            lines = list(run)
            links, hidden = _paragraph_links("\n".join(t for _, t in lines), lines[0][0], hidden)
            found += links
    return found


def links_in(text: str) -> list[Link]:
    """The links in a line or paragraph."""
    return _paragraph_links(text, 1, hidden=False)[0]


def _without_code(note: Note) -> list[str]:
    visible = (LineRole.PROSE, LineRole.HEADING)
    lines = [
        line if role in visible and number not in note.generated else ""
        for number, (line, role) in enumerate(zip(note.lines, note.roles, strict=True), start=1)
    ]
    if "$" not in note.document.text:
        return lines
    # A matrix such as [[1,2],[3,4]] is no link.
    return _MATHS.sub(_blanked, "\n".join(lines)).split("\n")


def _blanked(found: re.Match[str]) -> str:
    return found[0] if found[0][0] == "`" else re.sub(r"[^\n]+", " ", found[0])


def _property_links(note: Note) -> Iterator[Link]:
    candidates = [(n, line) for n, line in enumerate(note.block, start=1) if "[[" in line]
    if not candidates or note.properties.problem or note.properties.templated:
        return
    for number, line in candidates:
        if not line.lstrip().startswith("#"):
            for found in _QUOTED_WIKI.finditer(line):
                single = line[found.start() - 1] == "'"
                yield wikilink(
                    found["wiki"].replace("''", "'") if single else found["wiki"], number
                )


def _paragraph_links(text: str, line: int, hidden: bool) -> tuple[list[Link], bool]:
    """`hidden` is true inside an Obsidian `%%` comment, which may span paragraphs."""
    if "[" not in text and "%%" not in text:
        return [], hidden
    links: list[Link] = []
    unclosed: set[str] = set()
    at = counted = brackets = 0
    while sign := _SIGN.search(text, at):
        token = _TOKEN.match(text, sign.start())
        at = token.end() if token else sign.end()
        if token is None:
            continue
        if token["opens"] == "%%":
            hidden = not hidden
        elif token["opens"]:
            at = _past_span(text, at, token["opens"], unclosed)
        elif token["bracket"]:
            brackets += 1
        elif token.lastgroup and not hidden and (token["wiki"] or brackets):
            line, counted = line + text.count("\n", counted, token.start()), token.start()
            brackets -= not token["wiki"]
            if link := _link(token, line):
                links.append(link)
    return links, hidden


def _past_span(text: str, at: int, opening: str, unclosed: set[str]) -> int:
    """The end of a code span or comment. One that never closes is only looked for once."""
    if opening not in unclosed and len(opening) <= MAX_BACKTICKS:
        closing = re.compile("-->" if opening == "<!--" else f"(?<!`){opening}(?!`)")
        if found := closing.search(text, at):
            return found.end()
        unclosed.add(opening)
    return at


def _link(token: re.Match[str], line: int) -> Link | None:
    if token["wiki"]:
        return wikilink(token["wiki"], line)
    address = re.sub(r"\\([^\w\s])", r"\1", token["angled"] or token["bare"])
    if _SCHEME.match(address):
        return None
    target, _, fragment = address.partition("#")
    return Link(line, unquote(target), unquote(fragment), wiki=False)


def wikilink(inside: str, line: int = 0) -> Link:
    target, _, fragment = inside.partition("|")[0].removesuffix("\\").partition("#")
    return Link(line, target.strip(), fragment.strip())


def link_to(file: str, label: str, source: str) -> str:
    """A link that resolves to this file and no other."""
    if re.search(r"[\[\]#|^`]|%%|<!--", file):
        address = quote(posixpath.relpath(file, posixpath.dirname(source) or "."), errors="replace")
        return f"[{_label(label)}]({address})"
    path = file[:-3]
    return f"[[{path}]]" if path == label else f"[[{path}|{_label(label)}]]"


def _label(text: str) -> str:
    return " ".join(re.sub(r"[\[\]|`]|%%|<!--", " ", text).split())


def anchor(heading: str) -> str:
    """Without case, spaces or punctuation, so that a heading and its GitHub slug are equal."""
    return _PUNCTUATION.sub("", fold(heading))


def anchors_of(note: Note) -> list[str]:
    """What a fragment may name: headings, `^block` ids and HTML ids."""
    text = note.document.text
    names = [heading.text for heading in note.headings]
    names += [_MARKUP.sub("", name) for name in names if "<" in name or "](" in name]
    for custom in filter(None, [_CUSTOM_ID.search(name) for name in names if "{" in name]):
        names += [custom[1], custom.string[: custom.start()]]
    names += _HTML_ID.findall(text) if "id=" in text or "name=" in text else []
    blocks = _BLOCK_ID.findall(text) if "^" in text else []
    return list(dict.fromkeys([*map(anchor, names), *(f"^{block.lower()}" for block in blocks)]))


def has_anchor(anchors: set[str], link: Link) -> bool:
    if link.fragment.startswith("^"):
        return link.fragment.lower() in anchors
    if not link.wiki and re.fullmatch(r"L\d+(-L?\d+)?|top", link.fragment):
        return True
    # GitHub numbers the second heading of one name.
    whole = link.fragment if link.wiki else re.sub(r"-\d\d?$", "", link.fragment)
    parts = [anchor(part) for part in link.fragment.split("#") if anchor(part)]
    return anchor(whole) in anchors or all(part in anchors for part in parts)


class Resolver:
    """Finds the file that a link means."""

    def __init__(self, files: Iterable[str]) -> None:
        self._by_path = {fold(file): file for file in sorted(files, reverse=True)}
        self._by_name: dict[str, list[str]] = {}
        for path in sorted(self._by_path, key=lambda path: (len(path), path)):
            self._by_name.setdefault(path.rpartition("/")[2], []).append(path)

    def resolve(self, link: Link, source: str) -> str | None:
        if not link.target:
            return source
        target, folder = fold(link.target), fold(source).rpartition("/")[0]
        for name in (f"{target}.md", target):
            if path := self._find(name, folder, wiki=link.wiki):
                return self._by_path[path]
        return None

    def _find(self, name: str, folder: str, *, wiki: bool) -> str | None:
        namesakes = self._by_name.get(name.rpartition("/")[2])
        if not namesakes:
            return None
        if len(namesakes) == 1 and "/" not in name:
            return namesakes[0]
        beside = posixpath.normpath(posixpath.join(folder, name))
        if name.startswith(("./", "../")):
            return beside if beside in self._by_path else None
        name = name.lstrip("/")
        for path in (name, beside) if wiki else (beside, name):
            if path in self._by_path:
                return path
        return next((path for path in namesakes if path.endswith(f"/{name}")), None)
