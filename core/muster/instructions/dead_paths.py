"""Paths and links that lead nowhere. Absence alone proves nothing, so each needs a second sign."""

import posixpath
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

from muster.instructions.checkout import Checkout
from muster.instructions.instruction_file import InstructionFile
from muster.instructions.named_paths import NamedPath, Setting, has_extension, named_paths
from muster.instructions.stale_line import NO_KNOWN_FIX, StaleLine
from muster.instructions.whereabouts import (
    is_common,
    misspelled,
    moved_to,
    namesake,
    sisters,
    successor,
)

_SOURCE = re.compile(
    r"\.([cm]?[jt]sx?|py|go|rs|rb|java|kt|swift|cs|c|cc|cpp|h|php|sh|ps1|vue|svelte|astro|dart"
    r"|exs?|scala|sol|lua|erb|mdc?|mdx|s?css|prisma)$"
)
_SETTINGS = re.compile(r"^[^.].*\.(json|ya?ml|toml)$")
_PLACEHOLDER = re.compile(
    r"(?i:(^|[/_.-])(foo|bar|baz|xxx?|yyy|example|sample|your|my|some|path/to|name|new|(an)?other|\d+"
    r"|filename|url|link|yyyy|nnn?n?)([/_.-]|$))|(^|/)([Mm]y|[Yy]our|New|Some|Foo)[A-Z]|Name\b|XX|\$"
)
_PRODUCT = re.compile(r"(?i)(node|next|nuxt|vue|react|express|three|chart|d3|nest|solid)\.js")
_POINTER = re.compile(
    r"(?i)(^\s*[-*|]|\b(see|read|edit|update|modify|check|and|in|at)"
    r"|\*\*:|:\*\*)[\s*`]*$|^\s*(bash|sh|node|python3?) $"
)
_NAMING = re.compile(r"(?i)\b(naming|conventions?|named|file ?names|\w*case)\b")
_NOT_A_FILE_TO_FIND = re.compile(
    r"(\b(npx|(npm|pnpm|bun|yarn) (i|install|add)( -\w)?) |\s>>? ?|Content -Path |\$\w+ = )[\"']?$"
)
_ALIAS = re.compile(r"^[@~]/")
MOST_UNPROVED = 3


@dataclass(frozen=True, slots=True, eq=False)
class _Suspect:
    file: InstructionFile
    named: NamedPath
    old: str
    """Where it was or should be, from the root."""
    near: str = ""
    """What may be meant, where git never had the path."""


def dead_paths(checkout: Checkout, files: Sequence[InstructionFile]) -> list[StaleLine]:
    files = [file for file in files if not file.borrowed or _names_old_path(checkout, file)]
    suspects = [one for file in files for one in _FilePaths(checkout, file).suspects()]
    ignored = checkout.ignored(one.old for one in suspects)
    suspects = [one for one in suspects if one.old not in ignored]
    made = _made_by_code(checkout, suspects)
    return [_finding(checkout, one) for one in suspects if one.old not in made]


def _names_old_path(checkout: Checkout, file: InstructionFile) -> bool:
    """Borrowed skills can run to megabytes, and only this could be held against one."""
    gone, present = checkout.gone, checkout.present
    words = [word.removeprefix("./") for word in file.slashed_words]
    places = (f"{base}/{word}".lstrip("/") for base in file.bases for word in words)
    return any(place in gone and place not in present for place in places)


