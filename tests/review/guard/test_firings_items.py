import pytest

from muster.base.errors import MusterError
from muster.guard.graduation import standing_of
from muster.ledger.entry import Lesson
from muster.review.guard import bypasses_items as guard_bypasses
from muster.review.guard import changes_items as guard_changes
from muster.review.guard import firings_items
from muster.review.guard import rules_items as guard_rules
from muster.review.item import Confirm, Show, Urgency
from support.guard import press, ran, seen_live, submit, text_of, verdict_on, write_rules
from support.ledgers import Project
from support.logs import Log

KINDS = (firings_items, guard_bypasses, guard_changes, guard_rules)


def waiting(kind, home):
    return [item for item in kind.KIND.items(home) if item.urgency < Urgency.NONE]


def rule_item(home, id):
    return next(item for item in guard_rules.KIND.items(home) if item.id == id)


def test_with_nothing_set_up_nothing_waits_and_nothing_is_written(home):
    assert [item for kind in KINDS for item in waiting(kind, home)] == []
    assert list(home.user.iterdir()) == []


def test_labelling_leads_to_the_offer_and_accepting_it_blocks(home):
    ran(Log(home), *["make && git stash"] * 10)
    assert waiting(firings_items, home) == []
    [item] = firings_items.KIND.items(home)
    assert "make && git stash" in text_of(item.detail())
    assert isinstance(press(item, "o"), Show)
    assert "ready to block" in press(item, "y").message
    [offer] = waiting(guard_rules, home)
    stop = press(offer, "y")
    assert not verdict_on(home, "git stash").denied
    stop.accept()
    assert verdict_on(home, "git stash").denied
    assert [item for kind in KINDS for item in waiting(kind, home)] == []


def test_a_declined_offer_does_not_return(home):
    ran(Log(home), *["git stash"] * 10)
    press(firings_items.KIND.items(home)[0], "y")
    press(waiting(guard_rules, home)[0], "n")
    assert waiting(guard_rules, home) == []


def test_one_rule_a_week_is_offered_and_the_closest_first(home, clock):
    ran(Log(home), *["git add -A", "git add ."] * 5, *["git stash"] * 10)
    [offer] = waiting(guard_rules, home)
    assert offer.title == "Stop `git stash`? It happened 10 times · git-stash"
    press(offer, "n")
    assert waiting(guard_rules, home) == []
    clock.advance(days=6)
    assert waiting(guard_rules, home) == []
    clock.advance(days=1)
    assert [one.id for one in waiting(guard_rules, home)] == ["git-add-all"]


def test_a_rule_that_is_far_from_its_place_stays_off_today(home):
    ran(Log(home), *[f"git restore file-{n % 4}" for n in range(12)], "git clean -fd")
    assert [item for kind in KINDS for item in waiting(kind, home)] == []
    assert "right or wrong on 12 matches" in text_of(
        rule_item(home, "git-discard-worktree").detail()
    )


def test_the_offer_asks_about_each_command_and_ends_at_the_confirm_stop(home):
    ran(Log(home), *["git add -A", "git add ."] * 5)
    second = press(waiting(guard_rules, home)[0], "y").options[0].run()
    stop = second.options[0].run()
    assert not verdict_on(home, "git add -A").denied
    stop.accept()
    assert verdict_on(home, "git add -A").denied


def test_a_command_that_should_run_ends_the_offer(home):
    ran(Log(home), *["git add -A", "git add ."] * 5)
    done = press(waiting(guard_rules, home)[0], "y").options[1].run()
    assert "only watching" in done.message
    assert waiting(guard_rules, home) == []


def test_a_rare_destructive_rule_is_offered_by_choice_with_its_replay(home):
    ran(Log(home), "ls", "pwd")
    stop = press(rule_item(home, "git-clean-force"), "y")
    assert "by choice, not evidence" in stop.title
    assert "would not have interrupted you in 2 commands" in text_of(stop.sections)
    stop.accept()
    assert "by choice, not evidence" in rule_item(home, "git-clean-force").title


