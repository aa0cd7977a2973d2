"""Where a file or folder went."""

import posixpath
from collections import Counter
from difflib import get_close_matches

from muster.instructions.checkout import Checkout

_SISTERS = (
    {".yml", ".yaml"},
    {".js", ".jsx", ".ts", ".tsx", ".mjs", ".cjs", ".mts"},
    {".md", ".mdx", ".mdc"},
    {".json", ".jsonc", ".json5"},
    {".css", ".scss"},
)
MOST_MOVES = 6


def moved_to(checkout: Checkout, old: str) -> str:
    """The end of its chain of renames. Empty when it was deleted, or its files were scattered."""
    for _ in range(MOST_MOVES):
        moves = checkout.moves(checkout.removal(old))
        old = moves.get(old, "") if old in checkout.deletions else _folder(checkout, old, moves)
        if old in checkout.present:
            return old
        if old not in checkout.gone:
            break
    return ""


def _folder(checkout: Checkout, old: str, moves: dict[str, str]) -> str:
    removal = checkout.removal(old)
    last = [path for path in checkout.gone.below(old) if checkout.deletions[path] == removal]
    places = Counter(
        moves[path].removesuffix(path[len(old) :])
        for path in last
        if moves.get(path, "").endswith(path[len(old) :])
    )
    return next((new for new, files in places.most_common(1) if files * 2 > len(last)), "")


def sisters(path: str) -> list[str]:
    """The same name with each extension that is easily taken for its own."""
    stem, extension = posixpath.splitext(path)
    return [stem + other for kin in _SISTERS if extension in kin for other in sorted(kin)]


def namesake(checkout: Checkout, path: str) -> str:
    """The one file of that name, if there is just one and the name is its own."""
    name = posixpath.basename(path)
    found = [one for one in checkout.present.ending(name) if one in checkout.present.files]
    return found[0] if len(found) == 1 and not is_common(name) else ""


def misspelled(checkout: Checkout, path: str) -> str:
    """The one file beside it with nearly its name."""
    folder, name = posixpath.split(path)
    stem, extension = posixpath.splitext(name)
    beside = {
        posixpath.basename(one).removesuffix(extension).replace("_", "-"): one
        for one in checkout.present.below(folder)
        if posixpath.dirname(one) == folder and one.endswith(extension)
    }
    close = get_close_matches(stem.replace("_", "-"), beside, cutoff=0.8)
    return beside[close[0]] if len(close) == 1 else ""


def successor(checkout: Checkout, old: str) -> str:
    """A guess, for a file that was rewritten as it moved. One that stood beside it is another."""
    new = next((one for one in sisters(old) if one in checkout.present), namesake(checkout, old))
    return "" if new and checkout.held_before(checkout.removal(old), new) else new


def is_common(name: str) -> bool:
    return name.partition(".")[0].lower() in _COMMON_NAMES


_COMMON_NAMES = frozenset(
    """index main mod lib app page route layout readme config settings types utils
    constants package __init__ skill test tests server client schema models
    setup""".split()
)