class _FilePaths:
    def __init__(self, checkout: Checkout, file: InstructionFile) -> None:
        self.checkout, self.file = checkout, file
        once = {(n.passage.line, n.path, n.setting): n for n in named_paths(file.passages)}
        self.named = list(once.values())
        self._drawn_root, self._mostly_real = cache(self._is_root), cache(self._is_mostly_real)
        self.native = not file.borrowed

    def suspects(self) -> list[_Suspect]:
        judged = (self._link(n) if n.setting is Setting.LINK else self._path(n) for n in self.named)
        found = [one for one in judged if one and not one.named.passage.denies(one.named.at)]
        unproved = {
            one
            for one in found
            if one.named.setting is not Setting.LINK and one.old not in self.checkout.gone
        }
        # A file that lists many things that never existed is a plan.
        is_plan = len({one.old for one in unproved if not one.near}) > MOST_UNPROVED
        return [one for one in found if not (is_plan and one in unproved)]

    def _places(self, path: str) -> list[str]:
        joined = (posixpath.normpath(posixpath.join(base, path)) for base in self.file.bases)
        return [place for place in dict.fromkeys(joined) if not place.startswith("..")]

    def _link(self, named: NamedPath) -> _Suspect | None:
        checkout, path = self.checkout, named.path.lstrip("/")
        beside = posixpath.normpath(posixpath.join(self.file.folder, path))
        places = self._places(path)
        if self.file.private or beside.startswith("..") or any(map(checkout.has, places)):
            return None
        if old := next((place for place in places if place in checkout.gone), ""):
            return _Suspect(self.file, named, old)
        if named.path.startswith("/") or not (has_extension(path) or path.endswith("/")):
            return None  # a page of a site
        if _PLACEHOLDER.search(path) or named.passage.supposes or self._in_submodule(beside):
            return None
        if not self.native:
            return None
        near = namesake(checkout, path)
        return _Suspect(self.file, named, places[-1] if "mdc:" in named.written else beside, near)

    def _in_submodule(self, path: str) -> bool:
        parts = path.split("/")
        return any("/".join(parts[:n]) in self.checkout.present.files for n in range(len(parts)))

    def _path(self, named: NamedPath) -> _Suspect | None:
        checkout, path = self.checkout, self._spelled(named)
        short = re.sub(r"^(\.\.?/)+", "", path)
        if not short.strip(".") or _PRODUCT.fullmatch(short):
            return None
        if _NOT_A_FILE_TO_FIND.search(named.passage.text, max(named.at - 30, 0), named.at):
            return None
        places = self._places(path)
        if not places or any(place in checkout.present for place in places):
            return None
        exact = next((place for place in places if place in checkout.gone), "")
        if living := self._living(short):
            return self._moved_deeper(named, exact, living)
        if olds := [exact] if exact else self._once(short):
            suspect = self._gone(named, short, olds, exact=bool(exact))
        else:
            suspect = self._never_had(named, short, places)
        if not suspect or any(map(checkout.has, places)) or named.passage.asks_for(named.at):
            return None
        return suspect

    def _spelled(self, named: NamedPath) -> str:
        path = _ALIAS.sub("", named.path).removeprefix("@").rstrip("/")
        if named.setting is Setting.TREE:
            top, _, rest = path.partition("/")
            known = self.checkout.present.ending(top) or self.checkout.gone.ending(top)
            if rest and (not known or self._drawn_root(top)):
                return rest
        if path.startswith("/"):  # from the root, unless it is a route
            return path[1:] if has_extension(path) or named.path.endswith("/") else ""
        return path

    def _is_root(self, top: str) -> bool:
        """A tree may start at the project's own name, which a package inside can share."""
        inner = (n.path.split("/") for n in self.named if n.setting is Setting.TREE)
        names = {parts[1] for parts in inner if parts[0] == top and parts[1:] and parts[1]}
        present = self.checkout.present
        at_root = sum(name in present for name in names)
        return at_root > sum(bool(present.ending(f"{top}/{name}")) for name in names)

    def _living(self, short: str) -> list[str]:
        """Present paths that it may be short for, with or without an extension."""
        return [
            path
            for path in self.checkout.present.alike(short)
            if f"/{path}".endswith(f"/{short}")
            or f"/{posixpath.splitext(path)[0]}".endswith(f"/{short}")
        ]

    def _once(self, short: str) -> list[str]:
        gone, present = self.checkout.gone, self.checkout.present
        found = [path for path in gone.ending(short) if path not in present]
        if not found and "/" in short and not has_extension(short):
            stems = ((path, posixpath.splitext(path)[0]) for path in gone.alike(short))
            found = [path for path, stem in stems if f"/{stem}".endswith(f"/{short}")]
        return found

    def _true_when_written(self, named: NamedPath, old: str) -> bool:
        text = self.file.lines[named.passage.line - 1]
        return self.checkout.predates(self.file.path, text, self.checkout.removal(old))

    def _moved_deeper(self, named: NamedPath, old: str, living: list[str]) -> _Suspect | None:
        """It still reads as a short form, but was written as the whole path."""
        if "/" not in old or "/" not in named.path.strip("./") or not self.native:
            return None
        if named.setting is Setting.SAMPLE or _ALIAS.match(named.path):
            return None
        around = f"{named.passage.lead} {named.passage.sentence}".lower()
        homes = (path.rpartition(f"/{old}")[0].rpartition("/")[2] for path in living)
        if any(home.lower() in around for home in homes):
            return None
        moved = self._true_when_written(named, old) and moved_to(self.checkout, old) in living
        return _Suspect(self.file, named, old) if moved else None

    def _gone(
        self, named: NamedPath, short: str, olds: list[str], *, exact: bool
    ) -> _Suspect | None:
        passage = named.passage
        if not (exact or self.native):
            return None
        marked = has_extension(short) or named.path.endswith("/") or short.count("/") > 1
        if named.setting in (Setting.PROSE, Setting.SAMPLE) and not marked:
            return None  # "and/or"
        if "/" not in short and (
            named.setting is Setting.SAMPLE or _NAMING.search(passage.sentence[:1_000])
        ):
            return None
        if named.setting in (Setting.TREE, Setting.SAMPLE) and not self.native:
            return None
        plain = self.native and not (passage.supposes or passage.may_look_back)
        distinct = _SOURCE.search(short) and not is_common(short) and not short.endswith(".md")
        if plain and ("/" in short or distinct) and named.setting is not Setting.SAMPLE:
            return _Suspect(self.file, named, self._latest(olds))
        if not self.native and "/" not in short:
            return None
        old = self._latest(olds)
        return _Suspect(self.file, named, old) if self._true_when_written(named, old) else None

    def _latest(self, olds: list[str]) -> str:
        """Of several, one in this file's own folder, and then the last to go."""

        def rank(old: str) -> tuple[bool, float]:
            removal = self.checkout.removal(old)
            return old.startswith(self.file.folder), removal.at.timestamp() if removal else 2**34

        return max(olds[:20], key=rank)

    def _never_had(self, named: NamedPath, short: str, places: list[str]) -> _Suspect | None:
        present, passage = self.checkout.present, named.passage
        drawn_folder = named.setting is Setting.TREE and named.path.endswith("/")
        if not self.native or named.setting is Setting.SAMPLE:
            return None
        if not (has_extension(short) or drawn_folder):
            return None
        if "/" not in short or _PLACEHOLDER.search(short) or passage.supposes:
            return None
        for place in places:
            if near := next((other for other in sisters(place) if other in present), ""):
                compiled = place.endswith(".js") and named.path.startswith(".")
                return None if compiled else _Suspect(self.file, named, place, near)
        if passage.doubts(named.at) or "[" in short.rpartition("/")[2]:
            return None
        homes = [place for place in places if posixpath.dirname(place) in present.folders]
        rooted = short.count("/") > 1 and short.partition("/")[0] in present.folders
        if (homes or rooted) and (near := namesake(self.checkout, short)):
            return _Suspect(self.file, named, (homes or places)[-1], near)
        by_hand = drawn_folder or _SOURCE.search(short) or _SETTINGS.search(short)
        if homes and by_hand and self._points_at(named):
            near = "" if named.setting is Setting.TREE else misspelled(self.checkout, homes[-1])
            return _Suspect(self.file, named, homes[-1], near)
        return None

    def _points_at(self, named: NamedPath) -> bool:
        """An entry in a list of files, or a pointer to follow: never an argument or an output."""
        if named.setting is Setting.IMPORT:
            return True
        if self.file.borrowable:
            return False
        if named.setting is Setting.TREE:
            return self._mostly_real(named.passage.block)
        return bool(_POINTER.search(named.passage.text[: named.at]))

    def _is_mostly_real(self, block: int) -> bool:
        drawn = [self._spelled(n) for n in self.named if n.passage.block == block]
        return sum(bool(self._living(path)) for path in drawn) > len(drawn) * 0.7