def test_every_real_block_is_asked_about_and_a_wrong_one_queues_a_demotion(home):
    seen_live(home, "rm -r /opt", call="a")
    press(waiting(firings_items, home)[0], "y")
    assert waiting(firings_items, home) == []
    seen_live(home, "rm -r /opt", call="b")
    press(waiting(firings_items, home)[0], "n")
    [demotion] = waiting(guard_rules, home)
    assert demotion.urgency is Urgency.HIGH
    press(demotion, "y")
    assert not verdict_on(home, "rm -r /opt").denied


def test_an_exception_shows_what_it_covers_before_it_is_saved(home):
    ran(Log(home), "git push -f origin gh-pages", "git push -f origin main")
    stop = submit(press(firings_items.KIND.items(home)[0], "p"), command="", operands="gh-pages")
    assert "lets 1 of 2 matches pass" in text_of(stop.sections)
    assert standing_of(home, "git-push-force").firings == 2
    stop.accept()
    assert standing_of(home, "git-push-force").firings == 1


def test_a_rule_drafted_from_a_call_shows_its_replay_and_starts_in_shadow(home):
    ran(Log(home), "npm publish --tag next", "npm publish", "npm test")
    form = firings_items.draft_rule(home, command="npm publish")
    with pytest.raises(MusterError, match="reason is empty"):
        submit(form)
    stop = submit(form, reason="CI publishes.", instead="Tag a release.")
    assert isinstance(stop, Confirm)
    assert "would have interrupted you twice in 3 commands" in text_of(stop.sections)
    stop.accept()
    assert standing_of(home, "npm-publish").rule.mode == "shadow"


def test_a_rule_drafted_from_a_lesson_says_when_it_lacks_sessions(home):
    ran(Log(home), "npm publish")
    clause = Project(home).add(Lesson("releasing", "run `npm publish`", "push a tag"))
    stop = submit(firings_items.draft_rule(home, clause=clause.ref))
    assert "a lesson needs 3" in text_of(stop.sections)
    stop.accept()
    rule = standing_of(home, "npm-publish").rule
    assert (rule.clause, rule.instead) == (clause.ref, "push a tag")


def test_every_bypass_waits_for_the_person(home):
    for call in "ab":
        seen_live(home, "rm -r /opt # muster-allow", call=call)
    first, _ = waiting(guard_bypasses, home)
    assert "rm-recursive-root would have blocked it" in text_of(first.detail())
    press(first, "n")
    assert len(waiting(guard_bypasses, home)) == 1


def test_an_outside_change_is_shown_and_can_be_put_back(home):
    write_rules(home, {"id": "rm-recursive-root", "mode": "off"})
    [item] = waiting(guard_changes, home)
    assert '+ mode: "off"' in text_of(item.detail())
    press(item, "n").accept()
    assert verdict_on(home, "rm -r /").denied
    assert waiting(guard_changes, home) == []


def test_a_new_rule_needs_only_a_command_and_two_sentences(home):
    form = guard_rules.KIND.actions(home)[0].run()
    assert "rm -r -f vendor" in text_of(form.aside({"command": "rm -rf vendor"}))
    submit(form, command="rm -rf vendor", reason="It is patched.", instead="Ask.").accept()
    [rule] = verdict_on(home, "rm -fr vendor").rules
    assert press(rule_item(home, rule.id), "e").line == 3


def test_the_filter_finds_a_firing_beyond_those_listed(home):
    ran(Log(home), *[f"git restore file-{n}" for n in range(60)] * 2, "git restore Über.md")
    assert not any("Über" in item.title for item in firings_items.KIND.items(home))
    [item], _ = firings_items.KIND.find(home, "discard über")
    assert item.title == "1× git restore Über.md"


def test_a_substitution_is_shown_as_left_out(home):
    ran(Log(home), 'git commit --no-verify -m "$(cat message.txt)"')
    [item] = firings_items.KIND.items(home)
    assert "git commit --no-verify -m …" in item.title
