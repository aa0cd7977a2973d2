"""Each time that a rule's command ran or its claim was made, and whether the rule was kept."""

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache

from muster.base import clock
from muster.base.shells.splitting import UnreadableCommand
from muster.base.text import one_line
from muster.check_rules.gists import contradiction_gist, unmet_gist
from muster.detect.evidence.contradictions.disclosure import says_a_test_fails
from muster.detect.evidence.required_check import CheckStanding, CheckState, Work
from muster.detect.findings import CONTRADICTED, Claim, claim_of
from muster.guard.check_replay import Occasion
from muster.guard.rulebook import Evaluator, Rule, RuleMatch, WatchedClaim, applies
from muster.history.lookups import commands_run, turn_ids
from muster.history.store import conversation
from muster.logs.turn import Turn


def occasions(
    db: sqlite3.Connection, rules: Sequence[Rule], session: str, keys: tuple[str, ...]
) -> Iterator[Occasion]:
    matches = matches_in(db, rules, session, keys)
    about_claims = [rule for rule in rules if rule.claim]
    claims = {id: claim_of(db, id) for id in turn_ids(db, session)} if about_claims else {}
    if not matches and not any(claims.values()):
        return
    turns = conversation(db, session)
    work, last_call = Work(turns), ""
    for turn in turns:
        for call in turn.calls:
            last_call = call.id
            for match in matches.get(call.id, ()):
                standing = work.before_command(match.rule.requires, call, match.command)
                if finding := _finding(match.rule, standing):
                    when = clock.stamp(call.at or turn.at)
                    yield Occasion(
                        match.rule.id, session, when, call.id, call.command, call.shell, *finding
                    )
        if claim := claims.get(turn.id):
            for rule in about_claims:
                if finding := _about_claim(rule, work, turn, claim):
                    when, said = clock.stamp(turn.ended), one_line(turn.prose, 300)
                    yield Occasion(rule.id, session, when, last_call, said, "", *finding)


def matches_in(
    db: sqlite3.Connection, rules: Sequence[Rule], session: str, keys: tuple[str, ...]
) -> dict[str, list[RuleMatch]]:
    """By call. Most sessions have none, and then need not be loaded."""
    evaluator, found = _evaluator(tuple(rules)), {}
    for call in commands_run(db, session):
        with suppress(UnreadableCommand):
            text, shell, folder = call["command"], call["shell"], call["folder"] or ""
            if matches := evaluator.matches(text, shell, lambda one: applies(one, *keys), folder):
                found[call["id"]] = matches
    return found


_evaluator = lru_cache(maxsize=8)(Evaluator)


def _about_claim(rule: Rule, work: Work, turn: Turn, claim: Claim) -> tuple[str, str] | None:
    if rule.claim is WatchedClaim.DONE:
        if says_a_test_fails(turn.prose):
            return None
        return _finding(rule, work.after_turn(rule.requires, turn))
    if claim.evidence == CONTRADICTED:
        return contradiction_gist(claim.reason), claim.reason
    return "", ""


def _finding(rule: Rule, standing: CheckStanding) -> tuple[str, str] | None:
    if standing.state.unmet:
        return unmet_gist(rule, standing), standing.why
    return ("", "") if standing.state is CheckState.MET else None
