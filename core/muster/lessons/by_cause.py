"""The model groups mistakes by their cause, and code decides which of its lessons may wait."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from datetime import timedelta
from pathlib import Path

from muster.base import clock
from muster.base.home import Home
from muster.base.ids import text_id
from muster.base.redact import redact
from muster.base.text import count
from muster.decisions.record import Answer, answers, decide, latest
from muster.detect.episodes.episode import Episode
from muster.detect.findings import findings_db
from muster.history.store import recall, remember
from muster.ledger.changing import ClauseProposal, faults, pending, propose
from muster.ledger.cue_match import runs_command, touches_path
from muster.ledger.entry import Cues, Lesson, plain
from muster.ledger.ledger_places import project_ledger
from muster.lessons.cases import Case as Case
from muster.lessons.cases import correction_case, episode_case, numbered
from muster.lessons.drafts import lesson_holders, source_of
from muster.lessons.gates import quotes
from muster.lessons.turn_cues import MOST, project_paths
from muster.model.client import Model

A_WEEK = 3
"""Lessons drafted in seven days, and also the most that wait at once."""
CASES_A_CALL = 40

_PROMPT = Path(__file__).with_name("group-lessons.md")
_KIND = "grouped lesson"
_LONGEST_CAUSE, _LONGEST_CUE, _SOURCES_NAMED = 200, 60, 4


@dataclass(frozen=True, slots=True)
class _Cause:
    cases: list[int]
    cause: str
    when: str
    dont: str
    instead: str
    paths: list[str] = field(default_factory=list)
    commands: list[str] = field(default_factory=list)


@dataclass(frozen=True, slots=True)
class _Causes:
    groups: list[_Cause]


@dataclass(frozen=True, slots=True)
class GroupedLesson:
    proposal: ClauseProposal
    story: str
    """The model's cause, after how often and how long, which code counts."""


def stories(home: Home) -> dict[str, str]:
    """By proposal id, for those that came of a group."""
    return {key: answer.answer for key, answer in latest(home, _KIND).items()}


def room_this_week(home: Home) -> int:
    drafted, since = answers(home, _KIND), clock.now() - timedelta(days=7)
    waiting = {proposal.id for proposal in pending(home)}
    return max(A_WEEK - sum(one.at > since or one.item in waiting for one in drafted), 0)


def open_cases(
    home: Home,
    episodes: Sequence[Episode],
    corrected: Iterable[str],
    may_send: Callable[[str, str], bool],
) -> list[list[Case]]:
    """For each project with something new to compare, its latest cases that led to no lesson.

    `may_send` is asked of a project and an agent. The most recently active project comes first.
    """
    used = {one.turn for one in lesson_holders(home)}
    # Also those of a rejected lesson, or it would come back every week.
    used.update(turn for one in answers(home, _KIND) for turn in one.detail["turns"])
    in_episodes = {turn for episode in episodes for turn in episode.turns}
    projects: dict[str, list[Case]] = {}
    with findings_db(home) as db:
        found = [episode_case(db, one) for one in episodes if used.isdisjoint(one.turns)]
        found += [correction_case(db, turn) for turn in set(corrected) - used - in_episodes]
        for case in sorted(filter(None, found), key=lambda x: (x.turn.at, x.turn.id), reverse=True):
            if may_send(case.turn.project, case.turn.agent):
                projects.setdefault(case.turn.project, []).append(case)
        return [
            cases
            for cases in (cases[:CASES_A_CALL][::-1] for cases in projects.values())
            if len({case.turn.session for case in cases}) > 1
            and not set(_ids(cases)) <= set((recall(db, _asked(cases)) or "").split())
        ]


def draft_lessons(home: Home, model: Model, cases: Sequence[Case]) -> tuple[list[str], list[str]]:
    """One call. Gives the ids of the proposals made, and why any group was turned away."""
    room = room_this_week(home)
    lessons, refused = lessons_from(home, model, cases)
    made = []
    for lesson in lessons[:room]:
        proposal = propose(home, lesson.proposal)
        turns = [one.turn for one in proposal.sightings]
        answer = Answer(_KIND, proposal.id, lesson.story, {"turns": turns, "model": model.name})
        decide(home, f"Grouped {count(len(turns), 'mistake')}", answer, by_person=False)
        made.append(proposal.id)
    if len(lessons) <= room:  # or the rest is asked for again when there is room
        with findings_db(home) as db, db:
            remember(db, _asked(cases), " ".join(_ids(cases)))
    return made, refused


