"""Packages that a manifest once declared, and that the project neither declares nor uses."""

import re
import sys
from collections.abc import Iterator, Sequence

from muster.instructions.instruction_file import InstructionFile
from muster.instructions.manifests import Manifests, package_key
from muster.instructions.sentence_parts import SentencePart
from muster.instructions.stale_line import NO_KNOWN_FIX, Commit, StaleLine

_WORD = re.compile(r"(?<![\w./@-])@?[A-Za-z][\w./-]*\w")
_PAIR = re.compile(r"(?<![\w./@-])(?=([A-Z]\w+ [A-Z]\w+))")
_ABOUT_PACKAGES = re.compile(
    r"(?i)\b(dependenc|librar|packages?\b|stack\b|technolog|framework|crates?\b|gems?\b|tooling)"
)
_COMMENT = re.compile(r"\s*(#|//|/?\*|<!--|--\s)")
_IMPORTS = re.compile(r"\b(import|require|from|use|extern|plugins?)\b|::|<script")
_RUNS_TOOLS = re.compile(r"(?i)\.(ya?ml|toml|sh|cfg|ini|nix)$|(file|package\.json|\.config\.\w+)$")
_PLATFORM = frozenset(
    """node npm pnpm yarn bun python pip uv git docker fs path crypto http https url
    util os stream buffer events process assert test postgres postgresql redis mysql
    sqlite sqlite3 mongodb openai anthropic typescript""".split()
)


def dead_dependencies(
    manifests: Manifests, files: Sequence[InstructionFile]
) -> Iterator[StaleLine]:
    dropped = _dropped(manifests) if manifests.whole else {}
    named = [
        (file, passage, written, name)
        for file in (files if dropped else ())
        if not file.borrowed
        for passage in file.passages
        for written, name in _packages_in(passage, dropped)
    ]
    used = _in_use(manifests, {name for *_, name in named})
    for file, passage, written, name in named:
        cause, text = dropped[name], file.lines[passage.line - 1]
        if name in used:
            continue
        plain_word = written.isalpha() and f"`{written}`" not in text
        doubtful = plain_word or file.borrowable or passage.may_look_back or passage.supposes
        if doubtful and not manifests.checkout.predates(file.path, text, cause):
            continue
        when = f" in {cause.label}" if cause else ""
        message = f"{written} left the project's manifests{when}, and nothing imports it"
        fix = NO_KNOWN_FIX
        yield StaleLine(
            file.path, passage.line, "dead-dependency", message, fix, written, text, cause=cause
        )


def _dropped(manifests: Manifests) -> dict[str, Commit | None]:
    found: dict[str, Commit | None] = {}
    for edit in manifests.history:
        for name in edit.before.packages.keys() - edit.after.packages.keys():
            for spelling in _spellings(package_key(name)):
                found.setdefault(spelling, edit.commit)
    # "Sentry" is still true while any package of that family is declared.
    family = " ".join(f"-{re.sub('[@/.]', '-', name)}-" for name in manifests.packages)
    return {
        name: commit
        for name, commit in found.items()
        if f"-{re.sub('[@/.]', '-', name)}-" not in family
        and name not in _PLATFORM
        and name.replace("-", "_") not in sys.stdlib_module_names
    }


def _spellings(name: str) -> list[str]:
    if name.startswith("@"):
        return [name, name[1:].partition("/")[0]]
    module = re.sub(r"/v\d+$", "", name)
    return [name, module.partition("/")[2], module.rpartition("/")[2]] if "/" in name else [name]


def _packages_in(
    passage: SentencePart, dropped: dict[str, Commit | None]
) -> Iterator[tuple[str, str]]:
    text = passage.text
    words = [(word.start(), word[0]) for word in _WORD.finditer(text)]
    for at, written in [*words, *((pair.start(), pair[1]) for pair in _PAIR.finditer(text))]:
        name = package_key(written).replace(" ", "-")
        if name.startswith("@"):
            name = "/".join(name.split("/")[:2])
        if name in dropped and _means_a_package(passage, at, written) and not passage.denies(at):
            yield written, name


def _means_a_package(passage: SentencePart, at: int, written: str) -> bool:
    """Many packages are named with an ordinary word."""
    if written.startswith("@"):
        return True
    before, after = passage.text[:at], passage.text[at + len(written) :]
    if passage.block:
        return bool(re.search(r"(from|import|require\(|install|add|npx) ?['\"]?$", before))
    if before.count("|") > 2:
        return False  # a table's later columns hold remarks, such as what was not chosen
    topical = bool(_ABOUT_PACKAGES.search(f"{passage.lead} {passage.sentence}"))
    used = bool(re.search(r"(?i)\b(uses?|using|with|via|by|through) [`*\[]*$", before))
    if before.endswith("`") and after.startswith("`"):
        return topical or used or "-" in written
    if before.count("`") % 2 or (re.match(r"\*\*:|:\*\*", after) and not topical):
        return False
    listed = bool(re.search(r"(^\s*[-*]|[:|,+(/]|\band)[\s*\[]*$", before))
    if written[0].isupper() or "-" in written:
        return (used and " " not in written) or (topical and listed)
    return topical and listed and bool(re.match(r"[\s*]*($|[:,(|]|- |for |v?\d)", after))


def _in_use(manifests: Manifests, names: set[str]) -> set[str]:
    """Imported without being declared, run as a tool, or the name of something of the project's."""
    checkout = manifests.checkout
    spelled = {spelling for name in names for spelling in (name, name.replace("-", "_"))}
    lines = "\n".join(
        package_key(line)
        for file, line in checkout.code_naming(spelled)
        if not _COMMENT.match(line) and (_IMPORTS.search(line) or _RUNS_TOOLS.search(file))
    )
    return {
        name
        for name in names
        if re.search(rf"(?<![\w-]){re.escape(name)}(?![\w-])", lines)
        or (not name.startswith("@") and checkout.present.alike(name))
    }
