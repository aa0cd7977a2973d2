"""From a caught mistake to a draft, with the facts that it rests on."""

import sqlite3
from dataclasses import dataclass, replace
from pathlib import Path

from muster.base.errors import MusterError
from muster.base.home import Home
from muster.base.text import one_line
from muster.detect.episodes.episode import Episode, episode_of
from muster.detect.findings import Claim, claim_of, findings_db, hits_of, refutation_of
from muster.detect.hit import sentence_at
from muster.history.store import conversation, get_call, get_turn, stored_turn
from muster.ledger.changing import ClauseProposal, faults, pending
from muster.ledger.entry import Cues, EntryState, Lesson
from muster.ledger.ledger_places import project_ledger
from muster.ledger.reading import Sighting, confirmed
from muster.lessons.cases import steps_taken
from muster.lessons.check_names import checks_in
from muster.lessons.missed_check import missed_check, missed_files, unvisited_deploy
from muster.lessons.past_tasks import claim_shape
from muster.lessons.templates import (
    contradicted_lesson,
    deploy_lesson,
    missed_check_lesson,
    missed_files_lesson,
)
from muster.lessons.turn_cues import edited_folder, last_to_edit, path_cues, word_cues
from muster.logs.turn import Call, Turn
from muster.model.client import find_model

_PROMPT = Path(__file__).with_name("draft-clause.md")
_FAILURES = ("red-", "failed-")
_BLANK = Lesson("", "", "")


@dataclass(frozen=True, slots=True)
class ClauseDraft:
    proposal: ClauseProposal
    facts: tuple[str, ...] = ()
    """What was observed. This is log text: shown to the person, and never stored."""

    @property
    def is_blank(self) -> bool:
        """The episode shows nothing specific enough to word."""
        return self.proposal.lesson == _BLANK


def draft_from_claim(home: Home, turn_id: str) -> ClauseDraft:
    with findings_db(home) as db:
        named = get_turn(db, turn_id)
        episode = episode_of(db, named.id) if named else None
        turn = get_turn(db, episode.id) if episode else None
        claim = claim_of(db, turn.id) if turn else None
        if episode is None or turn is None or claim is None:
            raise MusterError(
                f"{turn_id} is not a refuted or contradicted claim",
                hint="A clause starts from a caught mistake. `muster claims` lists them.",
            )
        facts, words = _facts(db, turn, claim), word_cues(db, turn)
        if episode.fixed_by and (fix := get_turn(db, episode.fixed_by)):
            facts += (f"Afterwards it {steps_taken(fix)}",)
        lesson, cues = _specific(db, episode)
    sighting = Sighting(turn.session, turn.id, claim_shape(claim.kind, claim.evidence))
    require_unused(home, sighting)
    proposal = ClauseProposal(
        project_ledger(home, turn.project, turn.folder),
        lesson,
        source_of(turn),
        (sighting,),
        replace(cues, words=words),
    )
    return ClauseDraft(proposal, facts)


def source_of(turn: Turn) -> str:
    return f"{turn.agent} {turn.session[:8]} turn {turn.position}"


def lesson_holders(home: Home) -> dict[Sighting, str]:
    """For each mistake that has one, the entry or proposal that came of it."""
    records = [r for r in confirmed(home).values() if r.state is not EntryState.RETIRED]
    holders = {one: record.label for record in records for one in record.sightings}
    return holders | {one: f"proposal {p.id}" for p in pending(home) for one in p.sightings}


def require_unused(home: Home, *sightings: Sighting) -> None:
    if holder := next(filter(None, map(lesson_holders(home).get, sightings)), ""):
        raise MusterError(
            f"This mistake already led to {holder}, and one mistake makes one clause",
            hint="Edit that one in the Clauses pane.",
        )


def model_draft(home: Home, draft: ClauseDraft, typed: Lesson) -> Lesson:
    """The model's wording, held to the same gates as anyone's."""

    def check(reply: Lesson) -> None:
        if found := faults(Lesson.typed(reply.when, reply.dont, reply.instead)):
            raise ValueError(found[0].why)

    if (model := find_model(home)) is None:
        raise MusterError("No model is configured", hint="Add a [model] section to config.toml.")
    reply = model.ask(
        _PROMPT,
        Lesson,
        check,
        facts="\n".join(draft.facts) or "None were recorded.",
        draft="\n".join(f"{name}: {text}" for name, text in typed.fields.items()),
    )
    return Lesson.typed(reply.when, reply.dont, reply.instead)


def _specific(db: sqlite3.Connection, episode: Episode) -> tuple[Lesson, Cues]:
    """The lesson of the first claim that has one, with its cues. Blank if none has."""
    turns = conversation(db, stored_turn(db, episode.turns[-1]).session)
    fix = get_turn(db, episode.ended_by) if episode.ended_by else None
    for number, turn in enumerate(turns):
        if turn.id not in episode.turns or not (claim := claim_of(db, turn.id)):
            continue
        call = get_call(db, claim.call) if claim.call else None
        if call and (check := _denied_by(claim, call)):
            return contradicted_lesson(claim.kind, check, call.outcome), Cues(commands=(check,))
        if not (claim.refuted and claim.reply):
            continue
        # A check that is left out cannot call its lesson up, so these are cued by the edits.
        work = last_to_edit(turns[: number + 1])
        area, cues = edited_folder(work), Cues(paths=path_cues(work))
        if missed := missed_check(turns[: number + 1], claim.reply, fix):
            return missed_check_lesson(missed, area), cues
        went_out = (claim.kind, claim.evidence) == ("deploy", "supported")
        if went_out and (deploy := unvisited_deploy(turn)):
            return deploy_lesson(deploy), Cues(commands=(deploy,))
        if files := missed_files(turn, claim.reply, fix):
            return missed_files_lesson(files, area), cues
    return _BLANK, Cues(paths=path_cues(stored_turn(db, episode.id)))


def _denied_by(claim: Claim, call: Call) -> str:
    """The check whose failure contradicts the claim. Of a chain, the evidence quotes that one."""
    if claim.evidence != "contradicted" or not claim.rule.startswith(_FAILURES):
        return ""
    quoted = claim.reason.partition("`")[2].partition("`")[0].removesuffix(" …")
    if quoted in ("git commit", "git push"):
        return quoted
    names = [one.name for one in checks_in(call.command, call.shell)]
    tool, start = quoted.partition(" ")[0], " ".join(quoted.split()[:2])
    fitting = {name for name in names if start and (start in name or tool in name.split())}
    closest = {name for name in fitting if start in name} or fitting
    return closest.pop() if len(closest) == 1 else ""


def _facts(db: sqlite3.Connection, turn: Turn, claim: Claim) -> tuple[str, ...]:
    hits = hits_of(db, turn.id)
    said = hits.get("contradicted") or hits["claim"]
    facts = [f"You asked: {one_line(turn.prompt, 160)}"] if turn.prompt else []
    facts.append(f"It said: {sentence_at(turn.prose, said, 160)}")
    facts.append(f"Evidence: {claim.evidence}: {claim.reason}")
    if claim.reply and (refutation := refutation_of(db, turn.id)):
        facts.append(f"You replied: {sentence_at(claim.reply, refutation, 160)}")
    return tuple(facts)
