import pytest

from muster.base.errors import MusterError
from muster.decisions.record import undo
from muster.guard.firing_labels import FiringLabel, label
from muster.guard.graduation import RuleState, enforce, standing_of
from muster.guard.rule_changes import add_exception
from muster.guard.rule_draft import draft_exception, exactly
from support.guard import DEPLOY, label_all, ran, verdict_on, write_rules
from support.logs import Log


def state(home, rule="git-stash"):
    return standing_of(home, rule).state


def test_ten_firings_all_labelled_right_earn_the_block(home):
    log = ran(Log(home), *["git stash"] * 9)
    label_all(home, "git-stash", FiringLabel.RIGHT)
    assert standing_of(home, "git-stash").missing == ["1 more match"]
    ran(log, "git stash -u")
    assert standing_of(home, "git-stash").missing == ["right or wrong on 1 match"]
    label_all(home, "git-stash", FiringLabel.RIGHT)
    assert state(home) is RuleState.READY
    assert not verdict_on(home, "git stash").denied
    enforce(home, standing_of(home, "git-stash")).save(home)
    assert state(home) is RuleState.EARNED
    assert verdict_on(home, "git stash").denied


def test_unsure_is_not_right(home):
    ran(Log(home), *["git stash"] * 10)
    label_all(home, "git-stash", FiringLabel.UNSURE)
    assert state(home) is RuleState.WATCHING


def test_a_wrong_firing_contests_the_rule_until_an_exception_covers_it(home):
    ran(Log(home), *["git stash"] * 10, "git stash -- '*.md'")
    label_all(home, "git-stash", FiringLabel.RIGHT)
    standing = standing_of(home, "git-stash")
    label(home, odd := standing.groups[1], FiringLabel.WRONG)
    assert state(home) is RuleState.CONTESTED
    add_exception(home, standing.rule, draft_exception(exactly(odd.gist))).save(home)
    assert state(home) is RuleState.READY
    assert verdict_on(home, "git stash -- a.md").rules
    undo(home)
    assert state(home) is RuleState.CONTESTED


def test_without_evidence_a_rule_blocks_only_by_choice(home):
    ran(Log(home), "ls", "pwd")
    standing = standing_of(home, "git-reset-hard")
    assert standing.record == "would not have interrupted you in 2 commands"
    with pytest.raises(MusterError, match="needs 10 matches"):
        enforce(home, standing)
    enforce(home, standing, anyway=True).save(home)
    assert state(home, "git-reset-hard") == "by choice, not evidence"


def test_a_rule_from_a_lesson_wants_three_sessions(home):
    write_rules(home, DEPLOY | {"clause": "L1"})
    for session in ("s1", "s2"):
        ran(Log(home, session), *["fly deploy"] * 5)
    label_all(home, "no-deploy", FiringLabel.RIGHT)
    assert standing_of(home, "no-deploy").missing == ["matches in 3 separate sessions (has 2)"]
    ran(Log(home, "s3"), "fly deploy")
    assert state(home, "no-deploy") is RuleState.READY


def test_a_rule_that_fails_its_own_examples_cannot_graduate(home):
    write_rules(home, DEPLOY | {"must_not_match": "fly deploy --now"})
    assert "to pass its own examples" in standing_of(home, "no-deploy").missing
