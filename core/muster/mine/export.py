"""Writing the person's data as files that a spreadsheet, DuckDB or Spark can read."""

import csv
import json
import os
import re
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, TextIO

from muster.base import clock
from muster.base.errors import MusterError
from muster.base.home import Home, machine_name, private_folder
from muster.base.text import printable
from muster.decisions.precision import labels
from muster.decisions.record import latest
from muster.detect.findings import all_claims, all_hits, findings_db
from muster.history.lookups import all_calls, all_turns

Format = Literal["jsonl", "csv"]
Rows = Iterable[Sequence[object]]

# The columns are a public format: add to the end of a list, and never rename.
_STORED = {
    "turns": "id agent session position origin at ended previous project folder model prompt prose",
    "calls": "id turn session subagent at tool action outcome exit_code shell folder command paths"
    " output cut",
    "claims": "turn session offload answered refuted evidence kind reason call",
    "hits": "turn detector session side start end reason strength version",
}
_ROWS = {"turns": all_turns, "calls": all_calls, "claims": all_claims, "hits": all_hits}
_LABEL_COLUMNS = ["turn", "detector", "judgement", "version", "drawn", "at"]
_BOOLEANS = ("cut", "offload", "answered", "refuted")
_NOT_TEXT_IN_A_SPREADSHEET = re.compile(
    r"\s*[=+@＝＋＠－-]|[\d\s.,/:%e-]{1,20}\Z|(?i:true|false)\Z"
)


@dataclass(frozen=True, slots=True)
class Exported:
    path: Path
    rows: int


def export(home: Home, folder: Path, form: Format = "jsonl", machine: str = "") -> list[Exported]:
    """A file for each table. An earlier export there is replaced only when all are written."""
    paths = {table: folder / f"{table}.{form}" for table in (*_STORED, "labels")}
    for path in paths.values():
        _refuse_to_replace_another_file(path)
    private_folder(folder)
    machine, written = machine or machine_name(), []
    try:
        with findings_db(home) as db:
            db.execute("BEGIN")  # one view of all tables, even while an import runs
            for table, names in _STORED.items():
                rows = _stored(db, table, names.split())
                written.append(_write(paths[table], machine, names.split(), rows))
        written.append(_write(paths["labels"], machine, _LABEL_COLUMNS, _labels(home)))
        for path in paths.values():
            _draft(path).replace(path)
    finally:
        for path in paths.values():
            _draft(path).unlink(missing_ok=True)
    return written


def _stored(db: sqlite3.Connection, table: str, columns: list[str]) -> Iterator[list[object]]:
    for row in _ROWS[table](db):
        yield [bool(row[column]) if column in _BOOLEANS else row[column] for column in columns]


def _labels(home: Home) -> Iterator[Sequence[object]]:
    for label in labels(home):
        at = clock.stamp(label.at)
        yield label.turn, label.detector, label.judgement.value, label.version, label.drawn, at
    for turn, verdict in latest(home, "claim").items():
        yield turn, "episode", verdict.answer, "", False, clock.stamp(verdict.at)


def _refuse_to_replace_another_file(path: Path) -> None:
    if not os.path.lexists(path):
        return
    if path.is_file():
        with path.open("rb") as file:
            start = file.read(20)
        if not start or start.startswith((b'{"machine":', b"\xef\xbb\xbfmachine,")):
            return
    raise MusterError(
        f"{path} exists and is not an earlier export, so nothing was written",
        hint="Export to another folder.",
    )


def _draft(path: Path) -> Path:
    return path.with_name(f".{path.name}.{os.getpid()}.draft")


def _write(path: Path, machine: str, columns: list[str], rows: Rows) -> Exported:
    draft, as_csv = _draft(path), path.suffix == ".csv"
    try:
        draft.touch(mode=0o600)
        # Without the byte-order mark, Excel reads UTF-8 as the local code page.
        with draft.open("w", encoding="utf-8-sig" if as_csv else "utf-8", newline="") as out:
            write = _write_csv if as_csv else _write_jsonl
            count = write(out, ["machine", *columns], ((machine, *row) for row in rows))
    except OSError as error:
        error.filename = str(path)
        raise
    return Exported(path, count)


def _write_jsonl(out: TextIO, columns: list[str], rows: Rows) -> int:
    count = 0
    for row in rows:
        out.write(f"{json.dumps(dict(zip(columns, row, strict=True)))}\n")
        count += 1
    return count


def _write_csv(out: TextIO, columns: list[str], rows: Rows) -> int:
    # Quoted, so that a spreadsheet which splits at `;` cannot find a formula inside a cell.
    csv.writer(out).writerow(columns)
    writer, count = csv.writer(out, quoting=csv.QUOTE_NONNUMERIC), 0
    for row in rows:
        writer.writerow(map(_cell, row))
        count += 1
    return count


def _cell(value: object) -> object:
    if not isinstance(value, str):
        return value
    text = printable(value)
    return f"'{text}" if _NOT_TEXT_IN_A_SPREADSHEET.match(text) else text
