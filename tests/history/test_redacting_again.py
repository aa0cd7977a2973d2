import json
import sqlite3
from contextlib import closing

import pytest

from muster.base.redact import redact
from muster.base.worth_changing import names_of_real_secrets
from muster.history import redacting_again, store
from muster.setup.snapshots import take_snapshot
from support.logs import Log, files_holding

SECRET = "zqxjkv" + "plum7"
WRITTEN = f"DB_PASSWORD_STAGING={SECRET}"


@pytest.fixture
def before_the_upgrade(home, monkeypatch):
    """History and a snapshot from patterns that missed the secret. The log is gone."""
    with monkeypatch.context() as old:
        old.setattr("muster.logs.trimming.without_secrets", lambda text: text)
        old.setattr(redacting_again, "code_version", lambda name: "earlier")
        log = Log(home, "leaky-1").user(f"deploy with {WRITTEN} please")
        log.run(f"{WRITTEN} pytest", f"{WRITTEN}\n1 failed", code=1)
        log.say(f"Fixed. All tests pass with {WRITTEN}").user(f"{WRITTEN} is still broken").mine()
        log.path.unlink()
    snapshot = take_snapshot(home)
    assert len(files_holding(home, SECRET)) == 2
    return snapshot


@pytest.mark.parametrize("command", ["mine", "backup"])
def test_an_upgrade_leaves_it_in_no_file_and_keeps_the_rest(
    home, muster, before_the_upgrade, command
):
    with store.history_db(home):  # as when the app is open, so that the WAL file stays
        muster(command)
        assert files_holding(home, "zqxjkv") == []
    assert muster("history", "search", SECRET, "--json").json["turns"] == []
    [found] = muster("history", "search", "deploy", "--json").json["turns"]
    assert found["excerpt"] == "deploy with DB_PASSWORD_STAGING=[redacted] please"


def test_a_restored_snapshot_does_not_bring_it_back(home, muster, before_the_upgrade, tmp_path):
    away = before_the_upgrade.rename(tmp_path / "away.db")
    for path in home.data.glob("history.db*"):
        path.unlink()
    Log(home, "later").user("hello").say("Hello.").mine()
    away.rename(before_the_upgrade)
    muster("restore")
    assert muster("history", "search", "deploy", "--json").json["turns"]
    assert SECRET.encode() not in home.history_db.read_bytes()


def test_any_table_is_redacted_and_json_stays_json(home, muster, before_the_upgrade):
    with closing(sqlite3.connect(home.history_db)) as db, db:
        db.execute("CREATE TABLE later (found TEXT)")
        db.execute(
            "INSERT INTO later VALUES (?)", [json.dumps({"password": 12345678, "a": WRITTEN})]
        )
    muster("mine")
    with store.history_db(home) as db:
        found = json.loads(db.execute("SELECT found FROM later").fetchone()[0])
    assert found["a"] == "DB_PASSWORD_STAGING=[redacted]"


def test_the_doctor_names_the_session_and_not_the_value_and_is_not_red(home, muster):
    Log(home, "clean-1").user("hello").run("DB_PASSWORD=postgres make").say("Hello.").mine()
    assert "secrets" not in muster("doctor").stdout
    Log(home, "leaky-1").user("deploy").run(f"{WRITTEN} make").say("Done.").mine()
    brief, listed = muster("doctor").stdout, muster("doctor", "--secrets").stdout
    assert "1 session" in brief and "leaky-1" in brief
    assert "leaky-1" in listed and "DB_PASSWORD_STAGING" in listed and "clean-1" not in listed
    assert SECRET not in brief + listed


@pytest.mark.parametrize(
    ("text", "names"),
    [
        (WRITTEN, {"DB_PASSWORD_STAGING"}),
        ("PGPASSWORD=hunter2 psql -h db", {"PGPASSWORD"}),
        ("the key is ghp_" + "a1B2c3D4" * 5 + ", try it on localhost", {""}),
        ("mysql -u root -p" + "walnutgrove -h db.shop.io", {""}),
        ("DB_PASSWORD=postgres API_TOKEN=SUPERSECRET123 go run .", set()),
        ("curl -u me:password1234 https://shop.io", set()),
        (f"psql postgres://app:{SECRET}@localhost/shop", set()),
        (f"TEST_LOGIN_SECRET={SECRET}", set()),
        (f'cart_test.go:12: password = "{SECRET}"', set()),
        ("JWT_SECRET=only-for-tests-2 AWS_ACCESS_KEY_ID=AKIA" + "IOSFODNN7EXAMPLE", set()),
    ],
)
def test_only_what_is_worth_changing_is_named(text, names):
    assert redact(text) != text
    assert names_of_real_secrets(text) == names
