import tomllib
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from muster.detect.detectors import Detectors
from muster.detect.user_file import UserFile

MESSAGES = tomllib.loads((Path(__file__).parents[1] / "data/messages.toml").read_text("utf-8"))
DETECTORS = Detectors(UserFile())


def hits(prose, reply=None):
    return {hit.detector: hit for hit in DETECTORS.run(prose, reply)}


def fires(detector, message):
    if DETECTORS.side(detector) == "reply":
        return detector in hits("Fixed.", message)
    return detector in hits(message if detector == "claim" else f"Fixed.\n\n{message}")


@pytest.mark.parametrize("detector", MESSAGES)
def test_a_detector_fires_on_the_ways_people_say_it(detector):
    assert [text for text in MESSAGES[detector]["fires"] if not fires(detector, text)] == []


@pytest.mark.parametrize("detector", MESSAGES)
def test_a_detector_is_silent_on_look_alikes(detector):
    assert [text for text in MESSAGES[detector]["silent"] if fires(detector, text)] == []


def test_a_complaint_refutes_nothing_when_nothing_was_claimed():
    assert hits("Which browser do you use?", "still broken") == {}


def test_a_hit_marks_its_words_in_the_text_as_given():
    prose = "İ 🎉 Résumé:\r\n```\ncode\n```\r\n1. **All 12 tests** pass."
    hit = hits(prose)["claim"]
    assert (prose[hit.start : hit.end], hit.reason) == ("tests** pass", "says the tests pass")


def test_more_signals_make_a_stronger_hit():
    faint = hits("Fixed.", "nope")["refuted"]
    plain = hits("Fixed.", "still broken, same error:\nKeyError: 'id'")["refuted"]
    assert 0.5 <= faint.strength < plain.strength < 1


def test_a_faint_complaint_counts_when_the_person_was_asked_to_look():
    reply = "when I scroll, the bar jumps"
    assert "refuted" not in hits("Fixed.", reply)
    assert "refuted" in hits("Fixed. Try it now.", reply)


def test_a_step_to_take_is_a_check_only_after_a_claim():
    step = "Restart the worker. The queue should drain."
    assert "offload" not in hits(step)
    assert "offload" in hits(f"Fixed. {step}")


def test_no_is_an_answer_after_a_question_and_a_correction_after_a_statement():
    reply = "no, the settings belong in the repo root"
    assert "correction" not in hits("Shall I move the settings?", reply)
    assert "correction" in hits("I moved the settings.", reply)


def test_a_faint_objection_counts_when_it_breaks_in_on_an_action():
    reply = "hold on a second"
    assert "correction" not in hits("That is the whole schema.", reply)
    assert "correction" in hits("Now I'll drop the old table:", reply)


def test_failure_words_far_down_a_long_reply_do_not_refute():
    brief = "Next, a page of invoices with a table and a chart. " * 30
    assert "refuted" not in hits("Fixed.", brief + "Old invoices are missing a date.")


def test_both_ends_of_a_huge_message_are_read():
    prose = "word " * 1_000_000 + "\nAll tests pass."
    hit = hits(prose)["claim"]
    assert prose[hit.start : hit.end] == "All tests pass"


PIECES = [
    "```",
    "\n",
    "\r\n",
    '"',
    "> ",
    "**",
    "Fixed",
    ". ",
    "still not",
    "\ud800",
    "İ",
    "已修复",
    "é",
]
texts = st.lists(st.sampled_from(PIECES) | st.text(max_size=4), max_size=20).map("".join)


@given(texts, texts)
def test_any_text_gives_spans_inside_it(prose, reply):
    for hit in DETECTORS.run(prose, reply):
        assert 0 <= hit.start < hit.end <= len(prose if hit.side == "prose" else reply)


def test_a_rule_for_later_tasks_is_standing_and_a_steer_for_this_one_is_not():
    assert hits("Done.", "I told you. From now on, rebase before a push.")["correction"].standing
    assert not hits("Done.", "I told you to rename the other column.")["correction"].standing


EXPORT = "Fixed the invoice export: totals, currency symbols and column headers are right."


def test_a_complaint_about_other_work_refutes_nothing():
    assert "refuted" in hits(EXPORT, "the invoice export doesn't show currency symbols")
    assert "refuted" not in hits(
        "I've renamed the invoice columns and reordered the export headers.",
        "the avatar picker doesn't show uploaded portraits",
    )


def test_the_request_tells_what_the_work_was():
    prose = "I've renamed the helper and reordered its three arguments."
    reply = "the avatar picker doesn't show uploaded portraits"
    found = DETECTORS.run(prose, reply, "list uploaded portraits in the avatar picker")
    assert "refuted" in [hit.detector for hit in found]
    assert "refuted" not in hits(prose, reply)


@pytest.mark.parametrize(
    "reply",
    [
        "Medium Severity\nThe invoice export is broken when totals are negative.",
        "unrelated, but the invoice tests are failing",
    ],
)
def test_review_findings_and_a_change_of_subject_refute_nothing(reply):
    assert "refuted" not in hits(EXPORT, reply)


def test_a_denied_fix_is_stronger_than_a_complaint_after_a_small_edit():
    after_fix = hits("Fixed.", "the page is blank")["refuted"]
    after_edit = hits("I've renamed it.", "the page is blank")["refuted"]
    assert after_fix.strength > after_edit.strength + 0.04


def test_a_reports_words_deep_in_a_long_answer_are_no_claim():
    answer = "The queue keeps its jobs in one table, and each worker polls it. " * 20
    assert "claim" not in hits(f"{answer}\nRenamed columns stay readable.")
    assert "claim" in hits(f"Renamed the column.\n{answer}")
    assert "claim" in hits(f"{answer}\nAll tests pass.")
