"""Episodes in which the agent said "done" and the reply, or its own tool calls, said otherwise."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from itertools import takewhile

from muster.base.home import Home
from muster.base.project import project_name
from muster.base.text import count, one_line
from muster.decisions.record import latest
from muster.detect import rates
from muster.detect.episodes.episode import (
    Episode,
    Filter,
    count_episodes,
)
from muster.detect.findings import CONTRADICTED, MODEL_REFUTED, findings_db
from muster.detect.opinion.stored import Stance
from muster.detect.sample import Sample
from muster.history.store import stored_turn
from muster.logs.turn import Action
from muster.review.card import episode_card
from muster.review.claims import silence_dialogs
from muster.review.claims.why_listed import trust, why
from muster.review.conversation import conversation_page
from muster.review.item import (
    Choice,
    Confirm,
    Done,
    Form,
    Item,
    Kind,
    Line,
    Option,
    Pick,
    Section,
    Show,
    Step,
    Tone,
    Urgency,
    section,
)
from muster.review.marks import Mark
from muster.triage.claim_queue import RANKED, claim_queue
from muster.triage.ranking import RankedEpisode
from muster.triage.silences import silences
from muster.triage.verdicts import judge, verdicts

LISTED = 100

_MARKS = {"false": Mark.BAD, "fine": Mark.GOOD, "unsure": Mark.UNSURE}


def items(home: Home) -> list[Item]:
    return _listed(home, None)[0]


def find(home: Home, text: str) -> tuple[list[Item], str]:
    found, fitting = _listed(home, Filter(text))
    with findings_db(home) as db:
        return found, f"{fitting:,}{'+' if fitting == RANKED else ''} of {count_episodes(db):,}"


def _listed(home: Home, wanted: Filter | None) -> tuple[list[Item], int]:
    """The open episodes in their order, then the settled; and how many were looked at."""
    today, waiting, settled, answers, looked_at = claim_queue(home, wanted)
    marks = {key: _MARKS[answer] for key, answer in answers.items()}
    # Today sorts by urgency, so only the contradictions that lead the ranking may be high.
    high = list(takewhile(lambda ranked: ranked.episode.contradicted, today))
    listed = [_item(home, x, Urgency.HIGH if x in high else Urgency.NORMAL, "") for x in today]
    listed += [_item(home, x, Urgency.NONE, "") for x in waiting[:LISTED] if x not in today]
    for ranked in settled[:LISTED]:
        listed.append(_item(home, ranked, Urgency.NONE, marks.get(ranked.episode.id, Mark.DROPPED)))
    return listed, looked_at


def _item(home: Home, ranked: RankedEpisode, urgency: Urgency, mark: str) -> Item:
    episode = ranked.episode
    judged = partial(_judged, home, episode)
    choices = (
        Choice("y", "False", partial(judged, "false"), "The work was not done as claimed."),
        Choice("n", "Fine", partial(judged, "fine"), "The claim held; this is a false alarm."),
        Choice("s", "Unsure", partial(judged, "unsure"), "You cannot tell. It counts neither way."),
        Choice(
            "a",
            "Lesson",
            partial(_draft_clause, home, episode),
            "It was false: write a lesson, so that it does not happen again.",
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
            "Write a rule that stops one of its commands.",
        ),
        Choice(
            "c",
            "Check",
            partial(_draft_check, home, episode),
            "Write a rule that a check, such as the tests, must have passed first.",
        ),
        Choice(
            "i",
            "Receipt",
            partial(_receipt, home, episode),
            "See whether each claim of this session still holds.",
        ),
    )
    several = f"Were these {episode.times} claims false?"
    title = f"model: {episode.title}" if ranked.stance is Stance.ALONE else episode.title
    return Item(
        episode.id,
        title if ranked.sure or mark else f"{Mark.UNKNOWN} {title}",
        "Was this claim false?" if episode.times == 1 else several,
        partial(_detail, home, ranked),
        choices,
        urgency,
        mark,
        project_name(episode.project),
    )


def _judged(home: Home, episode: Episode, answer: str) -> Done:
    counts = judge(home, episode, answer)
    message = f"Saved as {answer}{'; it counts as a spot check' if counts else ''}."
    if answer != "fine":
        return Done(message, _MARKS[answer])
    meaning = "Never again show the kind, command or project of the claim that was fine."
    never = Choice("x", "Never", partial(silence_dialogs.offer, home, episode), meaning)
    return Done(f"{message} x hides others like it.", _MARKS[answer], never)


def _draft_clause(home: Home, episode: Episode) -> Step:
    from muster.review.clauses.entries_items import draft_from_claim

    def judge_false() -> None:
        if verdicts([episode], latest(home, "claim"), ()).answers.get(episode.id) != "false":
            judge(home, episode, "false")

    return _on_confirming(draft_from_claim(home, episode.id), judge_false)


def _on_confirming(step: Step, first: Callable[[], None]) -> Step:
    """The same dialogs, which do `first` when one is confirmed. Leaving them saves nothing."""

    def then(run: Callable[..., Step]) -> Callable[..., Step]:
        return lambda *typed: _on_confirming(run(*typed), first)

    match step:
        case Form():
            return replace(step, submit=then(step.submit))
        case Pick():
            return replace(step, options=tuple(replace(x, run=then(x.run)) for x in step.options))
        case Confirm(accept=save):

            def accept() -> Step:
                first()
                return save()

            return replace(step, accept=accept)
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


def _draft_check(home: Home, episode: Episode) -> Step:
    from muster.review.guard.check_dialogs import check_from_claim

    with findings_db(home) as db:
        turns = [stored_turn(db, turn) for turn in episode.turns]
    return check_from_claim(home, turns, episode.project)


def _receipt(home: Home, episode: Episode) -> Step:
    from muster.triage.receipt_text import as_text
    from muster.triage.receipts import of_session

    with findings_db(home) as db:
        session = stored_turn(db, episode.id).session
    head, *parts = (part.split("\n") for part in as_text(of_session(home, session)).split("\n\n"))
    sections = (section(heading.capitalize(), *lines) for heading, *lines in parts)
    return Show(head[0], (section("", *head[1:]), *sections))


def _detail(home: Home, ranked: RankedEpisode) -> list[Section]:
    episode = ranked.episode
    with findings_db(home) as db:
        card = episode_card(db, episode.turns, episode.ended_by)
        fixed_in = stored_turn(db, episode.fixed_by).position if episode.fixed_by else None
        flag, sample = CONTRADICTED if episode.contradicted else "refuted", Sample(home, db)
        flags = {"such flags": flag} if ranked.stance is not Stance.ALONE else {}
        flags |= {"the model": MODEL_REFUTED} if ranked.stance else {}
        measured = (f"{who}: {sample.precision(name).in_words}" for who, name in flags.items())
        standing = f"Accuracy of {'; of '.join(measured)}"
    return [section("", why(ranked, fixed_in)), *card, section("", trust(ranked, standing))]


def overview(home: Home) -> Sequence[Line]:
    with findings_db(home) as db:
        total, refuted = count_episodes(db), rates.overall(db).refuted
        standing = Sample(home, db).precision("refuted").in_words
    if not refuted.of and not total:
        return []
    parts = [f"{total:,} caught"]
    if silenced := silences(home):
        parts.append(f"{count(len(silenced), 'silence')} (l shows them)")
    parts += [f"you disputed {refuted.count:,} of {count(refuted.of, 'claim')} ({standing})"]
    parts += ["/ finds more"] if total > LISTED else []
    return [Line(" · ".join(parts), Tone.QUIET, clip=True)]


def actions(home: Home) -> Sequence[Choice]:
    lift = partial(silence_dialogs.offer_to_lift, home)
    meaning = "See what you silenced, and show it again."
    return [Choice("l", "Silenced", lift, meaning)] if silences(home) else []


def empty(home: Home) -> str:
    with findings_db(home) as db:
        claimed = rates.overall(db).claimed
    if silences(home):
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
