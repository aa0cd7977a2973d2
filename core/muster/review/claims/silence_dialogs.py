"""The dialogs that silence a kind of finding, a command or a project, and lift a silence."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from muster.base.home import Home
from muster.base.project import project_name
from muster.base.text import count
from muster.detect.episodes.episode import Episode, episodes
from muster.detect.findings import findings_db
from muster.review.claims.why_listed import ground_in_words
from muster.review.item import Done, Line, Option, Pick, Step, Tone, section
from muster.review.marks import Mark
from muster.triage.silences import keys_of, lift, silence, silences


class SilenceScope(NamedTuple):
    key: str
    name: str


def _scopes(episode: Episode) -> list[SilenceScope]:
    names = (
        f"this kind: {ground_in_words(episode)}",
        f"this command: {episode.command}",
        f"this project: {project_name(episode.project)}",
    )
    return [
        SilenceScope(key, name) for key, name in zip(keys_of(episode), names, strict=True) if key
    ]


def _covered(everything: Sequence[Episode], key: str) -> list[Episode]:
    return [episode for episode in everything if key in keys_of(episode)]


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
        chosen = partial(_silence, home, scope.key)
        options.append(Option(f"Never {scope.name}", chosen, (shown,)))
    note = section(
        "", Line(episode.title, clip=True), Line("In Claims, l lifts a silence.", Tone.QUIET)
    )
    return Pick("What should the review stop showing?", tuple(options), (note,))


def _silence(home: Home, key: str) -> Done:
    silence(home, key)
    return Done(f"Silenced this {key.partition(':')[0]}.", Mark.DROPPED)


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
    lift(home, key)
    return Done("Lifted: those claims are listed again.", Mark.NOTED)
