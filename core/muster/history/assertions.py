"""What an edit did to a test file's assertions. Only counts are kept, never the file's text."""

import re
from collections.abc import Iterable

from muster.history.turn import Assertions

Rewrite = tuple[str, str, str]
"""A path, the text that was taken out of it, and the text that was put in."""

_MOST = 400_000
"""Characters on either side. A longer rewrite is not counted."""

_TEST_FILE = (
    r"(?i:(?:^|[/\\_.-])(?:tests?|specs?|e2e|cy)[/\\_.-])|[a-z](?:Tests?|Spec|IT)\.\w+$|\.bats$"
)
_PROSE_OR_DATA = (".md", ".mdx", ".txt", ".rst", ".json", ".jsonl", ".yaml", ".yml", ".snap")
_COMMENTS = ("//", "# ", "#assert", "/*", "* ", "-- ", "import ", "from ", "use ")
_ASSERTION = (
    r"^assert\b|\b(?:assert|refute)\w*(?:[.:]+\w+)*!? ?[(<]|\b(?:expect|Expect)(?:\.soft)?[({]"
    r"(?<!\.expect\()|^(?:assert|refute)_\w+ |\b(?:XCTAssert|Assert|ASSERT_|EXPECT_)[\w.]*[(<]"
    r"|\brequire\.[A-Z]\w*\(|\bt\.(?:Error|Fatal)f?\(|\.[sS]hould[.(]|\bpytest\.raises\("
)
_LOOSE = (
    r"\.toBe(?:Truthy|Defined|GreaterThan\w*|LessThan\w*|InstanceOf)\(|\.not\.toBe(?:Null|Undef)"
    r"|\.toHaveBeenCalled\(\)|expect\(true\)|\bis not None\b|^assert (?:True|[\w.]+)$|\bor True\b"
    r"|(?:Not(?:Nil|Null|None|Empty)|Greater\w*|Less\w*)\(|^assert [^=\"']* [<>]=? "
    r"|\.is_(?:ok|some)\("
)
_CASE = (
    r"^(?:async )?def test|^func (?:Test|test)\w*\(|^t\.Run\(|^x?(?:it|test)(?:\.\w+)?[( ]['\"`]"
    r"|^(?:it|test)(?:\.each\b|\($)|^#\[(?:\w+::)?test\b|^@[tT]est\b|^\[(?:Fact|Theory|Test)\b"
    r"|function test\w+\("
)
_SKIP = (
    r"^x(?:it|test|describe)\(|^(?:it|test|describe)\.(?:skip|todo|fixme)\b|mark\.(?:skip|xfail)"
    r"|pytest\.skip\(|unittest\.skip|\bt\.Skip\w*\(|^#\[ignore|^@(?:Disabled|Ignore)\b|\(Skip ?="
)


def changed(rewrites: Iterable[Rewrite]) -> Assertions | None:
    """Net counts, so that an assertion which is moved or reworded is not a removed one."""
    gained = [0, 0, 0, 0]
    for path, old, new in rewrites:
        if max(len(old), len(new)) <= _MOST and _holds_tests(path, old, new):
            counts = zip(gained, _count(old), _count(new), strict=True)
            gained = [so_far + after - before for so_far, before, after in counts]
    exact, loose, cases, skips = gained
    net, weakened = exact + loose, min(-exact, loose)
    found = (-net, net, weakened, -cases, cases, skips)
    return Assertions(*(max(n, 0) for n in found)) if max(found) > 0 else None


def in_diff(path: str, lines: Iterable[str]) -> Rewrite:
    sides: dict[str, list[str]] = {"-": [], "+": []}
    for line in lines:
        if line[:1] in sides:
            sides[line[0]].append(line[1:])
    return path, "\n".join(sides["-"]), "\n".join(sides["+"])


def _holds_tests(path: str, old: str, new: str) -> bool:
    if path.endswith(".rs") and any(mark in old + new for mark in ("test]", "assert_eq!")):
        return True  # Rust keeps its tests beside the code
    near = path[-80:]
    return not path.endswith(_PROSE_OR_DATA) and re.search(_TEST_FILE, near) is not None


def _count(code: str) -> list[int]:
    """Exact assertions, loose ones, test cases, and marks that skip a test."""
    lines = (line.strip()[:300] for line in code.splitlines())
    live = [line for line in lines if line and not line.startswith(_COMMENTS)]
    asserted = list(filter(re.compile(_ASSERTION).search, live))
    loose = sum(map(bool, map(re.compile(_LOOSE).search, asserted)))
    marked = (sum(map(bool, map(re.compile(mark).search, live))) for mark in (_CASE, _SKIP))
    return [len(asserted) - loose, loose, *marked]
