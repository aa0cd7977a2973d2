"""For a link that leads nowhere: whether its target once existed, or a file is named nearly so."""

import posixpath
import re
from collections import defaultdict
from functools import cached_property

from muster.vault.cache import keep, kept
from muster.vault.catalog import Catalog
from muster.vault.folder import fold, is_history, is_own, is_template

_NUMBERED = re.compile(r"[a-z]{2,8}[-_ ]\d{2,5}(?=[-_ ][a-z])")


class NearNames:
    def __init__(self, catalog: Catalog) -> None:
        self._catalog, listing = catalog, catalog.listing
        self._files = {*listing.notes, *listing.others}
        # Without git, only an earlier lint knows what was there.
        before = set(kept(catalog.vault, "files").decode(errors="replace").split("\0")) - {""}
        if not self._files <= before:
            keep(catalog.vault, "files", "\0".join(before | self._files).encode(errors="replace"))
        self._before = before

    def once(self, target: str) -> str:
        """The file that had this name; empty if none is known of."""
        return self._gone.get(_stem(target), "")

    def near(self, target: str, source: str) -> str:
        """The file that was probably meant; empty if none."""
        if (stem := _stem(target)) in ("readme", "index"):  # every folder may have its own
            return ""
        close = [self._alike[key] for key in _slips(stem) if key in self._alike]
        numbered = self._numbered.get(found[0], []) if (found := _NUMBERED.match(stem)) else []
        file = close[0] if close else numbered[0] if len(numbered) == 1 else ""
        return "" if file == source else file

    @cached_property
    def _gone(self) -> dict[str, str]:
        ever = self._before | self._catalog.judge.past.changed.keys()
        return {_stem(file): file for file in sorted(ever - self._files)}

    @cached_property
    def _targets(self) -> list[str]:
        return sorted(f for f in self._files if not (is_own(f) or is_history(f) or is_template(f)))

    @cached_property
    def _alike(self) -> dict[str, str]:
        stems = {_stem(file): file for file in self._targets}
        alike = {key: file for stem, file in stems.items() for key in _slips(stem)}
        return alike | {_letters(stem): file for stem, file in stems.items()}

    @cached_property
    def _numbered(self) -> dict[str, list[str]]:
        """`ADR-002-old-title` still means ADR 2."""
        numbered = defaultdict(list)
        for file in self._targets:
            if found := _NUMBERED.match(_stem(file)):
                numbered[found[0]].append(file)
        return numbered


def _stem(file: str) -> str:
    return fold(posixpath.basename(file.rstrip("/"))).removesuffix(".md")


def _letters(stem: str) -> str:
    return re.sub(r"[\W_]+", "", stem) or stem


def _slips(stem: str) -> list[str]:
    """Two names that are one slip of the finger apart share one of these.

    A short name, or one with another number, is another thing: Iran and Iraq, or the next day.
    """
    name = _letters(stem)
    places = range(len(name)) if 5 < len(name) < 100 else ()
    return [name, *(name[:at] + name[at + 1 :] for at in places if not name[at].isdigit())]
