"""What the person had Muster forget. Kept with their decisions, so that a backup has it."""

from collections.abc import Mapping, Sequence

from muster.base.home import Home
from muster.base.text import count
from muster.decisions.record import Answer, answers, decide, latest

_SESSION, _PROJECT = "forgotten", "forgotten project"


def forgotten_ids(home: Home) -> set[str]:
    """The ids of forgotten sessions and of their turns, and the keys of forgotten projects."""
    ids = {id for said in answers(home, _SESSION) for id in (said.item, *said.detail["turns"])}
    return ids | forgotten_projects(home)


def forgotten_sessions(home: Home) -> set[str]:
    return set(latest(home, _SESSION))


def forgotten_projects(home: Home) -> set[str]:
    return {key for key, said in latest(home, _PROJECT).items() if said.answer == "yes"}


def record_forgotten(home: Home, turns: Mapping[str, Sequence[str]], project: str | None) -> None:
    """Not `by_person`: the undo key must pass over what it could not bring back."""
    said = [Answer(_SESSION, session, "yes", {"turns": ids}) for session, ids in turns.items()]
    if project:
        said.append(Answer(_PROJECT, project, "yes"))
    decide(home, f"Forgot {count(len(turns), 'session')}", *said, by_person=False, watched=True)


def record_unblocked(home: Home, project: str) -> None:
    decide(
        home, "Unblocked a project", Answer(_PROJECT, project, "no"), by_person=False, watched=True
    )
