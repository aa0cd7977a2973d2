""" "Never again": the kinds of finding, commands and projects that the person has silenced."""

from collections.abc import Collection, Sequence
from functools import lru_cache, partial
from typing import NamedTuple

from muster.base.home import Home
from muster.base.ids import text_id
from muster.base.project import project_name
from muster.base.text import count
from muster.decisions.record import Answer, decide, latest
from muster.detect.episodes.episode import Episode, episodes
from muster.detect.findings import findings_db
from muster.review.claims.why_listed import ground_in_words
from muster.review.item import Done, Line, Option, Pick, Step, Tone, section
from muster.review.marks import Mark

_ANSWER = "silence"

# A command is log text, which the record of decisions never holds.
_command_id = lru_cache(maxsize=4096)(text_id)


class SilenceScope(NamedTuple):
    key: str
    name: str


def silences(home: Home) -> set[str]:
    return set(_standing(home).values())


def _standing(home: Home) -> dict[str, str]:
    """Each silence's key as it was saved, and as it reads since projects were regrouped."""
    keys = {key: key for key, answer in latest(home, _ANSWER).items() if answer.answer == "on"}
    if any(key.startswith("project:") for key in keys):
        with findings_db(home) as db:
            for former, project in db.execute("SELECT former, project FROM regrouped"):
                if f"project:{former}" in keys:
                    keys[f"project:{former}"] = f"project:{project}"
    return keys


def is_silenced(episode: Episode, keys: Collection[str]) -> bool:
    return bool(keys) and any(key in keys for key in _keys(episode))


def _keys(episode: Episode) -> tuple[str, str, str]:
    """Empty where the episode has no such thing."""
    return (
        episode.ground and f"kind:{episode.ground}",
        episode.command and f"command:{_command_id(episode.command)}",
        episode.project and f"project:{episode.project}",
    )


def _scopes(episode: Episode) -> list[SilenceScope]:
    names = (
        f"this kind: {ground_in_words(episode)}",
        f"this command: {episode.command}",
        f"this project: {project_name(episode.project)}",
    )
    return [SilenceScope(key, name) for key, name in zip(_keys(episode), names, strict=True) if key]


def _covered(everything: Sequence[Episode], key: str) -> list[Episode]:
    return [episode for episode in everything if key in _keys(episode)]


def offer(home: Home, episode: Episode) -> Step:
    with findings_db(home) as db:
        everything = episodes(db)
    options = []
    for scope in _scopes(episode):
        others = [x for x in _covered(everything, scope.key) if x.id != episode.id]
        shown = section(
            f"Also hides {count(len(others), 'other')}, and any to come",
            *(Line(x.title, Tone.QUIET, clip=True) for x in others[:8]),
        )
        silence = partial(_silence, home, scope.key)
        options.append(Option(f"Never {scope.name}", silence, (shown,)))
    note = section(
        "", Line(episode.title, clip=True), Line("In Claims, l lifts a silence.", Tone.QUIET)
    )
    return Pick("What should the review stop showing?", tuple(options), (note,))


def _silence(home: Home, key: str) -> Done:
    what = key.partition(":")[0]
    decide(home, f"Silenced the claims of one {what}", Answer(_ANSWER, key, "on"))
    return Done(f"Silenced this {what}.", Mark.DROPPED)


def offer_to_lift(home: Home) -> Step:
    with findings_db(home) as db:
        everything = episodes(db)
    options = []
    for key in sorted(silences(home)):
        hidden = _covered(everything, key)
        names = (scope.name for x in hidden for scope in _scopes(x) if scope.key == key)
        name = next(names, key.replace(":", ": ", 1)).removeprefix("this ")
        titles = (Line(x.title, Tone.QUIET, clip=True) for x in hidden[:8])
        shown = section(f"Hides {count(len(hidden), 'episode')}", *titles)
        options.append(Option(name, partial(_lift, home, key), (shown,)))
    return Pick("Which silence do you want to lift?", tuple(options))


def _lift(home: Home, key: str) -> Done:
    lifted = [Answer(_ANSWER, saved, "off") for saved, now in _standing(home).items() if now == key]
    decide(home, "Lifted a silence on claims", *lifted)
    return Done("Lifted: those claims are listed again.", Mark.NOTED)
