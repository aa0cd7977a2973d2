"""Which sessions the person had Muster forget. Kept with their decisions, so a backup has it."""

from collections.abc import Mapping, Sequence

from muster.base.home import Home
from muster.base.text import count
from muster.decisions.record import Answer, answers, decide

_KIND = "forgotten"


def forgotten_ids(home: Home) -> set[str]:
    """The ids of those sessions and of their turns."""
    return {id for said in answers(home, _KIND) for id in (said.item, *said.detail["turns"])}


def record_forgotten(home: Home, turns: Mapping[str, Sequence[str]]) -> None:
    """Not `by_person`: the undo key must pass over what it could not bring back."""
    said = [Answer(_KIND, session, "yes", {"turns": ids}) for session, ids in turns.items()]
    decide(home, f"Forgot {count(len(said), 'session')}", *said, by_person=False)
