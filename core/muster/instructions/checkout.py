"""What a repository holds and once held, asked so that git runs no program and writes no byte."""

import os
import posixpath
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from datetime import UTC, datetime
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from muster.base.document import Document
from muster.base.errors import MusterError
from muster.base.git import GitError, git_bytes, repository_root
from muster.base.inside import is_inside
from muster.instructions.stale_line import Commit

# A repository's own configuration can name programs: a file monitor, a signature checker, a text
# converter, and the transport through which a partial clone fetches what it lacks.
_INERT = ("--no-literal-pathspecs", "-c", "core.fsmonitor=", "-c", "log.showSignature=false")
_OFFLINE = {"GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": "none"}
_PLAIN = ("--no-ext-diff", "--no-textconv", "--no-color", "--ignore-submodules=dirty", "-z")
_HEADER = "--format=%x01%H %ct %s"
_RAW = re.compile(r":\d+ \d+ (\w+) (\w+) ([DM])\0([^\0]+)")
_NOT_OURS = {"node_modules", "venv", ".venv", "__pycache__", "site-packages", "vendor"}
_NOT_OURS |= {"third_party", "third-party"}
_PROSE_AND_LOCKS = ("md", "mdc", "mdx", "rst", "lock", "sum", "jsonl", "svg", "map", "snap", "log")
MOST_COMMITS, MOST_FILES, MOST_BYTES = 20_000, 100_000, 8_000_000


class FileRevision(NamedTuple):
    path: str
    commit: Commit | None
    """None for a deletion that is not committed yet."""
    before: str
    after: str
    """Blob ids. Empty when the file was deleted."""


class PathSet:
    """Files and the folders above them, found whole or by how they end."""

    def __init__(self, files: Iterable[str]) -> None:
        self.files = set(files)
        self.folders: set[str] = set()
        for path in self.files:
            while (path := path.rpartition("/")[0]) and path not in self.folders:
                self.folders.add(path)
        self._by_stem: dict[str, list[str]] = defaultdict(list)
        for path in sorted(self.files | self.folders):
            self._by_stem[_stem(path)].append(path)

    def __contains__(self, path: str) -> bool:
        return path in self.files or path in self.folders

    def alike(self, path: str) -> list[str]:
        """Those whose last name starts the same, up to its first dot and whatever its case."""
        return self._by_stem.get(_stem(path), [])

    def ending(self, short: str) -> list[str]:
        return [path for path in self.alike(short) if f"/{path}".endswith(f"/{short}")]

    def below(self, folder: str) -> list[str]:
        return [path for path in self.files if path.startswith(f"{folder}/")]


def _stem(path: str) -> str:
    return path.rpartition("/")[2].lstrip(".").partition(".")[0].lower()


