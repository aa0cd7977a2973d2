"""Where each agent keeps its files."""

from pathlib import Path

from muster.base.home import Home

AGENTS = ("claude", "copilot", "codex")
"""Those that Muster sets up, with hooks and instructions. Gemini's logs are only read."""

_VARIABLES = {"claude": "CLAUDE_CONFIG_DIR", "codex": "CODEX_HOME", "copilot": "COPILOT_HOME"}


def agent_folder(home: Home, agent: str) -> Path:
    if agent == "gemini":  # its variable names the folder above
        return home.expand(home.env.get("GEMINI_CLI_HOME") or "~") / ".gemini"
    return home.expand(home.env.get(_VARIABLES[agent]) or f".{agent}")


def found_agents(home: Home) -> list[str]:
    return [agent for agent in AGENTS if agent_folder(home, agent).is_dir()]
