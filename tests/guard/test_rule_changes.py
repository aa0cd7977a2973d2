import pytest

from muster.base.errors import MusterError
from muster.decisions.record import undo
from muster.guard import rule_changes
from muster.guard.rule import Mode, Pattern
from muster.guard.rule_draft import draft_rule
from muster.guard.rule_file import load_rules, named, rules_path, shipped_rules
from support.guard import DEPLOY, write_rules


def rule(home, id="git-stash"):
    return named(load_rules(home), id)


def summaries(home):
    return [change.summary for change in rule_changes.outside_changes(home)]


def test_an_edit_touches_only_its_own_value(home):
    write_rules(home)
    typed = b'{ "Rules" : [\r\n\t{"id": "git-stash",   "Mode": "off"} ] }\r\n'
    rules_path(home).write_bytes(typed)
    rule_changes.set_mode(home, rule(home), Mode.ENFORCE).save(home)
    assert rules_path(home).read_bytes() == typed.replace(b"off", b"enforce")


def test_musters_own_edits_and_their_undoing_are_no_outside_change(home):
    rule_changes.set_mode(home, rule(home), Mode.ENFORCE).save(home)
    for operand in "ab":
        rule_changes.add_exception(home, rule(home), Pattern(operands=(operand,))).save(home)
    mine = draft_rule("x", "Why.", "How.")
    rule_changes.add_rule(home, mine).save(home)
    assert rule(home, "x") == mine
    rule_changes.remove_rule(home, mine).save(home)
    while rules_path(home).exists():
        assert summaries(home) == []
        assert undo(home)
    assert summaries(home) == []


def test_any_other_change_waits_until_it_is_kept(home):
    write_rules(home, {"id": "rm-recursive-root", "mode": "off"}, DEPLOY)
    assert summaries(home) == ["rm-recursive-root went from enforce to off", "no-deploy was added"]
    for change in rule_changes.outside_changes(home):
        rule_changes.accept(home, change)
    assert summaries(home) == []
    rules_path(home).unlink()
    assert summaries(home) == [
        "rm-recursive-root went from off to enforce",
        "no-deploy was removed",
    ]


def test_an_edit_in_muster_does_not_hide_an_outside_change_to_the_same_rule(home):
    write_rules(home, {"id": "git-stash", "exceptions": [{"command": "*"}]})
    rule_changes.set_mode(home, rule(home), Mode.ENFORCE).save(home)
    assert summaries(home) == ["git-stash changed: exceptions"]


def test_putting_back_restores_what_was_last_seen(home):
    rule_changes.set_mode(home, rule(home), Mode.ENFORCE).save(home)
    write_rules(home, {"id": "git-stash", "mode": "off", "projects": "none"}, DEPLOY)
    for change in rule_changes.outside_changes(home):
        rule_changes.put_back(home, change).save(home)
    assert (rule(home).mode, rule(home).projects, summaries(home)) == ("enforce", (), [])
    assert len(load_rules(home)) == len(shipped_rules())


def test_a_shipped_rule_cannot_be_removed_or_added_again(home):
    with pytest.raises(MusterError, match="guard off git-stash"):
        rule_changes.remove_rule(home, rule(home))
    with pytest.raises(MusterError, match="already a rule"):
        rule_changes.add_rule(home, rule(home))
