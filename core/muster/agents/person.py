"""Whether a person is at the terminal, rather than an agent or a script.

This stops an agent that is merely eager. One that sets out to pass for a person can.
"""

import sys
from collections.abc import Mapping

# An agent may run its commands in a pseudo-terminal, but it marks their environment.
_MARKS = {
    "CLAUDECODE": "Claude Code",
    "COPILOT_CLI": "Copilot CLI",
    "COPILOT_AGENT_SESSION_ID": "Copilot CLI",
    "CODEX_THREAD_ID": "Codex",
    "CODEX_SANDBOX": "Codex",
    "CODEX_SANDBOX_NETWORK_DISABLED": "Codex",
    "CODEX_CI": "Codex",
    "GEMINI_CLI": "Gemini CLI",
    "CURSOR_AGENT": "Cursor",
    "OPENCODE": "OpenCode",
    "AI_AGENT": "an agent",
    "MUSTER_MODEL_CALL": "Muster's own model call",
    "CI": "a CI job",
}
_SESSION_IDS = ("CLAUDE_CODE_SESSION_ID", "CODEX_THREAD_ID", "COPILOT_AGENT_SESSION_ID")


def absence(env: Mapping[str, str]) -> str:
    """Why the caller is not a person at a terminal; empty when it is one."""
    for name, caller in _MARKS.items():
        if env.get(name, "").lower() not in ("", "0", "false"):
            return f"this is running inside {caller} ({name} is set)"
    if not all(stream and stream.isatty() for stream in (sys.stdin, sys.stderr)):
        return "there is no terminal to ask at"
    return ""


def calling_session(env: Mapping[str, str]) -> str:
    """The id of the agent's session that this command runs in, where the agent tells."""
    return next((env[name] for name in _SESSION_IDS if env.get(name)), "")
