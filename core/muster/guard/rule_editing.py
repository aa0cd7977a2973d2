"""Drafting a rule, trying it on history, and changing the rules file."""

from muster.guard.rule_changes import (
    OutsideChange,
    RuleEdit,
    accept,
    add_exception,
    add_rule,
    line_of_rule,
    outside_changes,
    put_back,
    remove_rule,
    set_mode,
    written,
)
from muster.guard.rule_draft import (
    DONE,
    draft_check,
    draft_exception,
    draft_rule,
    essence,
    exactly,
    pattern_from,
    words_of,
)
from muster.guard.trial import Trial, try_exception, try_rule

__all__ = [
    "DONE",
    "OutsideChange",
    "RuleEdit",
    "Trial",
    "accept",
    "add_exception",
    "add_rule",
    "draft_check",
    "draft_exception",
    "draft_rule",
    "essence",
    "exactly",
    "line_of_rule",
    "outside_changes",
    "pattern_from",
    "put_back",
    "remove_rule",
    "set_mode",
    "try_exception",
    "try_rule",
    "words_of",
    "written",
]
