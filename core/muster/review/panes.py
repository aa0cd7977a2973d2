"""Which kinds of item each pane holds. A new kind is one module and one name here."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Pane:
    name: str
    about: str
    kinds: tuple[str, ...]
    """Modules of `muster.review`, each with a `KIND`."""


PANES = (
    Pane(
        "Today",
        "What needs you, most important first. The queue ends: about 25 items a day.",
        ("alarms", "night_report", "trends"),
    ),
    Pane(
        "Claims",
        "The agent said it was done, and your reply or its own tool calls said otherwise.",
        ("claims", "hook_advisories"),
    ),
    Pane(
        "Label",
        "A random sample of detector hits. Your answers measure how far each can be trusted.",
        ("labels",),
    ),
    Pane(
        "Clauses",
        "Lessons from caught mistakes. A confirmed clause is carried into the tasks that it fits.",
        (
            "ledger_problems",
            "ledger_edits",
            "clause_proposals",
            "clauses",
            "clause_failures",
            "rule_candidates",
        ),
    ),
    Pane(
        "Guard",
        "Rules about shell commands. A rule only watches until it has earned the right to block.",
        ("hook_failures", "guard_bypasses", "guard_changes", "firings", "guard_rules"),
    ),
    Pane(
        "Eval",
        "The vault's nightly test: can each tier still answer your golden questions?",
        ("eval_tiers", "eval_questions", "golden_candidates"),
    ),
    Pane(
        "Notes",
        "Now blocks that have gone stale, inbox lines with no clear owner, and lint findings.",
        (
            "inbox_no_echo",
            "inbox",
            "now_blocks",
            "now_facts",
            "now_checks",
            "memory_proposals",
            "lint",
        ),
    ),
)

KINDS = tuple(kind for pane in PANES for kind in pane.kinds)


def pane_of(kind: str) -> Pane:
    return next(pane for pane in PANES if kind in pane.kinds)
