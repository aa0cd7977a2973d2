"""Having the model read new exchanges, for the night and for the key in the app."""

from muster.base.errors import MusterError
from muster.base.home import Home
from muster.detect.findings import findings_db
from muster.detect.opinion.new_exchanges import Consulted, read_new, waiting
from muster.detect.scan import scan
from muster.model.client import Model
from muster.model.settings import model_settings


def consult(home: Home, model: Model | None, calls: int, seconds: float) -> Consulted:
    if model is None:
        with findings_db(home) as db:
            if not waiting(home, db, model_settings(home)):
                return Consulted()
        raise MusterError(
            "second_opinion is on, but no model is set",
            hint=f"Add a preset or a command under [model] in {home.short(home.settings_file)}.",
        )
    scan(home)  # which claims a call contradicts is part of the question
    done = read_new(home, model, calls, seconds)
    scan(home)
    return done
