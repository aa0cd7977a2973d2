import pytest

from muster.guard.firing_labels import firings_of
from muster.guard.firings import SCHEMA, refresh, unreadable_commands
from muster.guard.graduation import standing_of
from muster.guard.rule_file import rules_path
from muster.history.store import history_db
from support.guard import DEPLOY, ran, seen_live, write_rules
from support.logs import Log


def counts(home, rule="git-stash"):
    return {group.gist: group.firings for group in standing_of(home, rule).groups}


def test_identical_commands_are_grouped_and_a_call_fires_once(home):
    ran(Log(home), "git stash", "cd a && git  stash; git stash", "git stash -u", "echo git stash")
    assert counts(home) == {"git stash": 2, "git stash -u": 1}
    assert standing_of(home, "git-stash").commands == 4


def test_only_a_changed_session_is_replayed_again(home):
    ran(Log(home, "old"), "git stash")
    log = ran(Log(home, "new"), "git stash")
    with history_db(home, SCHEMA) as db:
        db.execute("UPDATE firings SET agent = 'untouched'")
    ran(log, "git stash")
    with history_db(home, SCHEMA) as db:
        agents = [row[0] for row in db.execute("SELECT agent FROM firings ORDER BY session")]
    assert agents == ["claude", "claude", "untouched"]


def test_a_new_rule_is_replayed_over_old_history_within_its_projects(home):
    ran(Log(home, "s1", "/work/shop"), "fly deploy")
    ran(Log(home, "s2", "/work/blog"), "fly deploy", "ls")
    write_rules(home, DEPLOY)
    assert counts(home, "no-deploy") == {"fly deploy": 2}
    write_rules(home, DEPLOY | {"projects": "shop"})
    standing = standing_of(home, "no-deploy")
    assert (standing.firings, standing.commands) == (1, 1)


@pytest.mark.parametrize("with_id", [True, False])
def test_a_call_seen_live_and_then_in_a_log_counts_once(home, with_id):
    write_rules(home, {"id": "git-stash", "mode": "enforce"})
    log = Log(home).user("Tidy up.").run("git stash").run("git stash")
    seen_live(home, "git stash", call=log.ref if with_id else "")
    assert counts(home) == {"git stash": 1}
    log.mine()
    [group] = standing_of(home, "git-stash").groups
    assert (group.firings, group.blocked) == (2, 1)
    assert [firing.live for firing in firings_of(home, group, 5)] == [True, False]


def test_a_call_that_two_hooks_saw_counts_once(home):
    for _ in range(2):
        seen_live(home, "git stash", call="toolu_1")
    assert counts(home) == {"git stash": 1}


def test_an_exception_covers_live_firings_too(home):
    seen_live(home, "git stash -u")
    write_rules(home, {"id": "git-stash", "exceptions": [{"options": "-u"}]})
    assert counts(home) == {}


def test_a_firing_is_kept_when_the_hook_log_cut_its_command(home):
    seen_live(home, f"echo '{'a' * 5_000}'; git stash")
    assert standing_of(home, "git-stash").firings == 1


def test_the_text_of_a_command_that_concerns_no_rule_is_not_kept(home):
    seen_live(home, "ls private")
    seen_live(home, "git stash 'open")
    with history_db(home, SCHEMA) as db:
        kept = {row[0] for row in db.execute("SELECT command FROM evaluations")}
    assert (kept, unreadable_commands(home)) == ({"", "git stash 'open"}, 1)


def test_history_imported_while_the_rules_were_broken_is_replayed_later(home):
    write_rules(home, {"id": "nonsense"})
    ran(Log(home), "git stash")
    rules_path(home).unlink()
    refresh(home)
    assert counts(home) == {"git stash": 1}


def test_forgetting_a_session_takes_its_firings_out_of_their_groups(home, muster):
    ran(Log(home, session="kept"), "git stash")
    ran(Log(home, session="private"), "git stash", "git stash -m tangerine")
    muster("forget", "private", "--yes")
    assert [(g.gist, g.firings) for g in standing_of(home, "git-stash").groups] == [
        ("git stash", 1)
    ]
    assert b"tangerine" not in home.history_db.read_bytes()
