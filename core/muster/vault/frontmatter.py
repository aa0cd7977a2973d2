"""The YAML block on top of a note. It is read, and edited line by line, but never dumped."""

import re
from collections.abc import Mapping
from typing import Any, NamedTuple

MAX_DEPTH = 50
MAX_CHARACTERS = 200_000

_FIELD = re.compile(r"""["']?([^\s"'#:-][^"':]{0,80})["']?:[ \t]*(.*)""")
_SCALAR = re.compile(r""""([^"]*)"|'([^']*)'|((?:[^#]|(?<=\S)#)*+)""")
_PLACEHOLDER = re.compile(r"\{\{[^{}\n]*\}\}|<%[^%\n]*%>")


class FrontmatterField(NamedTuple):
    line: int
    name: str
    """In lower case."""
    value: str
    """What stands on the key's own line, without quotes or a comment."""


class Properties(NamedTuple):
    """The whole block, as YAML reads it. Every scalar is text."""

    values: Mapping[str, Any] = {}
    problem: str = ""
    line: int = 1
    """Where the problem or the first placeholder is."""
    templated: bool = False

    def texts(self, name: str) -> list[str]:
        """A field's text, or the texts in its list."""
        value = self.values.get(name, [])
        items = value if isinstance(value, list) else [value]
        return [item.strip() for item in items if isinstance(item, str) and item.strip()]


def block_length(lines: list[str]) -> int:
    """How many lines the block takes, fences included; 0 when there is none."""
    if lines[0].rstrip() != "---":
        return 0
    closing = (n for n, line in enumerate(lines[1:], 2) if line.rstrip() in ("---", "..."))
    return next(closing, 0)


def top_fields(block: list[str]) -> list[FrontmatterField]:
    """The top-level keys, read without YAML: hooks cannot afford it, and templates break it."""
    found = []
    for number, line in enumerate(block, start=1):
        if (pair := _FIELD.match(line)) and (scalar := _SCALAR.match(pair[2])):
            value = scalar[1] or scalar[2] or scalar[3] or ""
            found.append(FrontmatterField(number, pair[1].strip().lower(), value.strip()))
    return found


def properties(block: list[str]) -> Properties:
    source = "\n".join(block[1:-1])
    if len(source) > MAX_CHARACTERS:
        return Properties(problem=f"it is over the limit of {MAX_CHARACTERS:,} characters")
    read = _load(source)
    placeholder = _PLACEHOLDER.search(source)
    if read.problem and placeholder:
        filled = _load(_PLACEHOLDER.sub("", source))
        line = source.count("\n", 0, placeholder.start()) + 2
        return Properties(filled.values, line=line, templated=True)
    return read


def _load(source: str) -> Properties:
    if not source.strip():
        return Properties()
    import yaml

    # The base loader keeps `no`, `1.10` and `2026-02-30` as they were typed.
    loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
    try:
        if _too_deep(source, loader):
            return Properties(problem=f"it is nested more than {MAX_DEPTH} deep")
        loaded = yaml.load(source, loader)
    except yaml.YAMLError as error:
        cause = getattr(error, "problem", None) or str(error).partition("\n")[0]
        at = getattr(error, "context_mark", None) or getattr(error, "problem_mark", None)
        if "mapping" in str(getattr(error, "context", "")):
            at = getattr(error, "problem_mark", at)
        return Properties(problem=cause, line=at.line + 2 if at else 1)
    if loaded and not isinstance(loaded, dict):
        return Properties(problem="it holds no `key: value` lines", line=2)
    return Properties({key.strip().lower(): value for key, value in (loaded or {}).items()})


def _too_deep(source: str, loader: Any) -> bool:
    """The C loader recurses without a limit, and would take the process down."""
    import yaml

    if sum(map(source.count, "[{-:?")) <= MAX_DEPTH:
        return False
    depth = 0
    for event in yaml.parse(source, loader):
        depth += isinstance(event, yaml.CollectionStartEvent)
        depth -= isinstance(event, yaml.CollectionEndEvent)
        if depth > MAX_DEPTH:
            return True
    return False
