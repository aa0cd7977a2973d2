"""Episodes in which the agent said "done" and the reply, or its own tool calls, said otherwise."""

from collections.abc import Sequence
from functools import partial
from itertools import islice, takewhile
from typing import NamedTuple

from muster.base import clock
from muster.base.home import Home
from muster.base.project import project_name
from muster.base.text import count, one_line
from muster.decisions.record import Answer, latest
from muster.detect import rates
from muster.detect.episodes.episode import (
    Episode,
    Filter,
    count_episodes,
    episodes_of,
    newest_first,
)
from muster.detect.findings import CONTRADICTED, findings_db
from muster.detect.sample import Sample
from muster.logs.turn import Action
from muster.review.card import episode_card
from muster.review.claims import silences
from muster.review.claims.why_listed import trust, why
from muster.review.conversation import conversation_page, stored_turn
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
from muster.review.marks import Mark
from muster.triage.causes import joined
from muster.triage.ranking import RankedEpisode, rank
from muster.triage.verdicts import FLAGS, judge, verdicts

A_DAY = 10
LISTED = 100
RANKED = 1000
"""Only the newest are put in order, so that a key costs the same in any history."""

_MARKS = {"false": Mark.BAD, "fine": Mark.GOOD, "unsure": Mark.UNSURE}


class _Queue(NamedTuple):
    today: list[RankedEpisode]
    waiting: list[RankedEpisode]
    """All that are open, today's included."""
    settled: list[RankedEpisode]
    marks: dict[str, Mark]
    looked_at: int


def turns_on_today(home: Home) -> set[str]:
    return {turn for ranked in _queue(home, None).today for turn in ranked.episode.turns}


def items(home: Home) -> list[Item]:
    return _listed(home, None)[0]


def find(home: Home, text: str) -> tuple[list[Item], str]:
    found, fitting = _listed(home, Filter(text))
    with findings_db(home) as db:
        return found, f"{fitting:,}{'+' if fitting == RANKED else ''} of {count_episodes(db):,}"


def _queue(home: Home, wanted: Filter | None) -> _Queue:
    """Only a filter finds the silenced."""
    given = latest(home, "claim")
    with findings_db(home) as db:
        sample, silenced = Sample(home, db), silences.silences(home)
        noisy = {name for name in FLAGS if sample.precision(name).too_noisy}
        judged = episodes_of(db, {*given, *(label.turn for label in sample.labels)})
        said = verdicts(judged, given, sample.labels)
        marks = {key: _MARKS[answer] for key, answer in said.answers.items()}
        hidden = partial(silences.is_silenced, keys=silenced)
        shown = (x for x in newest_first(db, wanted) if wanted or x.id in marks or not hidden(x))
        newest = list(islice(shown, RANKED))
    midnight = clock.midnight()
    room = A_DAY - sum(answer.at >= midnight for answer in given.values())
    order = rank(
        joined(newest), [(x.ground, said.right[x.id]) for x in judged if x.id in said.right]
    )
    waiting = [x for x in order if x.episode.id not in marks and not hidden(x.episode)]
    settled = [x for x in order if x.episode.id in marks or hidden(x.episode)]
    settled.sort(key=lambda ranked: _answered_at(ranked.episode, given), reverse=True)
    today = [x for x in waiting if x.sure and x.fresh and _flags(x.episode) - noisy][: max(room, 0)]
    return _Queue(today, waiting, settled, marks, len(newest))


def _listed(home: Home, wanted: Filter | None) -> tuple[list[Item], int]:
    """The open episodes in their order, then the settled; and how many were looked at."""
    today, waiting, settled, marks, looked_at = _queue(home, wanted)
    # Today sorts by urgency, so only the contradictions that lead the ranking may be high.
    high = list(takewhile(lambda ranked: ranked.episode.contradicted, today))
    listed = [_item(home, x, Urgency.HIGH if x in high else Urgency.NORMAL, "") for x in today]
    listed += [_item(home, x, Urgency.NONE, "") for x in waiting[:LISTED] if x not in today]
    for ranked in settled[:LISTED]:
        listed.append(_item(home, ranked, Urgency.NONE, marks.get(ranked.episode.id, Mark.DROPPED)))
    return listed, looked_at


def _flags(episode: Episode) -> set[str]:
    flags = {"refuted": episode.refuted, CONTRADICTED: episode.contradicted}
    return {name for name, on in flags.items() if on}


def _answered_at(episode: Episode, given: dict[str, Answer]) -> float:
    return max((given[turn].at.timestamp() for turn in episode.turns if turn in given), default=0)


def _item(home: Home, ranked: RankedEpisode, urgency: Urgency, mark: str) -> Item:
    episode = ranked.episode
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
    several = f"Were these {episode.times} claims false?"
    return Item(
        episode.id,
        episode.title if ranked.sure or mark else f"{Mark.UNKNOWN} {episode.title}",
        "Was this claim false?" if episode.times == 1 else several,
        partial(_detail, home, ranked),
        choices,
        urgency,
        mark,
        project_name(episode.project),
    )


def _judged(home: Home, episode: Episode, answer: str) -> Done:
    counts = judge(home, episode, answer)
    message = f"Saved as {answer}{'; counts towards precision' if counts else ''}."
    if answer != "fine":
        return Done(message, _MARKS[answer])
    meaning = "Never again show the kind, command or project of the claim that was fine."
    never = Choice("x", "Never", partial(silences.offer, home, episode), meaning)
    return Done(f"{message} x: never again.", _MARKS[answer], never)


def _draft_clause(home: Home, episode: Episode) -> Step:
    from muster.review.clauses.entries_items import draft_from_claim

    step = draft_from_claim(home, episode.id)
    if verdicts([episode], latest(home, "claim"), ()).answers.get(episode.id) != "false":
        judge(home, episode, "false")
    return step


def _draft_rule(home: Home, episode: Episode) -> Step:
    from muster.review.guard.rule_dialogs import draft_rule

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


def _detail(home: Home, ranked: RankedEpisode) -> list[Section]:
    episode = ranked.episode
    with findings_db(home) as db:
        card = episode_card(db, episode.turns, episode.ended_by)
        fixed_in = stored_turn(db, episode.fixed_by).position if episode.fixed_by else None
        flag = CONTRADICTED if episode.contradicted else "refuted"
        standing = f"{flag}: {Sample(home, db).precision(flag).brief}"
    return [section("", why(ranked, fixed_in)), *card, section("", trust(ranked, standing))]


def overview(home: Home) -> Sequence[Line]:
    with findings_db(home) as db:
        total, refuted = count_episodes(db), rates.overall(db).refuted
        standing = Sample(home, db).precision("refuted").brief
    if not refuted.of and not total:
        return []
    parts = [count(total, "episode")]
    if silenced := silences.silences(home):
        parts.append(f"{count(len(silenced), 'silence')} (l lifts)")
    parts += [f"you refuted {refuted.count:,} of {count(refuted.of, 'claim')}", standing]
    parts += ["/ finds more"] if total > LISTED else []
    return [Line(" · ".join(parts), Tone.QUIET, clip=True)]


def actions(home: Home) -> Sequence[Choice]:
    lift = partial(silences.offer_to_lift, home)
    meaning = "See what you silenced, and show it again."
    return [Choice("l", "Lift", lift, meaning)] if silences.silences(home) else []


def empty(home: Home) -> str:
    with findings_db(home) as db:
        claimed = rates.overall(db).claimed
    if silences.silences(home):
        return "Nothing to show beside what you silenced. Press l to see that, or to lift it."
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
    actions=actions,
    empty=empty,
    find=find,
)
