"""What the person had Muster forget.

It is kept with their decisions, so that a backup has it, and again in a file of its own, so that
it outlasts the loss of decisions.db and the restoring of an older one.
"""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from muster.base.change import write_atomically
from muster.base.home import Home
from muster.base.text import count
from muster.decisions.record import STANDS, Answer, decide, decisions_db

_SESSION, _PROJECT = "forgotten", "forgotten project"


class _Said(NamedTuple):
    decision: int
    at: str
    kind: str
    item: str
    answer: str
    detail: str


@dataclass(slots=True)
class _Forgetting:
    turns: dict[str, list[str]]
    """By session."""
    projects: dict[str, str]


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
    decide(home, f"Forgot {count(len(turns), 'session')}", *said, by_person=False, watched=True)
    note_unfinished(home, unfinished(home))


def record_found(home: Home, turns: Mapping[str, Sequence[str]]) -> None:
    """More of what was forgotten earlier, which nobody has just asked for."""
    _record_more(home, turns, {})


def record_unblocked(home: Home, project: str) -> None:
    said = Answer(_PROJECT, project, "no")
    decide(home, "Unblocked a project", said, by_person=False, watched=True)
    note_unfinished(home, unfinished(home))


def record_again(home: Home) -> None:
    """Give a restored or fresh decisions.db what only the file knows."""
    both = _both(home)
    decided = _summed([said for said, stands in _decided(home).items() if stands])
    turns = {s: ids for s, ids in both.turns.items() if decided.turns.get(s) != ids}
    _record_more(home, turns, dict(both.projects.items() - decided.projects.items()))


def unfinished(home: Home) -> dict[str, str]:
    """The copies and folders that may still hold something forgotten, each with the reason."""
    return _in_file(home)[1]


def note_unfinished(home: Home, places: Mapping[str, str]) -> None:
    """It also brings the file up to date with decisions.db."""
    if (standing := _standing(home), places) != _in_file(home):
        text = json.dumps({"said": standing, "unfinished": places})
        write_atomically(_file(home), text.encode(), private=True)


def _record_more(
    home: Home, turns: Mapping[str, Sequence[str]], projects: Mapping[str, str]
) -> None:
    said = [Answer(_SESSION, session, "yes", {"turns": ids}) for session, ids in turns.items()]
    said += [Answer(_PROJECT, key, answer) for key, answer in projects.items()]
    if said:
        decide(home, "Kept what was forgotten", *said, by_person=False)
        note_unfinished(home, unfinished(home))


def _both(home: Home) -> _Forgetting:
    return _summed(_standing(home))


def _standing(home: Home) -> list[_Said]:
    """Oldest first. The person can take back an agent's forgetting, and then the file yields."""
    decided = _decided(home)
    return [s for s in dict.fromkeys([*_in_file(home)[0], *decided]) if decided.get(s, True)]


def _summed(standing: Sequence[_Said]) -> _Forgetting:
    summed = _Forgetting({}, {})
    for said in standing:
        if said.kind == _PROJECT:
            summed.projects[said.item] = said.answer
        else:
            ids = {*summed.turns.get(said.item, ()), *json.loads(said.detail)["turns"]}
            summed.turns[said.item] = sorted(ids)
    return summed


def _decided(home: Home) -> dict[_Said, bool]:
    """Each with whether it stands."""
    if not home.decisions_db.exists():
        return {}
    with decisions_db(home) as db:
        rows = db.execute(
            f"SELECT d.id, d.at, kind, item, answer, detail, {STANDS} FROM answers a"
            " JOIN decisions d ON d.id = a.decision WHERE kind IN (?, ?) ORDER BY a.id",
            (_SESSION, _PROJECT),
        )
        return {_Said(*said): bool(stands) for *said, stands in rows}


def _in_file(home: Home) -> tuple[list[_Said], dict[str, str]]:
    try:
        stored = json.loads(_file(home).read_bytes())
        return [_Said(*said) for said in stored["said"]], dict(stored["unfinished"])
    except (OSError, ValueError, TypeError, KeyError):
        return [], {}  # decisions.db has it too


def _file(home: Home) -> Path:
    return home.data / "forgotten.json"
