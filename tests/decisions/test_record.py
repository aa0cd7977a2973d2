import random
import sqlite3

import pytest

from muster.base.document import Document
from muster.base.errors import MusterError
from muster.decisions.record import Answer, answers, decide, latest, redo, undo


def standing(home):
    return {item: answer.answer for item, answer in latest(home, "claim").items()}


def test_undo_restores_the_earlier_answer_and_the_file(home):
    path = home.user / "Atlas.md"
    decide(home, "first", Answer("claim", "a", "unsure"))
    change = Document.read(path).edited("text\n")
    decide(home, "second", Answer("claim", "a", "false"), changes=[change])
    assert (standing(home), path.exists()) == ({"a": "false"}, True)
    assert undo(home).summary == "second"
    assert (standing(home), path.exists()) == ({"a": "unsure"}, False)
    assert undo(home).summary == "first"
    assert undo(home) is None


def test_undo_passes_over_what_an_agent_recorded(home):
    decide(home, "mine", Answer("claim", "a", "false"))
    decide(home, "theirs", Answer("claim", "b", "false"), by_person=False)
    undo(home)
    assert standing(home) == {"b": "false"}


def test_a_refused_change_records_nothing(home):
    path = home.user / "Atlas.md"
    change = Document.read(path).edited("mine\n")
    path.write_text("theirs\n")
    with pytest.raises(MusterError):
        decide(home, "first", Answer("claim", "a", "false"), changes=[change])
    assert standing(home) == {}


def test_an_edit_is_taken_back_when_its_record_cannot_be_committed(home):
    decide(home, "first", Answer("claim", "a", "false"))
    db = sqlite3.connect(home.decisions_db)
    db.executescript(
        "CREATE TABLE doomed (id REFERENCES decisions DEFERRABLE INITIALLY DEFERRED);"
        "CREATE TRIGGER doom AFTER INSERT ON changes BEGIN INSERT INTO doomed VALUES (-1); END"
    )
    db.close()
    path = home.user / "Atlas.md"
    with pytest.raises(sqlite3.IntegrityError):
        decide(home, "second", changes=[Document.read(path).edited("text\n")])
    assert not path.exists()


def test_an_edit_that_cannot_be_undone_does_not_bar_earlier_ones(home):
    path = home.user / "Atlas.md"
    decide(home, "first", Answer("claim", "a", "false"))
    decide(home, "second", changes=[Document.read(path).edited("mine\n")])
    path.write_text("reworded\n")
    with pytest.raises(MusterError, match="Cannot undo “second”"):
        undo(home)
    assert (undo(home).summary, path.read_text()) == ("first", "reworded\n")


@pytest.mark.parametrize(
    "newer",
    [
        "PRAGMA user_version=99",
        "INSERT INTO _sqlite_migrations (migration_set, name) VALUES ('decisions', 'm999')",
    ],
)
def test_a_newer_database_is_refused_untouched(home, newer):
    decide(home, "first")
    db = sqlite3.connect(home.decisions_db, isolation_level=None)
    db.execute(newer)
    db.close()
    before = home.decisions_db.read_bytes()
    with pytest.raises(MusterError, match="newer Muster"):
        decide(home, "second")
    assert home.decisions_db.read_bytes() == before


def test_a_damaged_database_is_set_aside_whole(home):
    home.data.mkdir(parents=True)
    home.decisions_db.write_bytes(b"not a database" * 100)
    with pytest.raises(MusterError, match=r"set aside.*\n.*muster restore"):
        decide(home, "first")
    [aside] = home.data.glob("decisions.db.damaged-*")
    assert aside.read_bytes() == b"not a database" * 100
    assert decide(home, "afresh").id == 1


def test_a_process_that_has_read_the_record_follows_it_as_a_fresh_one_would(home):
    chance, made, undone = random.Random(0), [], []
    for number in range(120):
        step = chance.choice(["decide", "decide", "undo", "redo"])
        if step == "decide":
            said = Answer(chance.choice(["claim", "other"]), chance.choice("abc"), str(number))
            decide(home, "decided", said)
            made, undone = [*made, said], []
        elif step == "undo" and undo(home):
            undone.append(made.pop())
        elif step == "redo" and redo(home):
            made.append(undone.pop())
        if chance.random() < 0.5:
            assert answers(home, "claim") == [said for said in made if said.kind == "claim"]


def test_a_record_that_was_replaced_is_read_afresh(home, clock):
    decide(home, "decided", Answer("claim", "a", "false"))
    assert standing(home) == {"a": "false"}
    home.decisions_db.unlink()
    decide(home, "decided", Answer("claim", "b", "fine"))
    decide(home, "decided", Answer("claim", "c", "fine"))
    assert standing(home) == {"b": "fine", "c": "fine"}
