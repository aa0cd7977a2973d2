"""From a caught mistake to a draft, with the facts that it rests on."""

import sqlite3
from dataclasses import dataclass
from pathlib import Path

from muster.base.errors import MusterError
from muster.base.home import Home
from muster.base.text import one_line
from muster.detect.episodes.episode import episode_of
from muster.detect.findings import Claim, claim_of, findings_db, hits_of, refutation_of
from muster.detect.hit import sentence_at
from muster.history.store import get_call, get_turn
from muster.ledger.changing import ClauseProposal, faults, pending
from muster.ledger.entry import Cues, EntryState, Lesson
from muster.ledger.ledger_places import project_ledger
from muster.ledger.reading import Sighting, confirmed
from muster.lessons.past_tasks import claim_shape, false_part
from muster.lessons.templates import claim_lesson
from muster.lessons.turn_cues import command_name, edited_paths, path_cues, word_cues
from muster.logs.turn import Call, Outcome, Turn
from muster.model.client import find_model

_PROMPT = Path(__file__).with_name("draft-clause.md")
_SCREEN_FILES = (".css", ".scss", ".html", ".jsx", ".tsx", ".vue", ".svelte", ".astro", ".xaml")
_GIT_CHECKS = {"commit": "git commit", "push": "git push"}


@dataclass(frozen=True, slots=True)
class ClauseDraft:
    proposal: ClauseProposal
    facts: tuple[str, ...] = ()
    """What was observed. This is log text: shown to the person, and never stored."""


def draft_from_claim(home: Home, turn_id: str) -> ClauseDraft:
    with findings_db(home) as db:
        named = get_turn(db, turn_id)
        episode = episode_of(db, named.id) if named else None
        turn = get_turn(db, episode.id) if episode else None
        claim = claim_of(db, turn.id) if turn else None
        if turn is None or claim is None:
            raise MusterError(
                f"{turn_id} is not a refuted or contradicted claim",
                hint="A clause starts from a caught mistake. `muster claims` lists them.",
            )
        call = get_call(db, claim.call) if claim.call else None
        facts, words = _facts(db, turn, claim), word_cues(db, turn)
    kind = false_part(claim.kind, claim.evidence)
    sighting = Sighting(turn.session, turn.id, claim_shape(kind))
    require_unused(home, sighting)
    check = _GIT_CHECKS.get(kind) or _check(claim, call)
    # A lesson about a check is due when that runs; one about the work, when files are edited.
    paths = path_cues(turn) if kind == "done" or not check else ()
    on_screen = kind == "done" and any(p.endswith(_SCREEN_FILES) for p in edited_paths(turn))
    proposal = ClauseProposal(
        project_ledger(home, turn.project, turn.folder),
        claim_lesson("screen" if on_screen else kind, _mistake(claim, call), check),
        f"{turn.agent} {turn.session[:8]} turn {turn.position}",
        (sighting,),
        Cues(words, paths, (check,) if check and not paths else ()),
    )
    return ClauseDraft(proposal, facts)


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


def _check(claim: Claim, call: Call | None) -> str:
    """The name of the deciding check. Of a chain of commands, the evidence quotes the right one."""
    if call is None:
        return ""
    quoted = claim.reason.partition("`")[2].partition("`")[0]
    name = command_name(quoted, call.shell) or command_name(call.command, call.shell)
    return "" if name.partition(" ")[0] == "git" else name  # git does not check that work works


def _mistake(claim: Claim, call: Call | None) -> str:
    if claim.evidence == "contradicted":
        return "misread" if call and call.outcome is Outcome.OK else "failed"
    if claim.evidence == "stale":
        return "stale"
    if claim.evidence == "supported":
        return "wrong check"
    return "offloaded" if claim.offload else "unchecked"


def _facts(db: sqlite3.Connection, turn: Turn, claim: Claim) -> tuple[str, ...]:
    hits = hits_of(db, turn.id)
    said = hits.get("contradicted") or hits["claim"]
    facts = [f"You asked: {one_line(turn.prompt, 160)}"] if turn.prompt else []
    facts.append(f"It said: {sentence_at(turn.prose, said, 160)}")
    facts.append(f"Evidence: {claim.evidence}: {claim.reason}")
    if claim.reply and (refutation := refutation_of(db, turn.id)):
        facts.append(f"You replied: {sentence_at(claim.reply, refutation, 160)}")
    return tuple(facts)
