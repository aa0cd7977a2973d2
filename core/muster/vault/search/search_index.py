"""The search index: one FTS5 row a line, kept in the cache folder and refreshed on use."""

import sqlite3
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from muster.base.database import BUSY_SECONDS, writing
from muster.base.errors import MusterError
from muster.base.home import private_folder
from muster.base.trigger_places import TRIGGERS
from muster.base.words import FTS_TOKENIZER
from muster.vault.cache import code_stamp
from muster.vault.dates import first_date
from muster.vault.files import list_vault, look_at
from muster.vault.folder import Unseen, Vault, is_conflict_copy, is_own
from muster.vault.note import Note
from muster.vault.search.rows import NOTE_SHIFT, rows_of

_TABLES = (
    "DROP TABLE IF EXISTS notes",
    "DROP TABLE IF EXISTS lines",
    "CREATE TABLE notes (id INTEGER PRIMARY KEY AUTOINCREMENT, file, stamp, day, size)",
    "CREATE VIRTUAL TABLE lines USING fts5(words, number UNINDEXED, shown UNINDEXED,"
    f" columnsize=0, tokenize='{FTS_TOKENIZER}')",
    # Gather more words in memory before writing: a first index then needs little merging.
    "INSERT INTO lines (lines, rank) VALUES ('hashsize', 16000000)",
)


class Stored(NamedTuple):
    number: int
    text: str
    words: str
    """What was indexed."""


class NoteRow(NamedTuple):
    file: str
    day: str | None
    size: int
    """In rows."""


class SearchIndex:
    """The index as the files stood when it was opened. Close it after use."""

    def __init__(self, vault: Vault, most_unindexed: int | None = None) -> None:
        """With more notes than that to read, it is refused: for a caller that cannot wait."""
        self._most_unindexed = most_unindexed
        listing = list_vault(vault)
        self._vault, self._path = vault, vault.cache / "search.db"
        self._stamps = {file: stamp for file, stamp in listing.notes.items() if _is_searched(file)}
        self._unlisted = listing.unseen
        self._db = sqlite3.connect(":memory:")
        try:
            private_folder(vault.cache)
            self._open(self._path)
        except (sqlite3.DatabaseError, OSError):
            self.rebuild()
        except MusterError:
            self.close()
            raise

    def rebuild(self) -> None:
        """For a damaged index, or a full or read-only disk: use memory, start afresh next time."""
        self._db.close()
        with suppress(OSError):
            self._path.unlink()
        self._open(":memory:")

    def close(self) -> None:
        self._db.close()

    def rows_matching(self, query: str) -> set[int]:
        # One string crosses from SQLite several times faster than a row for each match.
        sql = "SELECT group_concat(rowid) FROM lines WHERE lines MATCH ?"
        (rows,) = self._db.execute(sql, (query,)).fetchone()
        return set(map(int, rows.split(","))) if rows else set()

    def lines(self, rows: Collection[int]) -> dict[int, Stored]:
        """Those of these rows that exist."""
        sql = "SELECT rowid, number, shown, words FROM lines WHERE rowid IN (%s)"
        found = self._db.execute(sql % ",".join(map(str, rows)))
        return {row: Stored(number, shown or words, words) for row, number, shown, words in found}

    def _open(self, path: Path | str) -> None:
        self._db.close()
        self._db = db = sqlite3.connect(path, timeout=BUSY_SECONDS, isolation_level=None)
        self.unseen = list(self._unlisted)
        if db.execute("PRAGMA user_version").fetchone()[0] != _version() or self._differences():
            with writing(db):  # looks again, since another process may have done the work
                self._refresh()
        rows = db.execute("SELECT id, file, day, size FROM notes")
        self.notes = {row[0]: NoteRow(*row[1:]) for row in rows}

    def _differences(self) -> set[tuple[str, str]]:
        return self._stamps.items() ^ set(self._db.execute("SELECT file, stamp FROM notes"))

    def _refresh(self) -> None:
        db = self._db
        if db.execute("PRAGMA user_version").fetchone()[0] != _version():
            for statement in (*_TABLES, f"PRAGMA user_version={_version()}"):
                db.execute(statement)
        changed = {file for file, _ in self._differences()}
        if self._most_unindexed is not None and len(changed) > self._most_unindexed:
            raise MusterError(
                f"{self._vault.root}: {len(changed):,} notes are not in the search index yet",
                hint="Run `muster search` once.",
            )
        for number, file in db.execute("SELECT id, file FROM notes").fetchall():
            if file in changed:
                span = (number << NOTE_SHIFT, (number + 1 << NOTE_SHIFT) - 1)
                db.execute("DELETE FROM lines WHERE rowid BETWEEN ? AND ?", span)
                db.execute("DELETE FROM notes WHERE id = ?", (number,))
        for file in sorted(changed & self._stamps.keys()):
            note = look_at(self._vault, file)
            if isinstance(note, Unseen):
                self.unseen.append(note)
            else:
                self._add(note)

    def _add(self, note: Note) -> None:
        rows = rows_of(note)
        dated = first_date(note.field("date") or note.name) or first_date(note.field("created"))
        day = str(dated.day) if dated and dated.day else None
        added = self._db.execute(
            "INSERT INTO notes (file, stamp, day, size) VALUES (?, ?, ?, ?)",
            (note.file, self._stamps[note.file], day, len(rows)),
        )
        first = (added.lastrowid or 0) << NOTE_SHIFT
        self._db.executemany(
            "INSERT INTO lines (rowid, words, number, shown) VALUES (?, ?, ?, ?)",
            [
                (first + place, words, number, "" if shown == words else shown)
                for place, words, number, shown in rows
            ],
        )


def _version() -> int:
    return code_stamp() >> 1  # user_version is signed


def _is_searched(file: str) -> bool:
    return not (is_own(file) or file == TRIGGERS or is_conflict_copy(file))
