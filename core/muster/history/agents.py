"""Where each agent keeps its files."""

from pathlib import Path

from muster.base.home import Home

_VARIABLES = {"claude": "CLAUDE_CONFIG_DIR", "codex": "CODEX_HOME", "copilot": "COPILOT_HOME"}


def agent_folder(home: Home, agent: str) -> Path:
    if agent == "gemini":  # its variable names the folder above
        return home.expand(home.env.get("GEMINI_CLI_HOME") or "~") / ".gemini"
    return home.expand(home.env.get(_VARIABLES[agent]) or f".{agent}")
