"""Another program's database."""

import shutil
import sqlite3
from contextlib import closing

import pytest

from muster.logs.log import UnreadableLog
from muster.logs.sqlite_log import opened


@pytest.fixture
def in_use(tmp_path):
    with closing(sqlite3.connect(tmp_path / "live.db", isolation_level=None)) as db:
        db.executescript(
            "PRAGMA journal_mode=WAL; CREATE TABLE message (text); CREATE TABLE credential (key);"
            "CREATE TABLE control_account (key); INSERT INTO message VALUES ('hello')"
        )
        yield tmp_path / "live.db"


@pytest.mark.parametrize("table", ["credential", "control_account"])
def test_a_table_of_credentials_cannot_be_queried(in_use, table):
    with pytest.raises(UnreadableLog, match="prohibited"), opened(in_use) as db:
        db.execute(f"SELECT * FROM {table}")


def test_a_log_that_a_crash_left_is_read_and_no_file_changes(in_use, tmp_path):
    (folder := tmp_path / "after a crash").mkdir()
    for suffix in ("", "-wal"):
        shutil.copy(f"{in_use}{suffix}", folder)
    before = {path: path.read_bytes() for path in folder.iterdir()}
    with opened(folder / in_use.name) as db:
        assert db.execute("SELECT text FROM message").fetchall() == [("hello",)]
    assert {path: path.read_bytes() for path in folder.iterdir()} == before
