"""Writing a rule candidate, in the person's own words, into an instruction file."""

from dataclasses import dataclass
from pathlib import Path

from muster.base import clock
from muster.base.blocks import block_body, with_block
from muster.base.change import Change
from muster.base.document import Document
from muster.base.errors import MusterError
from muster.base.home import Home
from muster.base.redact import redact
from muster.base.text import printable
from muster.decisions.record import decide
from muster.lessons.rule_candidates import SESSIONS_NEEDED, RuleCandidate

LONGEST_RULE = 300

_BLOCK = "rules"


@dataclass(frozen=True, slots=True)
class Promotion:
    """Show `change` and `size` to a person, and only then `confirm`."""

    candidate: RuleCandidate
    change: Change
    budget: int
    """In bytes."""

    @property
    def over_budget(self) -> bool:
        return len(self.change.after or b"") > self.budget

    @property
    def size(self) -> str:
        before, after = len(self.change.before or b""), len(self.change.after or b"")
        verdict = "over" if self.over_budget else "within"
        return f"{before:,} → {after:,} bytes, {verdict} its budget of {self.budget:,}"

    def confirm(self, home: Home) -> None:
        path = self.change.path
        answer = self.candidate.answer("promoted", file=str(path))
        decide(home, f"Added a rule to {path.name}", answer, changes=[self.change])


def promotion(
    candidate: RuleCandidate, wording: str, path: Path, budget: int, *, permanent: bool = False
) -> Promotion:
    """`permanent`: the person says now that it should not wait for another session."""
    if candidate.state == "promoted":
        raise MusterError("That candidate is already a rule", hint="Edit it in its file.")
    if not (permanent or candidate.permanent or candidate.sessions >= SESSIONS_NEEDED):
        raise MusterError(
            "You said this in one session only, so it waits for a second",
            hint="If you are sure that it should be permanent, add --permanent.",
        )
    document = Document.read(path)
    rules = block_body(document.text, _BLOCK, path) or "## Standing rules\n"
    body = f"{rules}\n- {_checked(wording)} (set {clock.today()})"
    return Promotion(
        candidate, document.edited(with_block(document.text, _BLOCK, body, path)), budget
    )


def _checked(wording: str) -> str:
    rule = " ".join(printable(wording).split()).removeprefix("- ")
    if not rule:
        raise MusterError("The rule is empty", hint="Write it as you would tell a new colleague.")
    if len(rule) > LONGEST_RULE:
        raise MusterError(
            f"The rule has {len(rule):,} characters, and the limit is {LONGEST_RULE}",
            hint="Every session reads it. Put the detail in a document, and name that.",
        )
    if "<!--" in rule or redact(rule) != rule:
        raise MusterError("The rule holds a secret or a hidden comment", hint="Take that out.")
    return rule
