"""The second opinion in the demo. No model is set there, so nothing else can call one."""

import sys
from pathlib import Path

from muster.base.home import Home
from muster.base.settings import change_settings
from muster.demo import recorded_model
from muster.detect.opinion.qualifying import TEST
from muster.model.client import Model
from muster.model.settings import model_settings
from muster.triage.opinion_reading import consult

_RECORDING = Path(__file__).with_name("recorded-opinions.jsonl")


def turn_on(home: Home) -> None:
    change_settings(home, "model", second_opinion=True).apply()


def read_exchanges(home: Home) -> None:
    command = [sys.executable, "-I", "-S", recorded_model.__file__, str(_RECORDING), str(TEST)]
    settings = model_settings(home)
    consult(home, Model(home, "a recorded model", command, settings), settings.max_calls, 60)
