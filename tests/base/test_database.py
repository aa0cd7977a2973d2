import sqlite3

import pytest

from muster.base.database import Schema, kept_open, opened


def counting():
    schema = Schema("test")
    schema.script(
        "m001",
        """
        CREATE TABLE notes (text TEXT);
        CREATE TRIGGER echo AFTER INSERT ON notes WHEN new.text = 'a;' BEGIN
            INSERT INTO notes VALUES ('b');
        END;
        INSERT INTO notes VALUES ('a;')""",
    )
    return schema


def notes(path, schema):
    with opened(path, schema) as db:
        return [text for (text,) in db.execute("SELECT text FROM notes")]


def test_steps_of_both_kinds_run_once_each_and_in_order(tmp_path):
    schema, path = counting(), tmp_path / "test.db"
    assert notes(path, schema) == ["a;", "b"]

    @schema.step
    def m002(db):
        db.table("notes").insert({"text": "c"})

    assert notes(path, schema) == notes(path, schema) == ["a;", "b", "c"]


def test_a_step_that_fails_takes_back_those_that_ran_with_it(tmp_path):
    schema, path = counting(), tmp_path / "test.db"
    schema.step(lambda db: db.table("notes").add_column("extra"))
    schema.script("m003", "INSERT INTO nowhere VALUES (1);")
    with pytest.raises(sqlite3.OperationalError, match="nowhere"):
        notes(path, schema)
    assert notes(path, counting()) == ["a;", "b"]


def test_an_old_sqlite_is_refused_in_one_line_and_nothing_is_touched(home, muster, monkeypatch):
    muster("mine")
    before = home.history_db.read_bytes()
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 34, 1))
    monkeypatch.setattr(sqlite3, "sqlite_version", "3.34.1")

    [line] = muster("mine", code=1).stderr.splitlines()

    assert "needs SQLite 3.35 or later, and this Python has 3.34.1" in line
    assert home.history_db.read_bytes() == before


def test_readers_share_a_connection_that_sees_each_write_and_closes_after_them(tmp_path):
    path, schema = tmp_path / "test.db", counting()
    notes(path, schema)
    with kept_open():
        with opened(path, schema) as reader, opened(path, schema) as inner:
            assert inner is not reader
        with opened(path, schema) as first:
            pass
        with opened(path, schema) as second, opened(path, schema) as writer:
            writer.execute("INSERT INTO notes VALUES ('c')")
        assert second is first
        assert notes(path, schema) == ["a;", "b", "c"]
    assert [file.name for file in tmp_path.iterdir()] == ["test.db"]
