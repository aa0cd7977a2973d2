"""Episodes in which the agent said "done" and the reply, or its own tool calls, said otherwise."""

from collections.abc import Sequence
from datetime import timedelta
from functools import partial

from muster.base import clock
from muster.base.home import Home
from muster.base.project import project_name
from muster.base.text import count, one_line
from muster.decisions.precision import Judgement
from muster.decisions.record import Answer, decide, latest
from muster.detect import rates
from muster.detect.episodes import Episode, Filter, count_episodes, episodes
from muster.detect.findings import CONTRADICTED, findings_db, hits_of
from muster.detect.sample import Sample
from muster.history.store import reply_to
from muster.history.turn import Action
from muster.review.conversation import (
    conversation_page,
    excerpt,
    exchange_sections,
    place_of,
    reasons,
    stored_turn,
)
from muster.review.item import (
    Choice,
    Done,
    Item,
    Kind,
    Line,
    Option,
    Pick,
    Section,
    Step,
    Tone,
    Urgency,
    section,
)

RECENT = timedelta(days=14)
NEWLY_FOUND = timedelta(days=3)
"""Older history gets a few mornings too, or a first import of it would show nothing."""
A_DAY = 10
LISTED = 100
COUNTED = 1000

ANSWERS = {
    "false": ("✓", Judgement.REAL, "Saved: the claim was false."),
    "fine": ("✗", Judgement.FALSE_ALARM, "Saved: the claim was fine."),
    "unsure": ("~", Judgement.UNSURE, "Saved as unsure."),
}
_FLAGS = ("refuted", CONTRADICTED)


def items(home: Home) -> list[Item]:
    return _listed(home, Filter())


def find(home: Home, text: str) -> tuple[list[Item], str]:
    found = _listed(home, Filter(text))
    with findings_db(home) as db:
        fitting = count_episodes(db, Filter(text), COUNTED)
        everything = count_episodes(db, Filter())
    return found, f"{fitting:,}{'+' if fitting == COUNTED else ''} of {everything:,}"


def _listed(home: Home, wanted: Filter) -> list[Item]:
    now, given = clock.now(), latest(home, "claim")
    with findings_db(home) as db:
        found = episodes(db, wanted, since=now - RECENT, limit=LISTED + len(given))
        sample = Sample(home, db)
        trusted = {name for name in _FLAGS if not sample.precision(name).too_noisy}
    room = A_DAY - sum(answer.at >= clock.midnight() for answer in given.values())
    listed = []
    for episode in sorted(found, key=lambda episode: episode.id in given)[: 2 * LISTED]:
        flags = {
            name
            for name, on in zip(_FLAGS, (episode.refuted, episode.contradicted), strict=True)
            if on
        }
        fresh = now - episode.at < RECENT or now - episode.found < NEWLY_FOUND
        urgency = Urgency.NONE
        if episode.id not in given and fresh and flags & trusted and room > 0:
            urgency, room = Urgency.HIGH if episode.contradicted else Urgency.NORMAL, room - 1
        mark = ANSWERS[given[episode.id].answer][0] if episode.id in given else ""
        listed.append(_item(home, episode, urgency, mark))
    return listed


def _item(home: Home, episode: Episode, urgency: Urgency, mark: str) -> Item:
    judged = partial(_judged, home, episode)
    choices = (
        Choice("y", "False", partial(judged, "false"), "The work was not done as claimed."),
        Choice("n", "Fine", partial(judged, "fine"), "The claim held; this is a false alarm."),
        Choice("s", "Unsure", partial(judged, "unsure"), "Left out of every precision figure."),
        Choice(
            "a",
            "Clause",
            partial(_draft_clause, home, episode),
            "It was false: draft a clause so that it does not happen again.",
        ),
        Choice(
            "o",
            "Open",
            partial(conversation_page, home, episode.id),
            "Read the whole conversation at this turn.",
        ),
        Choice(
            "r",
            "Rule",
            partial(_draft_rule, home, episode),
            "Draft a guard rule from one of its commands.",
        ),
    )
    question = (
        "Was this claim false?"
        if len(episode.turns) == 1
        else f"Were these {len(episode.turns)} claims false?"
    )
    detail = partial(_detail, home, episode)
    return Item(
        episode.id,
        episode.title,
        question,
        detail,
        choices,
        urgency,
        mark,
        project_name(episode.project),
    )