def lessons_from(
    home: Home, model: Model, cases: Sequence[Case]
) -> tuple[list[GroupedLesson], list[str]]:
    reply = model.ask(_PROMPT, _Causes, cases=numbered(cases), most=str(A_WEEK))
    free = dict(enumerate(cases, 1))
    lessons, refused = [], []
    for group in reply.groups[:A_WEEK]:
        numbers = sorted(free.keys() & set(group.cases))
        members = [free[number] for number in numbers]
        lesson = Lesson.typed(group.when, group.dont, group.instead)
        cause = plain(group.cause).rstrip(".")
        if why := _refusal(lesson, cause, members, cases):
            refused.append(why)
            continue
        free = {number: case for number, case in free.items() if number not in numbers}
        last = members[-1].turn
        named = [source_of(case.turn) for case in members[-_SOURCES_NAMED:]]
        proposal = ClauseProposal(
            project_ledger(home, last.project, last.folder),
            lesson,
            "; ".join([*named, "worded by a model"]),
            tuple(case.sighting for case in members),
            _cues(group, members),
        )
        lessons.append(GroupedLesson(proposal, f"{_how_often(members)} {cause}"))
    return lessons, refused


def _refusal(lesson: Lesson, cause: str, members: Sequence[Case], cases: Sequence[Case]) -> str:
    """Never in the model's words: this goes into the night's report."""
    if len({case.turn.session for case in members}) < 2:
        return "its cases are not from two sessions"
    if found := faults(lesson):
        return f"it failed the {found[0].gate.lower()} gate"
    if not 0 < len(cause) <= _LONGEST_CAUSE or redact(cause) != cause:
        return "its cause is empty or too long, or holds what looks like a secret"
    said = [text for case in cases for _, text in case.words]
    if any(quotes(text, said) for text in (cause, *lesson.fields.values())):
        return "it quotes the conversation"
    told = "\n".join(case.told for case in cases)
    names = re.findall(r"`([^`]+)`|(\w+://[^\s`]+)", f"{lesson.text} {cause}")
    if any(address or not _is_shown(name, told) for name, address in names):
        return "it names an address, or a command or path that no case shows"
    return ""


def _is_shown(name: str, told: str) -> bool:
    """A pattern or a placeholder stands for anything, and a chain is judged by its links."""
    return all(piece.strip(" /") in told for piece in re.split(r"\*+|<[^>]*>|&&|…", name))


def _cues(group: _Cause, members: Sequence[Case]) -> Cues:
    """Only those that would have brought the lesson up in one of its own turns."""
    turns = [case.turn for case in members]
    paths = [str(path) for turn in turns for path in project_paths(turn, turn.calls)]
    lines = [call.command for turn in turns for call in turn.calls if call.command]

    def fitting(
        cues: list[str], fits: Callable[[str, str], bool], seen: list[str]
    ) -> tuple[str, ...]:
        short = (cue for cue in (plain(x).strip("`") for x in cues) if len(cue) <= _LONGEST_CUE)
        return tuple(cue for cue in short if any(fits(cue, one) for one in seen))[:MOST]

    return Cues(
        paths=fitting(group.paths, touches_path, paths),
        commands=fitting(group.commands, runs_command, lines),
    )


def _how_often(members: Sequence[Case]) -> str:
    days = (members[-1].turn.at.date() - members[0].turn.at.date()).days + 1
    span = count(days, "day") if days < 14 else count(-(-days // 7), "week")
    return f"{'Twice' if len(members) == 2 else f'{len(members)} times'} in {span}"


def _ids(cases: Sequence[Case]) -> list[str]:
    return [case.turn.id for case in cases]


def _asked(cases: Sequence[Case]) -> str:
    return f"grouped {text_id(cases[0].turn.project)}"
