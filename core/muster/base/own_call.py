"""How Muster knows its own calls to an agent, which must fire no hook and never be mined."""

VARIABLE = "MUSTER_MODEL_CALL"
"""Set in the model command's environment. A hook that finds it does nothing."""

FIRST_LINE = "[muster model call]"
"""Opens every prompt. A session whose first message holds it is not history."""