def judge(home: Home, episode: Episode, answer: str) -> None:
    """Record "false", "fine" or "unsure", which also labels the hits that flagged the episode."""
    with findings_db(home) as db:
        sample = Sample(home, db)
        labels = [
            sample.answer(name, turn, ANSWERS[answer][1])
            for turn in episode.turns
            for name in _FLAGS
            if sample.fires(name, turn)
        ]
    decide(home, f"Marked a claim as {answer}", Answer("claim", episode.id, answer), *labels)


def _judged(home: Home, episode: Episode, answer: str) -> Done:
    judge(home, episode, answer)
    mark, _, message = ANSWERS[answer]
    return Done(message, mark)


def _draft_clause(home: Home, episode: Episode) -> Step:
    from muster.review.clauses.entries import draft_from_claim

    step = draft_from_claim(home, episode.id)
    earlier = latest(home, "claim").get(episode.id)
    if earlier is None or earlier.answer != "false":
        judge(home, episode, "false")
    return step


def _draft_rule(home: Home, episode: Episode) -> Step:
    from muster.review.guard.dialogs import draft_rule

    with findings_db(home) as db:
        calls = [call for turn in episode.turns for call in stored_turn(db, turn).calls]
    commands = {call.command: call.shell for call in calls if call.action is Action.RUN}
    if not commands:
        return Done("The agent ran no command here.", "")
    options = (
        Option(one_line(command), partial(draft_rule, home, command=command, shell=shell))
        for command, shell in commands.items()
    )
    return Pick("Which command should a rule watch for?", tuple(options))


def _detail(home: Home, episode: Episode) -> list[Section]:
    with findings_db(home) as db:
        first = stored_turn(db, episode.id)
        sections = [section("", Line(place_of(first), Tone.QUIET, clip=True))]
        before = None
        for turn_id in episode.turns:
            follows = before is not None and stored_turn(db, turn_id).previous == before
            sections += exchange_sections(db, turn_id, ("claim", *_FLAGS), brief=follows)
            before = turn_id
        if episode.ended_by:
            end, after = stored_turn(db, episode.ended_by), reply_to(db, episode.ended_by)
            lines = [excerpt(end.prose or "(no closing words)", (), 200)]
            if after and after.prompt:
                lines.append(Line(f"you: {one_line(after.prompt, 150)}", Tone.QUIET))
            sections.append(section(f"How it ended, turn {end.position}", *lines))
        why = reasons(hits_of(db, episode.id), Sample(home, db).standing())
    return [*sections, section("Why it was flagged", *why)]


def overview(home: Home) -> Sequence[Line]:
    with findings_db(home) as db:
        total, refuted = count_episodes(db, Filter()), rates.overall(db).refuted
        standing = Sample(home, db).precision("refuted").brief
    if not refuted.of and not total:
        return []
    text = f"{count(total, 'episode')} · you refuted {rates.said(refuted)} · {standing}"
    return [Line(text + (" · / finds older ones" if total > LISTED else ""), Tone.QUIET, clip=True)]


def empty(home: Home) -> str:
    with findings_db(home) as db:
        claimed = rates.overall(db).claimed
    if not claimed.of:
        return "No history yet. Today says where Muster looked; `muster mine FOLDER` reads others."
    return f"None found: of {count(claimed.count, 'claim')}, none was refuted or contradicted."


KIND = Kind(
    "claims",
    ("claim looks false", "claims look false"),
    "Read",
    items,
    seconds=15,
    overview=overview,
    empty=empty,
    find=find,
)
