""" "Never again": the kinds of finding, commands and projects that the person has silenced."""

from collections.abc import Collection
from functools import lru_cache

from muster.base.home import Home
from muster.base.ids import text_id
from muster.decisions.record import Answer, decide, latest
from muster.detect.episodes.episode import Episode
from muster.detect.findings import findings_db
from muster.history.lookups import present_project

_ANSWER = "silence"


# A command is log text, which the record of decisions never holds.
_command_id = lru_cache(maxsize=4096)(text_id)


def silences(home: Home) -> set[str]:
    return set(_standing(home).values())


def _standing(home: Home) -> dict[str, str]:
    """Each silence's key as it was saved, and as it reads since projects were regrouped."""
    keys = {key: key for key, answer in latest(home, _ANSWER).items() if answer.answer == "on"}
    if projects := [key for key in keys if key.startswith("project:")]:
        with findings_db(home) as db:
            for key in projects:
                keys[key] = f"project:{present_project(db, key.removeprefix('project:'))}"
    return keys


def is_silenced(episode: Episode, keys: Collection[str]) -> bool:
    return bool(keys) and any(key in keys for key in keys_of(episode))


def keys_of(episode: Episode) -> tuple[str, str, str]:
    """Empty where the episode has no such thing."""
    return (
        episode.ground and f"kind:{episode.ground}",
        episode.command and f"command:{_command_id(episode.command)}",
        episode.project and f"project:{episode.project}",
    )


def silence(home: Home, key: str) -> None:
    what = key.partition(":")[0]
    decide(home, f"Silenced the claims of one {what}", Answer(_ANSWER, key, "on"))


def lift(home: Home, key: str) -> None:
    lifted = [Answer(_ANSWER, saved, "off") for saved, now in _standing(home).items() if now == key]
    decide(home, "Lifted a silence on claims", *lifted)
