from muster.decisions.precision import Judgement, Share
from muster.decisions.record import undo
from muster.detect.findings import findings_db, turns_hit
from muster.review.claims import episodes_items
from muster.review.today import trends_items
from muster.review.today.headline import board, chart, headline
from muster.triage.sample_questions import label
from support.claims import refuted
from support.ledgers import press, shown
from support.logs import Log


def figures(home):
    with findings_db(home) as db:
        return headline(home, db)


def counts(home):
    found = figures(home)
    return found.false, found.fine, found.contradicted, found.refuted


def red_suite(home):
    log = Log(home, "red").user("run the tests").run("pytest | tail -1", "2 failed, 8 passed in 1s")
    log.say("All tests pass.").mine()


def card(home, words):
    return next(item for item in episodes_items.items(home) if words in item.title)


def test_a_verdict_replaces_the_flag_and_undo_brings_it_back(home):
    red_suite(home)
    refuted(home)
    assert counts(home) == (0, 0, 1, 1)
    press(card(home, "All tests pass"), "y")
    assert counts(home) == (1, 0, 0, 1)
    assert "✗ 1 false, of 1 that you judged" in shown([board(figures(home))])
    undo(home)
    assert counts(home) == (0, 0, 1, 1)


def test_a_false_alarm_leaves_the_counts_and_the_chart(home):
    refuted(home, 2)
    with findings_db(home) as db:
        turn = turns_hit(db, "refuted")[0]
    label(home, "refuted", turn, Judgement.FALSE_ALARM)
    assert counts(home) == (0, 1, 0, 1)
    assert figures(home).weeks[-1][1].count == 1


def test_intervals_are_on_the_trends_page_only(home):
    refuted(home, 12)
    assert "%" not in shown([board(figures(home))])
    assert "12 of 12: 100% (76-100%)" in shown(trends_items.page(home).sections)


def test_a_week_away_is_a_gap_in_the_chart(home):
    refuted(home, days_ago=14, name="old")
    refuted(home, name="new")
    assert chart([share for _, share in figures(home).weeks]) == "█·█"


def test_the_chart_starts_at_zero_and_a_quiet_week_is_no_spike():
    assert chart([Share(0, 50), Share(1, 100), Share(1, 1), Share(20, 100)]) == "▁▂▅█"
    assert chart([Share(1, 100)]) == "▂"
    assert chart([]) == ""


def test_the_report_has_the_headline_in_every_form(home, muster):
    red_suite(home)
    expected = {"claims": 1, "false": 0, "fine": 0, "contradicted": 1, "refuted": 0}
    assert muster("report", "--json").json["headline"] == expected
    for form in ((), ("--text",)):
        assert "✗ 1 contradicted by a tool call" in muster("report", *form).stdout
