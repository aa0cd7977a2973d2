"""What an edit did to assertions, and whether it changed code at all. Its text is not kept."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import zip_longest

from muster.logs.turn import Assertions

Rewrite = tuple[str, str, str]
"""A path, the text that was taken out of it, and the text that was put in."""

_MOST = 400_000
"""Characters on either side. A longer rewrite is not counted."""

_COMMENT_MARKS = {
    suffix: mark
    for mark, suffixes in (
        ("#", "py rb sh toml yaml yml ex exs"),
        ("//", "c cc cpp h cs go java js jsx mjs cjs ts tsx kt rs swift dart scala php"),
    )
    for suffix in suffixes.split()
}
_DIRECTIVE = r"#!|//go:|@ts-|type: |pragma|ignore|<reference|```"
"""Comments that a compiler or a type checker obeys."""

_TEST_FILE = (
    r"(?i:(?:^|[/\\_.-])(?:tests?|specs?|e2e|cy)[/\\_.-])|[a-z](?:Tests?|Spec|IT)\.\w+$|\.bats$"
)
_PROSE_OR_DATA = (".md", ".mdx", ".txt", ".rst", ".json", ".jsonl", ".yaml", ".yml", ".snap")
_COMMENTS = ("//", "# ", "#assert", "/*", "* ", "-- ", "import ", "from ", "use ")
_ASSERTION = (
    r"^assert\b|\b(?:assert|refute)\w*(?:[.:]+\w+)*!? ?[(<]|\b(?:expect|Expect)(?:\.soft)?[({]"
    r"(?<!\.expect\()|^(?:assert|refute)_\w+ |\b(?:XCTAssert|Assert|ASSERT_|EXPECT_)[\w.]*[(<]"
    r"|\brequire\.[A-Z]\w*\(|\.[sS]hould[.(]|\bpytest\.raises\("
    r"|\bt\.Errorf?\(|\bt\.Fatalf?\((?:(?!.*\berr\b)|.*(?i:expect|want|should))"  # not set-up
)
_LOOSE = (
    r"\.toBe(?:Truthy|Defined|GreaterThan\w*|LessThan\w*|InstanceOf)\(|\.not\.toBe(?:Null|Undef)"
    r"|\.toHaveBeenCalled\(\)|expect\(true\)|\bis not None\b|^assert (?:True|[\w.]+)$|\bor True\b"
    r"|(?:Not(?:Nil|Null|None|Empty)|Greater\w*|Less\w*)\(|^assert [^=\"']* [<>]=? "
    r"|\.is_(?:ok|some)\("
)
_TELLING = r"ssert|SSERT|refute|xpect|XPECT|require\.|hould|raises|t\.[EF]"
"""A line without one of these is no assertion, and the full pattern is far slower."""


def assertions(rewrites: Iterable[Rewrite]) -> Assertions | None:
    """Net counts, so that an assertion which is moved or reworded is not a removed one."""
    exact = loose = 0
    for path, old, new in rewrites:
        if max(len(old), len(new)) <= _MOST and _holds_tests(path, old, new):
            (was_exact, was_loose), (is_exact, is_loose) = _count(old), _count(new)
            exact, loose = exact + is_exact - was_exact, loose + is_loose - was_loose
    net, weakened = exact + loose, min(-exact, loose)
    found = Assertions(removed=max(-net, 0), added=max(net, 0), weakened=max(weakened, 0))
    return found if any(found) else None


def in_diff(path: str, lines: Iterable[str]) -> Rewrite:
    marked = [(line[:1], line[1:]) for line in lines]
    old, new = ([code for mark, code in marked if mark in (side, " ")] for side in "-+")
    return path, "\n".join(old), "\n".join(new)


def cosmetic(rewrites: Sequence[Rewrite]) -> bool:
    """Only comments and blank lines changed. False when in doubt, as for a file written whole."""
    for path, old, new in rewrites:
        mark = _COMMENT_MARKS.get(path.rpartition(".")[2].lower())
        if not (mark and old) or old == new:
            return False
        pairs = zip_longest(filter(None, _code(old, mark)), filter(None, _code(new, mark)))
        if any(before != after for before, after in pairs):
            return False
    return bool(rewrites)


def _code(text: str, mark: str) -> Iterator[str]:
    in_block = mark == "//" and text.lstrip().startswith("* ")
    for line in text.splitlines():
        bare = line.strip()
        if mark in bare and re.search(_DIRECTIVE, bare):
            yield line
        elif mark == "//" and (in_block or bare.startswith("/*")):
            _, closed, after = bare.partition("*/")
            in_block = not closed
            yield after
        elif not bare.startswith(mark):
            before = line.partition(f" {mark} ")[0]
            in_a_string = any(before.count(quote) % 2 for quote in "\"'`")
            yield line if in_a_string else before.rstrip()
    yield "/*" if in_block else ""


def _holds_tests(path: str, old: str, new: str) -> bool:
    if path.endswith(".rs") and any(mark in old + new for mark in ("test]", "assert_eq!")):
        return True  # Rust keeps its tests beside the code
    near = path[-80:]
    return not path.endswith(_PROSE_OR_DATA) and re.search(_TEST_FILE, near) is not None


def _count(code: str) -> tuple[int, int]:
    """Exact assertions, and loose ones."""
    lines = (line.strip()[:300] for line in filter(re.compile(_TELLING).search, code.splitlines()))
    live = [line for line in lines if line and not line.startswith(_COMMENTS)]
    asserted = list(filter(re.compile(_ASSERTION).search, live))
    loose = sum(map(bool, map(re.compile(_LOOSE).search, asserted)))
    return len(asserted) - loose, loose
