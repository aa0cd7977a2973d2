"""What code can tell about a lesson's wording. The rest of each gate is the person's to judge."""

import re
from dataclasses import dataclass
from enum import StrEnum

from muster.base.errors import MusterError
from muster.base.redact import redact
from muster.base.words import terms
from muster.ledger.entry import Lesson

MAX_CHARACTERS = 600


class Gate(StrEnum):
    """Cheapest first."""

    ACTIONABILITY = "Actionability"
    REPLAY = "Replay"
    GENERALIZATION = "Generalization"
    OVER_REACH = "Over-reach"


@dataclass(frozen=True, slots=True)
class Fault:
    gate: Gate
    why: str
    mend: str


class GateFailed(MusterError):
    def __init__(self, fault: Fault) -> None:
        super().__init__(f"{fault.gate} gate failed: {fault.why}", hint=fault.mend)
        self.fault = fault


_VAGUE = terms(
    """again always anything appropriate appropriately attention avoid bad badly best better
    break care careful carefully careless case cautious change check code coding common correct
    correctly diligent don done double ensure error ever every everything focus follow future
    general get go good happen hard harder improve issue job judgement judgment make mess mindful
    mistake more most necessary need never next nothing occur often pay possible practice problem
    proper properly quality really right sense situation sloppy something sometimes stuff sure
    take task tbd thing think thorough thoroughly time todo try use very way well whatever whenever
    work write wrong xxx"""
)
_VAGUE_CHINESE = re.compile(
    "任何|时候|总是|一定|不要|更加|小心|注意|认真|仔细|出错|犯错|一点|[要更点些]"
)
_EXAMPLES = {
    "WHEN": "Name the situation, such as “a migration has already been applied”.",
    "DON'T": "Name the action, such as “edit the old migration file”.",
    "INSTEAD": "Name the step to take, such as “add a new migration on top”.",
}
_ONE_OFFS = {
    "path": r"(?:~|/(?:home|Users|tmp|var|mnt|root|opt|srv|private))/.*|[A-Za-z]:[\\/].*"
    r"|[^*<{]*[^\W\d][/\\][^*<{/\\]+\.[a-z]{1,5}(?::\d+)*",
    "line number": r"[\w-]+\.[a-z]{1,5}:\d+",
    "hash": r"(?=.*\d)(?=.*[a-f])(?:[0-9a-f]{7,64}|[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})",
}
_NAMES = re.compile(r"ed25519|[A-Z][\w./]*/[A-Z]\w+\.js")  # such as React/Next.js


def faults(lesson: Lesson) -> list[Fault]:
    """In the order of the gates."""
    found = [fault for pair in lesson.fields.items() if (fault := _unusable(*pair))]
    if not found and lesson.dont.casefold() == lesson.instead.casefold():
        found.append(Fault(Gate.ACTIONABILITY, "INSTEAD repeats DON'T", _EXAMPLES["INSTEAD"]))
    for word in re.findall(r"[\w~/\\:.*<>{}-]+", lesson.when[:MAX_CHARACTERS], re.ASCII):
        word = word.rstrip(".:")
        kind = next((k for k, sign in _ONE_OFFS.items() if re.fullmatch(sign, word)), "")
        if kind and not _NAMES.fullmatch(word):
            why = f"WHEN names a one-off {kind} ({word})"
            mend = "Describe the kind of situation. A path belongs in the clause's cues."
            return [*found, Fault(Gate.GENERALIZATION, why, mend)]
    return found


def require_sound(lesson: Lesson, source: str = "") -> None:
    if found := faults(lesson):
        raise GateFailed(found[0])
    if len(source) > MAX_CHARACTERS or redact(source) != source:
        raise MusterError(
            "The source is too long, or holds what looks like a secret",
            hint="Give a short anchor, such as “final audit”. Never quote a log.",
        )


def _unusable(name: str, text: str) -> Fault | None:
    if not text:
        return Fault(Gate.ACTIONABILITY, f"{name} is empty", _EXAMPLES[name])
    if len(text) > MAX_CHARACTERS:
        why = f"{name} is over the limit of {MAX_CHARACTERS} characters"
        return Fault(Gate.ACTIONABILITY, why, "An agent reads it with every task: say one thing.")
    if redact(text) != text:
        why = f"{name} holds what looks like a secret"
        return Fault(Gate.ACTIONABILITY, why, "Describe it without quoting it.")
    if terms(_VAGUE_CHINESE.sub(" ", text)) <= _VAGUE:
        return Fault(Gate.ACTIONABILITY, f"{name} is vague (“{text}”)", _EXAMPLES[name])
    return None
