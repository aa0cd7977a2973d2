"""The text of the indexes and of hubs' child lists. The same notes and day give the same text."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from functools import partial
from itertools import count
from unicodedata import normalize

from muster.base.text import markdown_text, one_line
from muster.vault.catalog import Catalog
from muster.vault.folder import INDEXES, fold, is_markdown
from muster.vault.links import link_to
from muster.vault.note_brief import NoteBrief

REGISTRY, TASKS = f"{INDEXES}/projects.md", f"{INDEXES}/tasks.md"

_STATUS_ORDER = ("active", "parked", "done")
_OTHER_TYPES = {"area": "Areas", "person": "People", "hub": "Hubs"}
# A comment or block id belongs to its own note, and a relative address would not lead anywhere.
_LEFT_BEHIND = re.compile(r"<!--.{0,500}?-->|%%.{0,500}?%%|<!--|%%| \^[A-Za-z0-9-]+$")
_RELATIVE_LINK = re.compile(r"!?\[([^\[\]]{0,500})\]\((?![a-z]+:)[^()]{0,500}\)")


@dataclass(frozen=True, slots=True)
class PageLine:
    """A generated line, and the note that it comes from, if one."""

    text: str
    owner: str = ""


Page = list[PageLine]
_GAP = PageLine("")


class PageWriter:
    def __init__(self, catalog: Catalog, today: date) -> None:
        self._catalog, self._today = catalog, today
        self._children: dict[str, list[NoteBrief]] = defaultdict(list)
        for entry in catalog.entries.values():
            parent = catalog.resolve(entry.parent, entry.file) if entry.parent else None
            if parent and parent != entry.file:
                self._children[parent].append(entry)

    def indexes(self) -> dict[str, Page]:
        """The project registry, the task index and one index for each area."""
        of_type: dict[str, list[NoteBrief]] = defaultdict(list)
        for entry in self._catalog.managed:
            of_type[entry.type].append(entry)
        registry = self._by_status(REGISTRY, of_type["project"])
        for kind, heading in _OTHER_TYPES.items():
            registry += self._group(REGISTRY, heading, of_type[kind])
        others = [entry for entry in self._catalog.watched if not entry.type]
        current = [entry for entry in others if entry.state not in ("parked", "done")]
        registry += self._group(REGISTRY, "Other notes with a status", current)
        # A project that a sync service has evicted must not just vanish from the registry.
        if unseen := sorted(lost.file for lost in self._catalog.unseen if is_markdown(lost.file)):
            rows = [PageLine(f"- {markdown_text(normalize('NFC', file))}") for file in unseen]
            registry += [_GAP, PageLine("## Could not look"), _GAP, *rows]
        pages = {
            REGISTRY: _titled("Projects", registry),
            TASKS: _titled("Tasks", self._by_status(TASKS, of_type["task"])),
        }
        for area in sorted(of_type["area"], key=lambda entry: fold(entry.file)):
            file = next(name for name in _area_files(area) if name not in pages)
            rows = [_GAP, self._row(file, area)]
            rows += self._by_status(file, self._descendants(area))
            pages[file] = _titled(_plain(area.title), rows)
        return pages

    def child_list(self, hub: NoteBrief) -> Page:
        return self._group(hub.file, "Children", self._children[hub.file])[1:]

    def _descendants(self, area: NoteBrief) -> list[NoteBrief]:
        found, waiting = {area.file: area}, [area]
        while waiting:
            for child in self._children[waiting.pop().file]:
                if child.file not in found:
                    found[child.file] = child
                    waiting.append(child)
        return list(found.values())[1:]

    def _by_status(self, file: str, entries: list[NoteBrief]) -> Page:
        group = partial(self._group, file)
        rows = [
            row
            for status in _STATUS_ORDER
            for row in group(status.title(), [e for e in entries if e.state == status])
        ]
        return rows + group("Other", [e for e in entries if e.state not in _STATUS_ORDER])

    def _group(self, file: str, heading: str, entries: list[NoteBrief]) -> Page:
        ordered = sorted(entries, key=lambda entry: (fold(entry.title), fold(entry.file)))
        rows = [self._row(file, entry) for entry in ordered]
        return [_GAP, PageLine(f"## {heading}"), _GAP, *rows] if rows else []

    def _row(self, file: str, entry: NoteBrief) -> PageLine:
        marks = [entry.state] if entry.state in ("parked", "done") else []
        found = self._catalog.freshness(entry, self._today)
        if found.stale:
            # Without the count of commits, which would change the index with every commit.
            why = found.why.partition(",")[0]
            marks.append(f"**stale**: {why}" if entry.own and why != "no date" else "**stale**")
        marks += [] if found.judged else [f"could not judge: {found.why}"]
        marks += [f"also {_plain(', '.join(entry.aliases[:5]))}"] if entry.aliases else []
        row = f"- {link_to(entry.file, one_line(entry.title), file)}"
        row += f" ({'; '.join(marks)})" if marks else ""
        words, cap = _plain(entry.summary).split(), self._catalog.vault.house.caps.row_words
        # The cap leaves room for the line's own "(as of …)".
        summary = " ".join(words if len(words) <= cap + 5 else [*words[:cap], "…"])
        return PageLine(normalize("NFC", f"{row}: {summary}" if summary else row), entry.file)


def _titled(title: str, rows: Page) -> Page:
    return [PageLine(f"# {normalize('NFC', title)}"), *(rows or [_GAP, PageLine("None yet.")])]


def _area_files(area: NoteBrief) -> Iterator[str]:
    name = re.sub(r"[\W_]+", "-", fold(area.name)).strip("-")[:50] or "untitled"
    yield f"{INDEXES}/area-{name}.md"
    yield from (f"{INDEXES}/area-{name}-{number}.md" for number in count(2))


def _plain(text: str) -> str:
    line = _LEFT_BEHIND.sub("", one_line(text, 2_000))
    return _RELATIVE_LINK.sub(r"\1", line).replace("![[", "[[")
