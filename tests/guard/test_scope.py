"""Exceptions and labels that hold in one project only."""

from muster.check_rules.replaying import try_exception
from muster.guard.firing_labels import FiringLabel, in_project, label
from muster.guard.graduation import standing_of
from muster.guard.rule_changes import add_exception
from muster.guard.rule_draft import draft_exception
from muster.review.guard.firings_items import KIND
from support.guard import press, ran, verdict_on
from support.logs import Log


def stashed_in_two_projects(home):
    for name in ("shop", "dotfiles"):
        ran(Log(home, name, f"/work/{name}"), "git stash")
    return standing_of(home, "git-stash")


def test_wrong_in_one_project_is_cured_by_an_exception_there_and_nowhere_else(home):
    [group] = stashed_in_two_projects(home).groups
    label(home, group, FiringLabel.RIGHT)
    label(home, in_project(home, group, "Dotfiles"), FiringLabel.WRONG)
    standing = standing_of(home, "git-stash")
    assert (standing.labelled(FiringLabel.RIGHT), standing.labelled(FiringLabel.WRONG)) == (1, 1)

    edit = add_exception(home, standing.rule, draft_exception(project="dotfiles"))
    trial = try_exception(home, standing, edit.rule)
    assert trial.summary == "It lets 1 of 2 matches pass."
    assert not any("labelled" in warning for warning in trial.warnings)
    edit.save(home)
    standing = standing_of(home, "git-stash")
    assert (standing.firings, standing.wrong, standing.unlabelled) == (1, [], 0)
    assert verdict_on(home, "git stash", folder="/work/shop").rules
    assert not verdict_on(home, "git stash", folder="/work/dotfiles").rules


def test_the_review_labels_one_project_and_still_asks_about_the_rest(home):
    stashed_in_two_projects(home)
    [item] = KIND.items(home)
    next(one for one in press(item, "w").options if "dotfiles" in one.label).run()
    assert [one.title for one in KIND.items(home)] == ["1× git stash", "1× git stash · in dotfiles"]
