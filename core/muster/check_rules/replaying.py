"""Keeping the firings of check rules up to date. The evidence is loaded only if there is work."""

import sqlite3
from collections.abc import Iterable, Sequence

from muster.base.code_version import code_version
from muster.base.errors import MusterError
from muster.base.home import Home
from muster.guard import rule_editing, track_record
from muster.guard.check_replay import Occasion, refresh_check_firings
from muster.guard.rule_editing import Trial
from muster.guard.rulebook import Rule, load_rules
from muster.guard.track_record import Compliance, RuleStanding
from muster.ledger.reading import confirmed


def refresh_checks(home: Home) -> None:
    try:
        rules = [rule for rule in load_rules(home) if rule.needs_evidence]
    except MusterError:
        return  # the import must go on, and the review shows this error
    if home.history_db.exists():
        _find_claims(home, rules)
        version = code_version("muster.check_rules.occasions") if rules else ""
        if any(rule.claim for rule in rules):
            from muster.detect.detectors import load_detectors

            detectors = load_detectors(home)
            version += detectors.version("claim") + detectors.evidence_version()
        refresh_check_firings(home, rules, version, _reading)


def standings(home: Home) -> list[RuleStanding]:
    """Of every rule."""
    refresh_checks(home)
    return track_record.standings(home)


def try_rule(home: Home, rule: Rule) -> Trial:
    _find_claims(home, [rule])
    return rule_editing.try_rule(home, rule, _reading)


def try_exception(home: Home, standing: RuleStanding, narrowed: Rule) -> Trial:
    return rule_editing.try_exception(home, standing, narrowed, _reading)


def compliance(home: Home, rule: Rule) -> Compliance | None:
    """The lesson dates from its clause, if it has one."""
    clause = confirmed(home).get(rule.clause) if rule.clause else None
    return track_record.compliance_of(home, rule, clause.since if clause else None)


def _find_claims(home: Home, rules: Sequence[Rule]) -> None:
    if home.history_db.exists() and any(rule.claim for rule in rules):
        from muster.detect.scan import scan

        scan(home)


def _reading(
    db: sqlite3.Connection, rules: Sequence[Rule], session: str, keys: tuple[str, ...]
) -> Iterable[Occasion]:
    from muster.check_rules.occasions import occasions

    return occasions(db, rules, session, keys)
