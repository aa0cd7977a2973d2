"""A name beside a number, against the lockfile and the manifest, to as many places as it gives."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property

from muster.instructions.checkout import ours
from muster.instructions.instruction_file import InstructionFile
from muster.instructions.manifests import Manifests, package_key
from muster.instructions.stale_line import StaleLine

Version = tuple[int, ...]

_STATED = re.compile(
    r"(?<![\w./@-])(?P<name>@?[A-Za-z][\w./-]{0,60}(?: CSS| ORM| Router| Native)?)"
    r"(?P<between>[`*\"]*(?::[*]* | \(| \| |@|==| )[`*\"]*(?:[Vv]ersion:? )?[v^~]?)"
    r"(?P<number>\d{1,4}(?:\.\d{1,4}){0,2})(?P<after>(?:\.[x*])?)(?![\w%/]|[.,-]\d)"
)
_FLOOR_AFTER = re.compile(
    r"(?i)[`*]*(\+|\s*(or|and|to|through|[-–→]|->)\s*(v?\d|later|newer|high|abo|up))"
)
_LOOSE = re.compile(
    r"(?i)\b(since|before|until|prior|older|newer|upgrad\w+|update|downgrad\w+|bug"
    r"|introduced|compatib\w+|msrv|breaking|unlike|vs)\b|<=?\s*\d"
)
_NEEDS = re.compile(r"(?i)\b(minimum|at least|min|support(s|ed)?|requires?)\b|[>≥]=?\s*\d")
# A server, a protocol or a model shares these names with its client library.
_NOT_THE_PACKAGE = frozenset(
    """postgres postgresql pg redis mysql mongodb sqlite sqlite3 elasticsearch neo4j
    openai anthropic http http2 oauth oauth2 openapi uuid docker kubernetes json
    yaml toml base64 sha2 ai mcp ws graphql stripe time log url path""".split()
)
_TOOLCHAINS = {
    "go": {"go.mod": r"(?m)^(?:go |toolchain go)([\d.]+)"},
    "node": {
        ".nvmrc": r"^v?([\d.]+)",
        ".node-version": r"^v?([\d.]+)",
        "package.json": r'"node":\s*"([^"]+)"',
    },
    "python": {
        ".python-version": r"^([\d.]+)",
        "pyproject.toml": r"(?m)^(?:requires-)?python *= *['\"]([^'\"]+)",
    },
    "ruby": {".ruby-version": r"([\d.]+)"},
    "rust": {"rust-toolchain.toml": r'channel *= *"([\d.]+)', "rust-toolchain": r"^([\d.]+)"},
    "pnpm": {"package.json": r'"packageManager":\s*"pnpm@([\d.]+)'},
    "yarn": {"package.json": r'"packageManager":\s*"yarn@([\d.]+)'},
}
_PINNED = dict.fromkeys(
    ("mise.toml", ".mise.toml", ".tool-versions"),
    r"(?m)^{tool}(?:js|lang)?[ =]+(?:\{{ *version *= *)?['\"]?(\d[\d.]*)",
)
"""A version manager's files, which may pin a newer toolchain than a manifest asks for."""
_IN_TOML = r'(?m)^name = "([^"]+)"\nversion = "(\d[\d.]*)'
_LOCKS = {
    "package-lock.json": r'"node_modules/((?:@[^/"]+/)?[^/"]+)": \{\s+"version": "(\d[\d.]*)',
    "pnpm-lock.yaml": r"(?m)^ {6}'?([@\w./-]+)'?:\n +specifier: .*\n +version: (\d[\d.]*)",
    "yarn.lock": r'(?m)^"?(@?[\w./-]+)@.*\n +version:? "?(\d[\d.]*)',
    "bun.lock": r'(?m)^ +"(@?[\w./-]+)": \["\1@(\d[\d.]*)',
    "Gemfile.lock": r"(?m)^ {4}([\w-]+) \((\d[\d.]*)",
    "uv.lock": _IN_TOML,
    "poetry.lock": _IN_TOML,
    "Cargo.lock": _IN_TOML,
}


def wrong_versions(manifests: Manifests, files: Sequence[InstructionFile]) -> Iterator[StaleLine]:
    known = _KnownVersions(manifests)
    for file in (file for file in files if not file.borrowable):
        for passage in file.passages:
            for stated in _STATED.finditer(passage.text):
                name, number = known.package(stated["name"]), stated["number"]
                if not name or not _is_a_claim(stated, name) or passage.denies(stated.start()):
                    continue
                if passage.supposes or _LOOSE.search(passage.sentence):
                    continue
                if _FLOOR_AFTER.match(passage.text, stated.end()) or _NEEDS.search(
                    passage.sentence
                ):
                    truth = known.higher_floor(name, _numbers(number))
                else:
                    truth = known.contradiction(name, _numbers(number))
                if truth:
                    yield _finding(file, passage.line, stated, *truth)