class Checkout:
    def __init__(self, folder: Path) -> None:
        root = repository_root(folder)
        self.root, self.in_git = root or folder, root is not None
        self.limits: list[str] = []
        self._blames: dict[str, dict[str, Commit]] = {}
        self._moves: dict[str, dict[str, str]] = {}
        self._missing: list[str] = []
        self.head = ""
        if not self.in_git:
            self.present = PathSet(self._walked())
            self._limit("This folder is in no git repository, so nothing shows what it once held.")
            return
        self._missing = self._names("ls-files", "-z", "--deleted")
        listed = self._names("ls-files", "-z", "--cached", "--others", "--exclude-standard")
        self.present = PathSet({name.rstrip("/") for name in listed}.difference(self._missing))
        facts = self.git("rev-parse", "--is-shallow-repository", "--verify", "-q", "HEAD").split()
        self.head = "".join(facts[1:])
        if facts[0] == "true":
            self._limit(
                "This is a shallow clone, so paths, scripts and packages that went before its"
                " oldest commit could not be judged. `git fetch --unshallow` gets the rest."
            )

    def git(self, *arguments: str, stdin: str = "") -> str:
        return self._bytes(*arguments, stdin=stdin).decode("utf-8", "replace")

    def _bytes(self, *arguments: str, stdin: str = "") -> bytes:
        """Several of git's commands say "none" by exiting with 1."""
        given = stdin.encode("utf-8", "replace")
        return git_bytes(self.root, *arguments, options=_INERT, stdin=given, env=_OFFLINE, fine=1)

    def _names(self, *arguments: str, stdin: str = "") -> list[str]:
        return self.git(*arguments, stdin=stdin).split("\0")[:-1]

    def _limit(self, text: str) -> None:
        if text not in self.limits:
            self.limits.append(text)

    def _lacks_contents(self) -> None:
        self._limit(
            "This clone lacks the contents of old files, so some moves, scripts and packages"
            " could not be judged. Check a full clone."
        )

    def _walked(self) -> list[str]:
        found: list[str] = []
        for folder, inner, names in os.walk(self.root):
            inner[:] = [name for name in inner if name not in _NOT_OURS and name != ".git"]
            found += [Path(folder, name).relative_to(self.root).as_posix() for name in names]
            if len(found) > MOST_FILES:
                raise MusterError(
                    f"{self.root} is in no git repository and holds over {MOST_FILES:,} files",
                    hint="Give the folder of one project.",
                )
        return found

    def has(self, path: str) -> bool:
        return path in self.present or os.path.lexists(os.path.join(self.root, path))

    def text(self, path: str) -> str:
        """Empty for a file that cannot be read, or is a link out of the repository."""
        try:
            inside = is_inside(self.root, self.root / path)
            return Document.read(self.root / path, limit=MOST_BYTES).text if inside else ""
        except MusterError:
            return ""

    @cached_property
    def edits(self) -> list[FileRevision]:
        """Every change and deletion of a file, the newest first."""
        if not self.head:
            return []
        raw = ("--raw", "--no-abbrev", "--no-renames", "--diff-filter=DM", *_PLAIN)
        staged = self.git("diff-index", "--cached", *raw, "HEAD")
        found = [FileRevision(path, None, "", "") for path in self._missing]
        found += _edits_in(staged, None)
        log = self.git("log", f"-{MOST_COMMITS}", "--encoding=UTF-8", _HEADER, *raw, "HEAD", "--")
        records = re.split(r"\x01(?=[0-9a-f]{40})", log)[1:]
        for record in records:
            header, _, rest = record.partition("\0")
            found += _edits_in(rest, _commit(header))
        if len(records) >= MOST_COMMITS:
            self._limit(f"Only the newest {MOST_COMMITS:,} commits were read.")
        return found

    @cached_property
    def deletions(self) -> dict[str, Commit | None]:
        """The last deletion of each file that is absent, the newest first."""
        found: dict[str, Commit | None] = {}
        for edit in self.edits:
            if not edit.after and edit.path not in self.present and ours(edit.path):
                found.setdefault(edit.path, edit.commit)
        return found

    @cached_property
    def gone(self) -> PathSet:
        return PathSet(self.deletions)

    def removal(self, path: str) -> Commit | None:
        """The commit that took away this file, or the last file of this folder."""
        return self.deletions[path] if path in self.deletions else self._emptied.get(path)

    @cached_property
    def _emptied(self) -> dict[str, Commit | None]:
        found: dict[str, Commit | None] = {}
        for path, commit in self.deletions.items():
            while (path := path.rpartition("/")[0]) and path not in found:
                found[path] = commit
        return found

    def moves(self, commit: Commit | None) -> dict[str, str]:
        """Old path to new, in one commit, or among the staged changes."""
        key = commit.id if commit else ""
        if key not in self._moves:
            asked = ("diff-tree", "-r", "--no-commit-id") if key else ("diff-index", "--cached")
            rest = ("-l200", "--name-status", "--diff-filter=R", *_PLAIN, key or "HEAD", "--")
            try:
                names = self._names(*asked, "-M", *rest)
            except GitError:
                self._lacks_contents()
                names = []
            self._moves[key] = dict(zip(names[1::3], names[2::3], strict=True))
        return self._moves[key]

    def added(self, file: str, text: str) -> Commit | None:
        """The commit that last wrote this line. None when it is not committed."""
        if file not in self._blames:
            self._blames[file] = self._blamed(file) if self.head else {}
        return self._blames[file].get(text.strip())

    def _blamed(self, file: str) -> dict[str, Commit]:
        # Blaming HEAD, never the working file, which git would pass through a filter program.
        asked = ("--line-porcelain", "-w", "--no-textconv", "--ignore-revs-file=", "HEAD")
        try:
            said = self.git("blame", *asked, "--", file)
        except GitError:
            return {}
        record = r"(?ms)^(\w{40,64}) \d.*?^committer-time (\d+)$.*?^summary (.*?)$.*?^\t(.*?)$"
        return {
            text.strip().lstrip("\ufeff"): _commit(f"{commit} {at} {subject}")
            for commit, at, subject, text in re.findall(record, said)
        }

    def predates(self, file: str, text: str, removal: Commit | None) -> bool:
        """Whether the line was written while the thing was still there."""
        added = self.added(file, text) if removal else None
        return not removal or bool(added and added != removal and added.at <= removal.at)

    def held_before(self, commit: Commit | None, path: str) -> bool:
        before = f"{commit.id}^" if commit else "HEAD"
        return bool(self.git("rev-parse", "-q", "--verify", f"{before}:{path}"))

    def last_change(self, file: str) -> Commit | None:
        return next((edit.commit for edit in self.edits if edit.path == file), None)

    def blobs(self, ids: Collection[str]) -> Iterator[tuple[str, str]]:
        try:
            said, at = self._bytes("cat-file", "--batch", stdin="".join(f"{i}\n" for i in ids)), 0
        except GitError:
            return self._lacks_contents()
        for blob in ids:
            end = said.find(b"\n", at)
            size, at = said[at:end].rpartition(b" ")[2], end + 1
            if size.isdigit():
                yield blob, said[at : at + int(size)].decode("utf-8-sig", "replace")
                at += int(size) + 1
            else:
                self._lacks_contents()
        return None

    def ignored(self, paths: Iterable[str]) -> set[str]:
        # One path beyond a link would end the whole batch.
        asked = [path for path in set(paths) if not self._beyond_link(path)]
        if not (asked and self.in_git):
            return set()
        given = "".join(f"./{path}\0./{path}/\0" for path in asked)
        found = self._names("check-ignore", "--no-index", "-z", "--stdin", stdin=given)
        return {posixpath.normpath(path) for path in found}

    def _beyond_link(self, path: str) -> bool:
        return any(os.path.islink(self.root / up) for up in Path(path, "-").parents[:-1])

    def code_naming(self, words: Collection[str]) -> list[tuple[str, str]]:
        """Each file and line, outside prose and lockfiles, that holds one of these words."""
        if not (words and self.head):
            return []
        plain = ("--no-textconv", "--no-recurse-submodules", "--no-color", "--no-line-number")
        skipped = [f":!*.{end}" for end in _PROSE_AND_LOCKS] + [":!*-lock.*", ":!*.min.*"]
        # One alternation: git searches once for each separate pattern.
        either = "|".join(re.sub(r"[][.*+?(){}|^$\\]", r"\\\g<0>", word) for word in words)
        asked = ("grep", "-Iz", "--no-column", *plain, "-f", "-")
        try:
            said = self.git(*asked, "-P", "--", *skipped, stdin=either)
        except GitError:  # built without Perl's expressions
            said = self.git(*asked, "-E", "--", *skipped, stdin=either)
        rows = (row.partition("\0") for row in said.split("\n"))
        return [(file, line) for file, _, line in rows if 0 < len(line) < 500 and ours(file)]


def ours(path: str) -> bool:
    """Not an installed package that someone committed."""
    return _NOT_OURS.isdisjoint(path.split("/"))


def _edits_in(raw: str, commit: Commit | None) -> list[FileRevision]:
    return [
        FileRevision(path, commit, before, after if status == "M" else "")
        for before, after, status, path in _RAW.findall(raw)
    ]


def _commit(header: str) -> Commit:
    commit, seconds, subject = [*header.split(" ", 2), ""][:3]
    moment = min(int(seconds), 2**33) if seconds.isdigit() else 0
    return Commit(commit, datetime.fromtimestamp(moment, UTC), subject.strip())
