"""Which checkouts were of one repository, when the disk cannot say because they are gone.

The result depends only on the sessions given, never on their order. A like name alone joins
nothing, and neither does evidence that points to two repositories.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from functools import partial
from itertools import combinations, takewhile
from operator import eq

from muster.base.project import is_within, project_name
from muster.history.repository_clues import Clues

_USER = r"(?:\w:|/mnt/\w|/var)?/(?:Users/[^/]+|home/[^/]+|root)"
_POOLS = [
    re.compile(rf"(?P<pool>.*/{pool})/{rest}(?:/|$)")
    for pool, rest in (
        (r"(?:\.codex|\.?vibe-kanban[^/]*)/worktrees", r"[^/]+/(?P<name>[^/]+)"),
        (r"(?:\.?conductor|\.?superset|orca)/workspaces", r"(?P<name>[^/]+)/[^/]+"),
        (r"\.(?:cursor|windsurf|superset|t3|copilot)/worktrees", r"(?P<name>[^/]+)/[^/]+"),
        (r"\.?(?:claude|copilot|git)-worktrees", r"(?P<name>[^/]+)/[^/]+"),
    )
] + [re.compile(rf"(?P<pool>{_USER}/(?:\.[^/]+/)?\.?worktrees)/(?P<name>[^/]+)/[^/]+")]
"""Folders that hold the worktrees of many repositories, each under its repository's name."""

_NESTED = re.compile(r"/\.(?:conductor|trees|wt|worktree|\w+/worktrees)/.*")
_NO_REPOSITORY = re.compile(rf"{_USER}|(?:\w:|/tmp|/private/tmp)?/?")
_FEWEST_SHARED = 3


@dataclass(frozen=True, slots=True)
class Visit:
    """One session in one checkout."""

    session: str
    started: datetime
    folder: str
    key: str
    """Its project, going by the disk, a remote in the log or its path."""
    settled: bool
    """The disk gave that key, now or at an earlier import."""
    on_disk: bool
    """Hooks will go on using that key, so it must stay."""
    clues: Clues


@dataclass(eq=False, slots=True)
class _Group:
    visits: dict[str, list[Visit]] = field(default_factory=lambda: defaultdict(list))
    remotes: set[str] = field(default_factory=set)
    on_disk: set[str] = field(default_factory=set)
    folders: set[str] = field(default_factory=set)
    names: set[str] = field(default_factory=set)
    pooled_as: set[str] = field(default_factory=set)
    made: set[str] = field(default_factory=set)
    commits: set[str] = field(default_factory=set)
    files: set[str] = field(default_factory=set)
    worktrees: set[str] = field(default_factory=set)
    branches: set[str] = field(default_factory=set)
    moved_to: set[str] = field(default_factory=set)
    also_origin: set[str] = field(default_factory=set)

    def add(self, key: str, visit: Visit) -> None:
        clues, checkout = visit.clues, _checkout(visit)
        self.visits[key].append(visit)
        if _is_remote(key):
            self.remotes.add(key)
        if visit.on_disk:
            self.on_disk.add(key)
        if pool := pooled(visit.folder):
            self.pooled_as.add(_name(pool))
        self.folders.update((visit.folder, checkout))
        self.names.update((_name(key), _name(checkout)))
        self.made.update(clues.made)
        self.commits.update(clues.made, clues.seen)
        self.files.update(clues.files)
        self.worktrees.update(clues.worktrees)
        self.branches.update(map(_slug, clues.branches))
        self.moved_to.update(clues.moved_to)
        self.also_origin.update(clues.remotes)

    @property
    def is_known(self) -> bool:
        return bool(self.remotes or self.on_disk)

    def key(self) -> str:
        """What the disk says, else the usual remote, else the main folder."""
        keys = self.on_disk or self.remotes or set(self.visits)
        if keys is self.remotes:
            keys = keys & self.moved_to or keys
            return min(keys, key=lambda key: (_is_nickname(key), -len(self.visits[key]), key))
        return min(keys, key=lambda key: (bool(pooled(f"{key}/x/x")), len(project_name(key)), key))


def group(visits: Iterable[Visit]) -> dict[str, str]:
    """Each session's project."""
    by_key: dict[str, _Group] = defaultdict(_Group)
    for key, visit in _keyed(visits):
        by_key[key].add(key, visit)
    groups = [by_key[key] for key in sorted(by_key)]
    while True:
        before = len(groups)
        groups = _join([g for g in groups if g.remotes], _renamed, groups, of_remotes=True)
        for alike in (_listed, _same_history, _same_files, _named_for_branch, _pooled, _inside):
            groups = _join(groups, alike, groups)
        if len(groups) == before:
            break
    keys = {one: one.key() for one in groups}
    return {v.session: keys[g] for g in groups for some in g.visits.values() for v in some}


def pooled(folder: str) -> str:
    """For a worktree in a tool's own folder: that folder and the repository's name."""
    found = next(filter(None, (pool.match(folder) for pool in _POOLS)), None)
    return f"{found['pool']}/{found['name']}" if found else ""


def _checkout(visit: Visit) -> str:
    path = visit.folder if _is_remote(visit.key) else visit.key
    main = _NESTED.sub("", path)
    return pooled(visit.folder) or (path if _NO_REPOSITORY.fullmatch(main) else main)


