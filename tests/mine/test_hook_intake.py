from muster.history.hook_runs import last_evaluations
from muster.history.store import history_db
from muster.ledger import carry_log
from muster.mine.hook_intake import take_in
from muster.setup.hooks.hook_status import failures
from support.hooks import ROOT_DELETE, Agent, confirm_clause, repository


def test_each_record_is_stored_once_and_the_log_is_emptied(home):
    shop = repository(home)
    ref = confirm_clause(home, shop, 1, "Anything", "Guess", "Check", always=True)
    agent = Agent(home, shop)
    agent.start()
    agent.run(ROOT_DELETE)
    agent.send("tool", tool_input={})
    log = home.data / "hook-log.jsonl"
    log.write_bytes(log.read_bytes() * 2)

    assert take_in(home) == 6

    assert not log.exists()
    assert [failure.times for failure in failures(home)] == [1]
    with history_db(home, carry_log.SCHEMA) as db:
        assert list(carry_log.carried_into(db, ref)) == ["s1"]
        assert db.execute("SELECT count(*) FROM evaluations").fetchone()[0] == 1


def test_an_unwanted_record_leaves_only_its_time(home):
    Agent(home, home.user).run(ROOT_DELETE)
    take_in(home, wanted=lambda record: False)
    with history_db(home) as db:
        assert list(last_evaluations(db)) == ["claude"]
        assert db.execute("SELECT count(*) FROM evaluations").fetchone()[0] == 0


def test_with_no_log_no_database_is_made(home):
    assert take_in(home) == 0
    assert not home.data.exists()
