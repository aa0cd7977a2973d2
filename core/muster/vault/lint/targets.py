"""Links, embeds and triggers that lead nowhere."""

import os
import posixpath
from collections.abc import Iterator
from functools import cache, cached_property
from pathlib import Path

from muster.agents.profiles import memories
from muster.base.errors import MusterError
from muster.base.git import repository_root
from muster.base.trigger_places import TRIGGER_PLACES, TRIGGERS
from muster.vault.catalog import Catalog
from muster.vault.folder import fold, is_agents_own, is_markdown
from muster.vault.links import Link, has_anchor, link_to
from muster.vault.lint.near_names import NearNames
from muster.vault.note_checks.finding import LintFinding
from muster.vault.triggers import dead_targets, read_triggers


class LinkChecker:
    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog
        self._anchors = cache(lambda file: set(catalog.entries[file].contents.anchors))
        self._names = NearNames(catalog)
        self._near = cache(self._names.near)
        self._index_names = {memory.index_name for memory in memories().values()}
        self._closed = [lost.file for lost in catalog.unseen if lost.file.endswith("/")]

    def check(self, file: str, links: list[Link]) -> Iterator[LintFinding]:
        for link in links:
            if "{{" in link.target + link.fragment or "<%" in link.target + link.fragment:
                continue
            found = self._catalog.resolve(link, file)
            if found is None:
                if not self._exists_outside(link, file):
                    yield self._missing(file, link)
            elif (
                link.fragment
                and found in self._catalog.entries
                and not has_anchor(self._anchors(found), link)
            ):
                kind = "block" if link.fragment.startswith("^") else "heading"
                message = f"{found} has no {kind} “{link.fragment}”"
                fix, target = f"Name a {kind} that it has.", f"{link.target}#{link.fragment}"
                yield LintFinding(file, link.line, "broken-heading", message, fix, target)

    def _missing(self, file: str, link: Link) -> LintFinding:
        target = link.target
        for folder in self._closed:
            if "/" not in target or fold(folder) in fold(target):
                message = f"“{target}” may be in {folder}, which could not be listed"
                return LintFinding(
                    file, link.line, "could-not-look", message, "Make it readable.", target
                )
        fix, quiet = "Create it, or correct the link.", False
        message = f"“{target}” is linked to, and does not exist"
        if owner := self._aliases.get(fold(target)):
            fix = f"An alias does not resolve a link. Write {link_to(owner, target, file)}."
        elif near := self._near(target, file):
            fix = f"Did you mean {near}?"
        elif once := self._names.once(target):
            fix = f"{once} was deleted or renamed. Correct the link, or bring the file back."
        else:
            # An agent follows the links of its index, and finds nothing.
            quiet = link.wiki or posixpath.basename(file) not in self._index_names
        return LintFinding(file, link.line, "broken-link", message, fix, target, quiet=quiet)

    @cached_property
    def _aliases(self) -> dict[str, str]:
        entries = self._catalog.entries.values()
        return {fold(alias): entry.file for entry in entries for alias in entry.aliases}

    def _exists_outside(self, link: Link, file: str) -> bool:
        """A Markdown link may name a folder, a dot file, or a file of the repository around."""
        if link.wiki or link.target.startswith("\\"):
            return False
        root, target = self._catalog.vault.root, link.target.partition("?")[0]
        if target.startswith("~/"):
            return os.path.exists(self._catalog.vault.home.expand(target))
        places = [(root / file).parent / target]
        if not target.startswith(("./", "../")):
            places += [base / target.lstrip("/") for base in self._bases]
        if any(map(os.path.exists, places)):
            return True
        return is_agents_own((root / file).parent) and not is_markdown(target)

    @cached_property
    def _bases(self) -> list[Path]:
        root = self._catalog.vault.root
        return [root, repository_root(root) or root.parent]


def trigger_findings(catalog: Catalog) -> Iterator[LintFinding]:
    for file in catalog.listing.notes:
        if posixpath.basename(file).lower() == TRIGGERS:
            yield from _trigger_file_findings(catalog.vault.root, file)


def _trigger_file_findings(root: Path, file: str) -> Iterator[LintFinding]:
    try:
        if file in TRIGGER_PLACES:
            for one in dead_targets(root / file):
                fix = "Correct the path, or delete the row."
                yield LintFinding(file, one.line, "dead-trigger", one.message, fix, one.target)
        elif rows := read_triggers(root / file):
            message, fix = "Triggers are not read from here", f"Move the file to {TRIGGERS}."
            yield LintFinding(file, rows[0].line, "dead-trigger", message, fix)
    except MusterError as error:
        yield LintFinding(file, 1, "could-not-look", error.message, error.hint)
