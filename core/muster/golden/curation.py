"""The person's edits to questions and candidates. Each is one decision, and says what it did."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date, timedelta
from typing import Any

from muster.base import clock
from muster.base.change import Change
from muster.base.errors import MusterError
from muster.decisions.record import Answer, decide, latest
from muster.golden.questions import GoldenQuestion, Tier, candidates_file, golden_file
from muster.golden.settings import golden_settings
from muster.golden.trends import Fall, Record
from muster.vault.folder import Vault


def add(vault: Vault, **values: Any) -> str:
    golden = golden_file(vault.root).adding(_checked(None, values))
    return _decide(vault, "question", golden.questions[-1].id, "Added", [golden.change])


def edit(vault: Vault, name: str, **values: Any) -> str:
    golden = golden_file(vault.root)
    question, change = _checked(golden.get(name), values), golden.setting(name, **values).change
    return _decide(vault, "question", question.id, "Changed", [change])


def extend(vault: Vault, name: str, until: date | None = None) -> str:
    golden = golden_file(vault.root)
    question = golden.get(name)
    start = max(clock.today(), question.expires or date.min)
    until = until or start + timedelta(days=golden_settings(vault.home).expire_days)
    change = golden.setting(name, expires=until).change
    return _decide(vault, "question", question.id, "Extended", [change], f" to {until}")


def retire(vault: Vault, name: str) -> str:
    golden = golden_file(vault.root)
    return _decide(vault, "question", golden.get(name).id, "Retired", [golden.without(name).change])


def promote(vault: Vault, name: str, **values: Any) -> str:
    """Move a candidate to the golden questions, with any of its keys changed."""
    waiting = candidates_file(vault.root)
    candidate = waiting.get(name)
    golden = golden_file(vault.root).adding(_checked(candidate.promoted(), values))
    changes = [golden.change, waiting.without(name).change]
    return _decide(vault, "candidate", candidate.id, "Promoted", changes)


def drop(vault: Vault, name: str) -> str:
    waiting = candidates_file(vault.root)
    change = waiting.without(name).change
    return _decide(vault, "candidate", waiting.get(name).id, "Dropped", [change])


def open_falls(
    vault: Vault, record: Record, questions: Sequence[GoldenQuestion]
) -> dict[Tier, Fall]:
    """The tiers that have fallen since the person last accepted a fall."""
    keys = {question.key for question in questions if not question.expired(clock.today())}
    accepted = latest(vault.home, f"fall {vault.key}")
    seen = {tier: int(answer.answer) for tier, answer in accepted.items()}
    return {tier: fall for tier in Tier if (fall := record.fall(tier, keys, seen.get(tier, 0)))}


def accept_fall(vault: Vault, record: Record, tier: Tier) -> str:
    summary = f"Noted the {tier} tier's fall"
    decide(vault.home, summary, Answer(f"fall {vault.key}", tier, str(record.runs[-1].id)))
    return f"{summary}."


def _checked(question: GoldenQuestion | None, values: dict[str, Any]) -> GoldenQuestion:
    try:
        return replace(question, **values) if question else GoldenQuestion(**values)
    except ValueError as error:
        raise MusterError(f"Not saved: {error}", hint="Change it and try again.") from None


def _decide(
    vault: Vault, kind: str, name: str, verb: str, changes: list[Change], rest: str = ""
) -> str:
    summary = f"{verb} the {kind} {name}{rest}"
    decide(vault.home, summary, Answer(kind, name, verb.lower()), changes=changes)
    return f"{summary}."