def _keyed(visits: Iterable[Visit]) -> Iterator[tuple[str, Visit]]:
    """A folder can hold one repository after another: a silent session goes by the nearest."""
    by_checkout = defaultdict(list)
    for visit in visits:
        if visit.settled:
            yield visit.key, visit
        else:
            by_checkout[_checkout(visit)].append(visit)
    for checkout, there in by_checkout.items():
        telling = [visit for visit in there if visit.clues.remotes]
        for visit in there:
            near = partial(_distance, visit)
            nearest = visit if visit.clues.remotes else min(telling, key=near, default=None)
            yield (nearest.clues.remotes[0] if nearest else checkout), visit


def _distance(a: Visit, b: Visit) -> tuple[int, bool, timedelta, str]:
    shared = sum(takewhile(bool, map(eq, a.folder.split("/"), b.folder.split("/"))))
    return -shared, a.folder != b.folder, abs(a.started - b.started), b.session


def _join(
    among: Sequence[_Group],
    alike: Callable[[_Group, _Group], bool],
    groups: Sequence[_Group],
    *,
    of_remotes: bool = False,
) -> list[_Group]:
    """Join each set of linked groups, unless that would make one project of two known ones."""

    def is_fixed(one: _Group) -> bool:
        return bool(one.on_disk) if of_remotes else one.is_known

    links: dict[_Group, set[_Group]] = defaultdict(set)
    for a, b in combinations(among, 2):
        if not (is_fixed(a) and is_fixed(b)) and (alike(a, b) or alike(b, a)):
            links[a].add(b)
            links[b].add(a)
    left = dict.fromkeys(groups)
    for start in among:
        if start not in left or is_fixed(start) or not links[start]:
            continue
        reached = [start]
        for one in reached:
            if not is_fixed(one):
                reached += links[one].difference(reached)
        if sum(map(is_fixed, reached)) > 1:
            continue
        whole = next(filter(is_fixed, reached), start)
        for one in reached:
            if one is not whole:
                del left[one]
                for key, visits in one.visits.items():
                    for visit in visits:
                        whole.add(key, visit)
    return list(left)


def _renamed(a: _Group, b: _Group) -> bool:
    """Two remotes of one repository: it moved, or has a mirror or a fork of the same name."""
    same_name = not {*map(_name, a.remotes)}.isdisjoint(map(_name, b.remotes))
    nicknames = {_owner_and_name(key) for key in a.remotes if _is_nickname(key)}
    return bool(
        a.moved_to & b.remotes
        or nicknames.intersection(map(_owner_and_name, b.remotes))
        or (same_name and (a.also_origin & b.remotes or a.commits & b.commits))
        or (a.folders & b.folders and a.made & b.commits)
    )


def _listed(a: _Group, b: _Group) -> bool:
    return not a.worktrees.isdisjoint(b.folders)


def _same_history(a: _Group, b: _Group) -> bool:
    """Projects begun from one template share its commits, so commits alone are not enough."""
    if not (shared := a.commits & b.commits):
        return False
    if shared & a.made and a.files & b.files:
        return True
    return _named_after(a, b) or (len(shared) >= _FEWEST_SHARED and _share_files(a, b))


def _same_files(a: _Group, b: _Group) -> bool:
    return _share_files(a, b) and _named_after(a, b)


def _share_files(a: _Group, b: _Group) -> bool:
    shared = len(a.files & b.files)
    return shared >= _FEWEST_SHARED and 2 * shared >= min(len(a.files), len(b.files))


def _named_after(a: _Group, b: _Group) -> bool:
    """As `shop`, `shop-fix`, `2-shop` and `shop/fix` are after `shop`."""
    ends = {f"-{_slug('/'.join(folder.split('/')[-2:]))}-" for folder in b.folders}
    if a.names & b.names:
        return True
    return any(f"-{_slug(project_name(key))}-" in end for key in a.visits for end in ends)


def _named_for_branch(a: _Group, b: _Group) -> bool:
    """`shop-fix-cart`, on the branch `fix/cart`, beside `shop`."""
    return bool(b.branches) and any(
        other.startswith(folder) and _is_branch(other[len(folder) :], b.branches)
        for folder in a.folders
        for other in b.folders
    )


def _is_branch(ending: str, branches: Collection[str]) -> bool:
    named = _slug(ending)
    if not ending.startswith(("-", ".", "_")) or "/" in ending or not named:
        return False
    return any(b == named or ("-" in named and b.endswith(f"-{named}")) for b in branches)


def _pooled(a: _Group, b: _Group) -> bool:
    return not (a.is_known or a.pooled_as.isdisjoint(b.names))


def _inside(a: _Group, b: _Group) -> bool:
    """A sub-folder of a checkout, unless it shows a history of its own."""
    if a.is_known or not (b.remotes or b.commits) or (a.commits and not a.commits & b.commits):
        return False
    return any(
        is_within(folder, outer) and not _NO_REPOSITORY.fullmatch(outer)
        for folder in a.folders
        for outer in b.folders
    )


def _is_remote(key: str) -> bool:
    return "/" in key and not key.startswith("/") and key[1:2] != ":"


def _is_nickname(remote: str) -> bool:
    """Its host is a name from ssh's settings, or a local proxy."""
    host = remote.partition("/")[0]
    return host == "127.0.0.1" or "." not in host or "-" in host.rpartition(".")[2]


def _owner_and_name(remote: str) -> tuple[str, ...]:
    return tuple(remote.split("/")[-2:])


def _slug(text: str) -> str:
    return re.sub(r"[\W_]+", "-", text.lower()).strip("-")


def _name(key: str) -> str:
    """`git-sync` and `gitsync` are one name, but `.github` is not `github`."""
    return re.sub(r"[-_]", "", project_name(key).lower())
