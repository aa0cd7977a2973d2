import sqlite3
from contextlib import closing

import pytest

from muster.base.errors import MusterError
from muster.history.store import history_db
from muster.setup.snapshots import snapshots, take_snapshot
from support.logs import Log
from support.stored import sessions_in


@pytest.fixture(autouse=True)
def one_session(home):
    Log(home, session="first").user("hello").say("Hi.").store()


def test_a_snapshot_holds_what_was_committed_while_a_writer_is_at_work(home):
    with history_db(home) as db:
        db.execute("INSERT INTO sessions (session) VALUES ('only in the WAL')")
        db.execute("BEGIN IMMEDIATE")
        db.execute("INSERT INTO sessions (session) VALUES ('not committed')")
        snapshot = take_snapshot(home)
    assert sessions_in(snapshot) == {"first", "only in the WAL"}
    assert list(snapshot.parent.iterdir()) == [snapshot]


def test_one_snapshot_is_kept_for_each_of_the_last_days(home, configure, clock):
    configure('[backup]\nsnapshots = "~/safe"\nkeep = 2\n')
    taken = []
    for step in ({"days": 1}, {"days": 1}, {"days": 1}, {"seconds": 5}):
        clock.advance(**step)
        taken.append(take_snapshot(home))
    assert snapshots(home) == [taken[3], taken[1]]
    assert taken[3].parent == home.user / "safe"


def test_a_copy_that_fails_its_check_rotates_nothing_out(home, configure, clock):
    configure("[backup]\nkeep = 1\n")
    good = take_snapshot(home)
    with closing(sqlite3.connect(home.history_db)) as db:
        query = "SELECT rootpage FROM sqlite_master WHERE name = 'turns'"
        page, size = db.execute(query).fetchone()[0], db.execute("PRAGMA page_size").fetchone()[0]
    with home.history_db.open("r+b") as file:
        file.seek((page - 1) * size)
        file.write(b"\xff" * size)
    clock.advance(days=1)
    with pytest.raises(MusterError, match="failed its check"):
        take_snapshot(home)
    assert list(good.parent.iterdir()) == [good]


def test_a_history_started_afresh_never_rotates_out_the_only_copy(home, configure, clock):
    configure("[backup]\nkeep = 1\n")
    only_copy = take_snapshot(home)
    with history_db(home) as db:
        db.execute("DELETE FROM sessions")
    for _ in range(3):
        clock.advance(days=1)
        newest = take_snapshot(home)
    assert snapshots(home) == [newest, only_copy]


def test_an_unplugged_disk_is_a_failure_and_no_new_folder(home, configure):
    configure('[backup]\nsnapshots = "~/media/disk/muster"\n')
    with pytest.raises(MusterError, match="Mount its disk"):
        take_snapshot(home)
    assert not (home.user / "media").exists()


def test_forget_deletes_what_a_killed_snapshot_or_restore_left(home, muster):
    folder = take_snapshot(home).parent
    left = [
        folder / ".history-a.draft",
        folder / ".history-a.draft-wal",
        home.data / ".history-a.draft",
    ]
    for path in left:
        path.write_bytes(home.history_db.read_bytes()[:5000])
    muster("forget", "first", "--yes")
    assert not any(path.exists() for path in left)
