"""Cues from a turn. They are stored with the decisions, so each is cut down to a bare name."""

import re
import sqlite3
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import PurePosixPath
from posixpath import commonpath

from muster.base.project import is_within, plain_path
from muster.base.words import stem, terms
from muster.ledger.carrying import possible_word_cues
from muster.lessons.past_tasks import clean_prompts
from muster.logs.turn import Action, Call, Turn

MOST = 3
USUAL = 0.05


def word_cues(db: sqlite3.Connection, turn: Turn) -> tuple[str, ...]:
    """The request's terms of the trade, without those that turn up in ordinary tasks too."""
    if not (found := possible_word_cues(turn.prompt[:2_000])):
        return ()
    others = [terms(prompt) for prompt in clean_prompts(db, turn.project)]
    uses = {word: sum(stem(word) in other for other in others) for word in found}
    rare = [word for word in uses if uses[word] <= max(USUAL * len(others), 1)]
    return tuple(sorted(rare, key=lambda word: uses[word])[:MOST])


def project_paths(turn: Turn, calls: Iterable[Call]) -> list[PurePosixPath]:
    """The files that these calls edited, from the turn's folder. Those outside it are left out."""
    folder = plain_path(turn.folder)
    edited = (plain_path(x) for call in calls if call.action is Action.EDIT for x in call.paths)
    paths = (PurePosixPath(x[len(folder) + 1 :] if is_within(x, folder) else x) for x in edited)
    return [x for x in paths if not (x.is_absolute() or ".." in x.parts or ":" in str(x))]


def code_paths(turn: Turn, calls: Iterable[Call]) -> list[PurePosixPath]:
    return [path for path in project_paths(turn, calls) if path.suffix not in (".md", ".txt")]


def path_cues(turn: Turn) -> tuple[str, ...]:
    """Where the turn's edits were, as patterns such as `src/billing/*.py`."""
    patterns = Counter(
        f"{path.parent}/*{path.suffix}" if path.suffix and len(path.parts) > 1 else str(path)
        for path in code_paths(turn, turn.calls)
    )
    return tuple(pattern for pattern, _ in patterns.most_common(MOST))


def last_to_edit(turns: Sequence[Turn]) -> Turn:
    """The latest turn that edited code, or else the latest."""
    return next((turn for turn in reversed(turns) if code_paths(turn, turn.calls)), turns[-1])


def edited_folder(turn: Turn) -> str:
    """The folder, two deep at most, that holds all the code that the turn edited."""
    folders = ["/".join(path.parts[:-1][:2]) for path in code_paths(turn, turn.calls)]
    shared = commonpath(folders) if folders else ""
    return shared if re.fullmatch(r"[\w@/-]{1,60}", shared) else ""
