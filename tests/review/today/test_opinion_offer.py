"""The offer of a second opinion on Today."""

import os

from muster.decisions.record import undo
from muster.model.settings import model_settings
from muster.night.nightly import run_night
from muster.review.listing import load
from support.claims import refuted
from support.model import FakeModel
from support.opinion import reads


def offers(home):
    return [entry.item for entry in load(home, "today.opinion_offer").entries]


def press(item, key):
    return next(choice for choice in item.choices if choice.key == key).run()


def test_the_sample_is_what_is_sent_and_nothing_goes_before_consent(home):
    model = FakeModel(home, reads())
    assert offers(home) == []
    refuted(home, 2)
    (offer,) = offers(home)
    sample = offer.detail()[-1].lines[0].text
    press(offer, "y").accept()
    assert (offers(home), model.calls) == ([], [])
    run_night(home, only=["opinion"])
    assert sample in model.prompts[1].split("\n")
    undo(home)
    assert not model_settings(home).second_opinion


def test_it_names_the_agent_found_and_can_leave_work_out(home, tmp_path):
    (program := tmp_path / ("codex.cmd" if os.name == "nt" else "codex")).touch(0o755)
    refuted(home, folder="/work/payroll")
    refuted(home, days_ago=1, name="open")
    assert offers(home._replace(env={**home.env, "PATH": ""})) == []
    (offer,) = offers(home._replace(env={**home.env, "PATH": str(program.parent)}))
    assert "OpenAI" in offer.detail()[1].lines[0].text
    stop = press(offer, "x").submit({"names": "payroll, Gemini"})
    assert "The 1 stored" in stop.sections[3].lines[0].text
    stop.accept()
    now = model_settings(home)
    assert (now.preset, now.second_opinion) == ("codex", True)
    assert (now.exclude_projects, now.excluded_agents) == (("payroll",), {"gemini"})


def test_no_thanks_is_for_good(home):
    FakeModel(home)
    refuted(home)
    press(offers(home)[0], "n")
    assert (offers(home), model_settings(home).second_opinion) == ([], None)
