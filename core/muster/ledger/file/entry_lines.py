"""The lines of one entry in Atlas.md, read as its fields and marks."""

import re
from dataclasses import dataclass, field

from muster.ledger.entry import EntryState, LedgerEntry, Lesson, plain

_FIELD = re.compile(
    r"(\s*+(?:[-*+]\s++)?)([*_]{0,2})([^\W\d_][\w'’‘`´ʼ ]{0,23}+)(?:\2\s*+[:：]|[:：]\2)(.*)"
)
_KEYS = {"when": "WHEN", "dont": "DON'T", "donot": "DON'T", "instead": "INSTEAD"}
_KEYS |= {"source": "Source", "sources": "Source"}
_FLAG = re.compile(
    r"(?i)seen\s*+[:：]?\s*+(?P<seen>\d{1,9})\s*+(?:x|×|times?|次)?"
    r"|severity\s*+[:：]\s*+(?P<severity>.+)"
    r"|(?:status\s*+[:：]\s*+)?(?P<retired>retired(?: ?[:：\d].*)?|已退休)"
    r"|(?P<stale>review\s*+[:：]\s*+stale|待复核\s*+[:：]\s*+可能失效)"
    r"|(?P<first>confirmed on first occurrence|首次出现即确认)"
)


@dataclass
class Block:
    """The lines of one entry, as they are read."""

    id: str
    section: EntryState | None
    start: int
    end: int
    values: dict[str, list[str]] = field(default_factory=dict)
    marks: dict[str, str] = field(default_factory=dict)
    flags: list[str] = field(default_factory=list)
    key: str = ""
    indent: int = 0
    repeated: str = ""

    def take_header(self, rest: str) -> None:
        def unless_flags(brackets: re.Match[str]) -> str:
            if not any(map(_FLAG.fullmatch, _parts(brackets[1]))):
                return brackets[0]
            self._mark(brackets[1])
            return ""

        title = re.sub(r"[(（]([^()（）]*+)[)）]", unless_flags, rest).strip(" -–—:：")
        if _only_flags(title):
            self._mark(title)
        elif field_key(title) in _KEYS.values():
            self.take(self.start, f"  {title}")
        elif title:
            self.values["Title"] = [title]

    def take(self, number: int, line: str) -> bool:
        """False when the line is no part of this entry."""
        found, indent = _FIELD.match(line), len(line) - len(line.lstrip())
        key, beside = field_key(line), not self.key or indent <= self.indent
        adjoins = number == self.end
        if indent < self.indent and not found and line.lstrip().startswith(("- ", "* ")):
            return False  # the next item of the list
        if found and key in _KEYS.values() and (beside or key not in self.values):
            self.repeated = key if key in self.values and key != "Source" else self.repeated
            self._open(key, found[4], indent)
        elif beside and _only_flags(line):
            self._mark(line)
        elif not (adjoins or indent):
            return False
        elif found and beside and not found[4].startswith(("//", "\\")):
            self._open(key, found[4], indent)
        else:
            self.values.setdefault(self.key or "Note", []).append(line)
        self.end = number + 1
        return True

    def _open(self, key: str, value: str, indent: int) -> None:
        self.key, self.indent = key, indent
        self.values.setdefault(key, []).append(value)

    def _mark(self, text: str) -> None:
        for part in _parts(text):
            flag = _FLAG.fullmatch(part)
            if flag and flag.lastgroup and not flag["first"]:
                self.marks[flag.lastgroup] = flag[flag.lastgroup]
            else:
                self.flags.append(plain(part))

    def fault(self) -> str:
        if self.repeated:
            return f"has a second {self.repeated} line"
        missing = [key for key in ("WHEN", "DON'T", "INSTEAD") if not self._value(key)]
        return f"has no {' or '.join(missing)} line" if missing else ""

    def entry(self) -> LedgerEntry:
        if "retired" in self.marks:
            state = EntryState.RETIRED
        elif self.section is not EntryState.RETIRED and self.id.startswith("O"):
            state = EntryState.OBSERVATION
        else:
            state = self.section or EntryState.CLAUSE
        return LedgerEntry(
            self.id,
            state,
            Lesson(self._value("WHEN"), self._value("DON'T"), self._value("INSTEAD")),
            seen=int(self.marks.get("seen", 1)),
            severity=plain(self.marks.get("severity", "")).lower(),
            source=self._value("Source"),
            stale="stale" in self.marks,
            flags=tuple(self.flags),
            notes=tuple((k, self._value(k)) for k in self.values if k not in _KEYS.values()),
        )

    def _value(self, key: str) -> str:
        return plain(" ".join(self.values.get(key, ())))


def field_key(line: str) -> str:
    """The canonical spelling of a field's key; empty when the line is no field."""
    name = found[3].strip() if (found := _FIELD.match(line)) else ""
    return _KEYS.get(re.sub(r"[^\w]|ʼ", "", name.lower()), name)


def _parts(text: str) -> list[str]:
    parts = (
        part.replace("*", "").strip().strip("-+_`()（）[] ") for part in re.split("[,，;；]", text)
    )
    return [part for part in parts if part]


def _only_flags(text: str) -> bool:
    parts = _parts(text)
    return bool(parts) and all(map(_FLAG.fullmatch, parts))