def _made_by_code(checkout: Checkout, suspects: Sequence[_Suspect]) -> set[str]:
    """Data files and their folders that the code still names, and so may make as it runs."""
    names = {
        one.old: posixpath.basename(one.old)
        for one in suspects
        if one.named.setting is not Setting.LINK
        and (one.old in checkout.gone or not checkout.present.ending(posixpath.basename(one.old)))
        and not any(map(_SOURCE.search, [one.old, *checkout.gone.below(one.old)]))
    }
    code = "\n".join(line for _, line in checkout.code_naming(set(names.values())))
    return {
        old for old, name in names.items() if re.search(rf"[\"'`/]{re.escape(name)}/?[\"'`]", code)
    }


def _finding(checkout: Checkout, suspect: _Suspect) -> StaleLine:
    file, named, old = suspect.file, suspect.named, suspect.old
    target = named.path if named.setting is Setting.TREE or "{" in named.written else named.written
    target = target.removeprefix("mdc:")
    cause, new = None, suspect.near
    if old in checkout.gone:
        cause, new = checkout.removal(old), moved_to(checkout, old)
        when = f"in {cause.label}" if cause else "since the last commit"
        message = f"{target} was {'moved' if new else 'deleted'} {when}"
        guess = "" if new else successor(checkout, old)
    else:
        message, new, guess = f"{target} does not exist", "", new
    replacement = _respelled(suspect, new or guess) if new or guess else ""
    shown = replacement if named.setting is Setting.LINK else new or guess
    if new:
        fix = f"It is at {shown}{'/' * (shown in checkout.present.folders)}."
    else:
        fix = f"Did you mean {shown}?" if guess else NO_KNOWN_FIX
    line = named.passage.line
    rule = "broken-link" if named.setting is Setting.LINK else "dead-path"
    text = file.lines[line - 1]
    return StaleLine(
        file.path, line, rule, message, fix, target, text, named.written, replacement, cause, old
    )


