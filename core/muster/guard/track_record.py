"""What each rule fired on, how that was judged, and whether it may block."""

from muster.guard.bypasses import Bypass, bypasses, judge_bypass, turn_of_bypass
from muster.guard.compliance import Compliance, compliance_of
from muster.guard.firing_labels import (
    FiringGroup,
    FiringLabel,
    by_project,
    find_group,
    firings_of,
    in_project,
    label,
    turn_of_group,
)
from muster.guard.graduation import (
    FIRINGS_NEEDED,
    SESSIONS_NEEDED,
    RuleStanding,
    RuleState,
    decline,
    declined,
    enforce,
    groups_of,
    standing_of,
    standings,
)
from muster.guard.replay import Firing

__all__ = [
    "FIRINGS_NEEDED",
    "SESSIONS_NEEDED",
    "Bypass",
    "Compliance",
    "Firing",
    "FiringGroup",
    "FiringLabel",
    "RuleStanding",
    "RuleState",
    "by_project",
    "bypasses",
    "compliance_of",
    "decline",
    "declined",
    "enforce",
    "find_group",
    "firings_of",
    "groups_of",
    "in_project",
    "judge_bypass",
    "label",
    "standing_of",
    "standings",
    "turn_of_bypass",
    "turn_of_group",
]