def _is_a_claim(stated: re.Match[str], name: str) -> bool:
    if "." in stated["number"] or stated["between"][-1] in "v@^~":
        return True
    # A whole number may be a count, as in "go 2 levels up" or "vitest (42 tests)".
    return name != "go" and stated["between"].strip("*`") == " " and not stated["name"].islower()


def _finding(
    file: InstructionFile, line: int, stated: re.Match[str], true: Version, source: str
) -> StaleLine:
    name, number = stated["name"], stated["number"]
    whole, short = (".".join(map(str, v)) for v in (true, true[: number.count(".") + 1]))
    return StaleLine(
        file.path,
        line,
        "wrong-version",
        f"{name} is at {whole} in {source}, not {number}",
        f"Write {name} {short}.",
        f"{name} {number}",
        file.lines[line - 1],
        name + stated["between"] + number,
        name + stated["between"] + short,
    )


def _numbers(text: str) -> Version:
    found = re.search(r"\d{1,9}(\.\d{1,9}){0,2}", text)
    return tuple(map(int, found[0].split("."))) if found else ()


def _agree(one: Version, other: Version) -> bool:
    return one[: len(other)] == other[: len(one)]


def _allows(spec: str, stated: Version) -> bool:
    if "|" in spec:
        return any(_allows(part, stated) for part in spec.split("|") if part)
    floor = _numbers(spec)
    if not floor or _agree(floor, stated) or spec.lstrip().startswith(("<", "!")):
        return True
    if spec.lstrip().startswith(">"):
        return stated > floor
    fixed = {"^": 1 if floor[0] else 2, "~": max(len(floor) - 1, 1)}.get(spec[0], len(floor))
    return stated > floor and stated[:fixed] == floor[:fixed]


class _KnownVersions:
    def __init__(self, manifests: Manifests) -> None:
        self.checkout = manifests.checkout
        self.declared: dict[str, list[tuple[str, str]]] = defaultdict(list)
        for path, manifest in manifests.today.items():
            for name, spec in manifest.packages.items():
                if spec:
                    self.declared[package_key(name)].append((spec, path))
        for tool, sources in _TOOLCHAINS.items():
            pinned = {name: pattern.format(tool=tool) for name, pattern in _PINNED.items()}
            self.declared[tool] = [
                (spec, path)
                for name, pattern in (sources | pinned).items()
                for path in self._files(name)
                for spec in re.findall(pattern, self.checkout.text(path))
            ]

    def _files(self, name: str) -> list[str]:
        return list(filter(ours, self.checkout.present.ending(name)))

    def package(self, written: str) -> str:
        """The declared name of what people call "Next.js" or "Tailwind"."""
        name = package_key(written)
        spellings = (name.replace(" ", "-"), name.replace(" ", ""), re.sub(r"\.?js$", "", name))
        families = (f"{name}css", f"@{spellings[2]}/core", f"{spellings[0]}-dom")
        found = next((one for one in (*spellings, *families) if self.declared.get(one)), "")
        return "" if found in _NOT_THE_PACKAGE else found

    @cached_property
    def locked(self) -> dict[str, list[tuple[Version, str]]]:
        found = defaultdict(list)
        for name, pattern in _LOCKS.items():
            for path in self._files(name):
                for package, version in re.findall(pattern, self.checkout.text(path)):
                    found[package_key(package)].append((_numbers(version), path))
        return found

    def higher_floor(self, name: str, stated: Version) -> tuple[Version, str] | None:
        """A stated floor is wrong only where every manifest refuses a language that old."""
        floors = [
            (_numbers(spec)[:2], path)
            for spec, path in (self.declared[name] if name in _TOOLCHAINS else ())
            if path.endswith(("go.mod", "pyproject.toml")) or spec.startswith(">")
        ]
        return min(floors) if floors and min(floors)[0][: len(stated)] > stated else None

    def contradiction(self, name: str, stated: Version) -> tuple[Version, str] | None:
        """The true version and the file that gives it, unless any file bears the statement out."""
        declared = [(_numbers(spec), path) for spec, path in self.declared[name]]
        locked = [] if name in _TOOLCHAINS else self.locked.get(name, [])
        known = [one for one in (*locked, *declared) if one[0]]
        if not known or any(version[: len(stated)] == stated for version, _ in known):
            return None
        if not locked and any(_allows(spec, stated) for spec, _ in self.declared[name]):
            return None
        true = max(locked or known, key=lambda one: (-one[1].count("/"), one[0]))
        # A number far above any release is about something else of that name.
        return None if stated[0] > true[0][0] + 2 else true
