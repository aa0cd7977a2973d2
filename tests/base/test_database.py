import sqlite3

import pytest

from muster.base.database import Schema, opened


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
