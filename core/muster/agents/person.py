"""Whether a person is at the terminal, rather than an agent or a script.

This stops an agent that is merely eager. One that sets out to pass for a person can.
"""

import sys
from collections.abc import Mapping

from muster.agents import unsupported
from muster.agents.profiles import profiles

_SCRIPTS = {"MUSTER_MODEL_CALL": "Muster's own model call", "CI": "a CI job"}


def absence(env: Mapping[str, str]) -> str:
    """Why the caller is not a person at a terminal; empty when it is one."""
    # An agent may run its commands in a pseudo-terminal, but it marks their environment.
    marks = {name: one.title for one in profiles().values() for name in one.marks}
    for name, caller in (marks | unsupported.MARKS | _SCRIPTS).items():
        if env.get(name, "").lower() not in ("", "0", "false"):
            return f"this is running inside {caller} ({name} is set)"
    if not all(stream and stream.isatty() for stream in (sys.stdin, sys.stderr)):
        return "there is no terminal to ask at"
    return ""


def calling_session(env: Mapping[str, str]) -> str:
    """The id of the agent's session that this command runs in, where the agent tells."""
    names = sorted(one.session_variable for one in profiles().values() if one.session_variable)
    return next((env[name] for name in names if env.get(name)), "")
