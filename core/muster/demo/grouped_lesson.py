"""A lesson that a model drew from three mistakes. Its reply is replayed, so no model is needed."""

import sys
from pathlib import Path

from muster.base import clock
from muster.base.home import Home
from muster.demo.story_dates import Calendar
from muster.detect.episodes.episode import Filter, episodes
from muster.detect.findings import findings_db
from muster.lessons import by_cause
from muster.model.client import Model
from muster.model.settings import ModelSettings

_REPLY = Path(__file__).with_name("grouped-lesson.json")
_REPLAY = "import sys; sys.stdin.buffer.read(); print(open(sys.argv[1]).read())"


def group_mistakes(home: Home, when: Calendar) -> None:
    command = [sys.executable, "-I", "-S", "-c", _REPLAY, str(_REPLY)]
    model = Model(home, "a recorded model", command, ModelSettings())
    with findings_db(home) as db:
        about_the_api = episodes(db, Filter("project:storefront endpoint"))
    with clock.stopped_at(when.last_night):
        for cases in by_cause.open_cases(home, about_the_api, (), lambda project, agent: True):
            by_cause.draft_lessons(home, model, cases)
