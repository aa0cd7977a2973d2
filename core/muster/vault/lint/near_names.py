"""For a link that leads nowhere: whether its target once existed, or a file is named nearly so."""

import posixpath
import re
from collections import defaultdict
from difflib import get_close_matches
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
        stem = _stem(target)
        alike = self._alike.get(_family(stem), {})
        # Short names, such as Iran and Iraq, differ by a letter and are no slip.
        close = get_close_matches(_letters(stem), alike, 1, 0.88 if len(stem) > 6 else 1.0)
        numbered = self._numbered.get(found[0], []) if (found := _NUMBERED.match(stem)) else []
        file = alike[close[0]] if close else numbered[0] if len(numbered) == 1 else ""
        return "" if file == source else file

    @cached_property
    def _gone(self) -> dict[str, str]:
        ever = self._before | self._catalog.judge.past.changed.keys()
        return {_stem(file): file for file in sorted(ever - self._files)}

    @cached_property
    def _targets(self) -> list[str]:
        return sorted(f for f in self._files if not (is_own(f) or is_history(f) or is_template(f)))

    @cached_property
    def _alike(self) -> dict[tuple[str, ...], dict[str, str]]:
        alike: dict[tuple[str, ...], dict[str, str]] = defaultdict(dict)
        for file in self._targets:
            alike[_family(_stem(file))][_letters(_stem(file))] = file
        return alike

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


def _family(stem: str) -> tuple[str, ...]:
    """Names with other numbers are other days or parts, however alike the rest is."""
    return (_letters(stem)[:1], *re.findall(r"\d+", stem))