def _respelled(suspect: _Suspect, new: str) -> str:
    """The new place, written the way the old one was. Empty where one word cannot say it."""
    named, old = suspect.named, suspect.old
    written, slash = named.written, "/" * named.path.endswith("/")
    if named.setting is Setting.TREE:
        beside = posixpath.dirname(old) == posixpath.dirname(new) and "/" not in written[:-1]
        return posixpath.basename(new) + slash if beside else ""
    if written.startswith("mdc:"):
        return f"mdc:{new}{slash}"
    if named.setting in (Setting.LINK, Setting.IMPORT) or written.startswith("../"):
        return posixpath.relpath(f"/{new}", f"/{suspect.file.folder}").replace(" ", "%20") + slash
    separator = next((s for s in "\\." if written.replace(s, "/") == named.path != written), "/")
    written = written.replace(separator, "/")
    if not written.startswith(named.path):
        return ""
    start = re.sub(r"(?s)^(\./|[@~]?/|@|).*", r"\1", written)
    short = named.path[len(start) :].rstrip("/")
    if not old.endswith(short):
        old, new = posixpath.splitext(old)[0], posixpath.splitext(new)[0]
    left_out = old.removesuffix(short)
    if not new.startswith(left_out):
        start = ""
    respelled = start + new.removeprefix(left_out) + slash + written[len(named.path) :]
    return "" if respelled == written else respelled.replace("/", separator)
