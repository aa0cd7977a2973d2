"""What the person had Muster forget.

It is kept with their decisions, so that a backup has it, and again in a file of its own, so that
it outlasts the loss of decisions.db and the restoring of an older one.
"""

import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

from muster.base.change import write_atomically
from muster.base.home import Home
from muster.base.text import count
from muster.decisions.record import Answer, answers, decide, latest

_SESSION, _PROJECT = "forgotten", "forgotten project"


@dataclass(slots=True)
class _Forgetting:
    turns: dict[str, list[str]]
    """By session."""
    projects: dict[str, str]
    unfinished: dict[str, str]


def forgotten_ids(home: Home) -> set[str]:
    """The ids of forgotten sessions and of their turns, and the keys of forgotten projects."""
    both = _both(home)
    ids = {id for session, turns in both.turns.items() for id in (session, *turns)}
    return ids | {key for key, answer in both.projects.items() if answer == "yes"}


def forgotten_sessions(home: Home) -> set[str]:
    return set(forgotten_turns(home))


def forgotten_turns(home: Home) -> dict[str, list[str]]:
    return _both(home).turns


def forgotten_projects(home: Home) -> set[str]:
    return {key for key, answer in _both(home).projects.items() if answer == "yes"}


def record_forgotten(home: Home, turns: Mapping[str, Sequence[str]], project: str | None) -> None:
    """Not `by_person`: the undo key must pass over what it could not bring back."""
    said = [Answer(_SESSION, session, "yes", {"turns": ids}) for session, ids in turns.items()]
    if project:
        said.append(Answer(_PROJECT, project, "yes"))
    decide(home, f"Forgot {count(len(turns), 'session')}", *said, by_person=False)
    _keep(home, {project: "yes"} if project else {})


def record_unblocked(home: Home, project: str) -> None:
    decide(home, "Unblocked a project", Answer(_PROJECT, project, "no"), by_person=False)
    _keep(home, {project: "no"})


def record_again(home: Home) -> None:
    """Give a restored or fresh decisions.db what only the file knows."""
    both, decided = _both(home), _decided(home)
    said = [
        Answer(_SESSION, session, "yes", {"turns": ids})
        for session, ids in both.turns.items()
        if decided.turns.get(session) != ids
    ]
    said += [Answer(_PROJECT, *pair) for pair in both.projects.items() - decided.projects.items()]
    if said:
        decide(home, "Kept what was forgotten", *said, by_person=False)


def unfinished(home: Home) -> dict[str, str]:
    """The copies and folders that may still hold something forgotten, each with the reason."""
    return _in_file(home).unfinished


def note_unfinished(home: Home, places: Mapping[str, str]) -> None:
    _keep(home, {}, places)


def _keep(home: Home, projects: Mapping[str, str], places: Mapping[str, str] | None = None) -> None:
    both = _both(home)
    both.projects.update(projects)
    both.unfinished = both.unfinished if places is None else dict(places)
    if both != _in_file(home):
        write_atomically(_file(home), json.dumps(asdict(both)).encode(), private=True)


def _both(home: Home) -> _Forgetting:
    decided, kept = _decided(home), _in_file(home)
    for session, ids in decided.turns.items():
        kept.turns[session] = sorted({*ids, *kept.turns.get(session, ())})
    return _Forgetting(kept.turns, decided.projects | kept.projects, kept.unfinished)


def _decided(home: Home) -> _Forgetting:
    turns: dict[str, list[str]] = {}
    for said in answers(home, _SESSION):
        turns[said.item] = sorted({*turns.get(said.item, ()), *said.detail["turns"]})
    projects = {key: said.answer for key, said in latest(home, _PROJECT).items()}
    return _Forgetting(turns, projects, {})


def _in_file(home: Home) -> _Forgetting:
    try:
        stored = json.loads(_file(home).read_bytes())
        return _Forgetting(**{name: dict(part) for name, part in stored.items()})
    except (OSError, ValueError, TypeError, AttributeError):
        return _Forgetting({}, {}, {})  # decisions.db has it too


def _file(home: Home) -> Path:
    return home.data / "forgotten.json"
