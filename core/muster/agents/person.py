"""Whether a person is at the terminal, rather than an agent or a script.

This stops an agent that is merely eager. One that sets out to pass for a person can.
"""

import sys
from collections.abc import Mapping
from enum import StrEnum

from muster.agents import unsupported
from muster.agents.profiles import profiles

_SCRIPTS = {"MUSTER_MODEL_CALL": "Muster's own model call", "CI": "a CI job"}


class Actor(StrEnum):
    PERSON = "person"
    SCRIPT = "script"
    AGENT = "agent"


def caller(env: Mapping[str, str]) -> tuple[Actor, str]:
    """Who runs this command, and for an agent its title."""
    if mark := _first_set(env, _agent_marks()):
        return Actor.AGENT, _agent_marks()[mark]
    return Actor.SCRIPT if absence(env) else Actor.PERSON, ""


def absence(env: Mapping[str, str]) -> str:
    """Why the caller is not a person at a terminal; empty when it is one."""
    marks = _agent_marks() | _SCRIPTS
    if name := _first_set(env, marks):
        return f"this is running inside {marks[name]} ({name} is set)"
    if not all(stream and stream.isatty() for stream in (sys.stdin, sys.stderr)):
        return "there is no terminal to ask at"
    return ""


def calling_session(env: Mapping[str, str]) -> str:
    """The id of the agent's session that this command runs in, where the agent tells."""
    names = sorted(one.session_variable for one in profiles().values() if one.session_variable)
    return next((env[name] for name in names if env.get(name)), "")


def _agent_marks() -> dict[str, str]:
    """An agent may run its commands in a pseudo-terminal, but it marks their environment."""
    marks = {name: one.title for one in profiles().values() for name in one.marks}
    return marks | unsupported.MARKS


def _first_set(env: Mapping[str, str], names: Mapping[str, str]) -> str:
    return next((name for name in names if env.get(name, "").lower() not in ("", "0", "false")), "")
