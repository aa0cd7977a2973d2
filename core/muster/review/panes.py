"""Which kinds of item each pane holds. A new kind is one module and one name here."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Pane:
    name: str
    about: str
    kinds: tuple[str, ...]
    """`PANE.NAME` is the `KIND` in `review/PANE/NAME_items.py`. Decisions store these names."""


PANES = (
    Pane(
        "Today",
        "What needs you, most important first. The queue ends: about 25 items a day.",
        (
            "today.alarms",
            "today.agent_acts",
            "today.night_report",
            "today.trends",
            "today.opinion_offer",
        ),
    ),
    Pane(
        "Claims",
        "The agent said it was done, and your reply or its own tool calls said otherwise.",
        ("claims.episodes", "claims.advisories", "claims.second_opinion"),
    ),
    Pane(
        "Label",
        "Spot checks of what Muster flags. Your answers measure how far it can be trusted.",
        ("label.sample",),
    ),
    Pane(
        "Clauses",
        "Lessons from caught mistakes, errors that recur, and instructions that have gone stale.",
        (
            "clauses.moved_projects",
            "clauses.ledger_problems",
            "clauses.ledger_edits",
            "clauses.proposals",
            "clauses.entries",
            "clauses.failures",
            "clauses.stale_lines",
            "clauses.over_budget",
            "clauses.rule_candidates",
        ),
    ),
    Pane(
        "Guard",
        "Rules about shell commands. A rule only watches until it has earned the right to block.",
        (
            "guard.hook_failures",
            "guard.bypasses",
            "guard.changes",
            "guard.firings",
            "guard.send_backs",
            "guard.rules",
            "guard.routines",
        ),
    ),
    Pane(
        "Eval",
        "The nightly test of your notes: can an agent still find the answers to your questions?",
        ("eval.tiers", "eval.questions", "eval.candidates"),
    ),
    Pane(
        "Notes",
        "Notes that have gone stale or broken, and facts that wait to be filed.",
        (
            "notes.no_echo",
            "notes.inbox",
            "notes.overlaps",
            "notes.now_blocks",
            "notes.now_facts",
            "notes.now_checks",
            "notes.memory_proposals",
            "notes.lint",
        ),
    ),
)

KINDS = tuple(kind for pane in PANES for kind in pane.kinds)


def pane_of(kind: str) -> Pane:
    return next(pane for pane in PANES if kind in pane.kinds)
