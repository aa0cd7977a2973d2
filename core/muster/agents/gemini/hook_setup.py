"""Gemini CLI's hooks go into the person's settings."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from muster.agents.hook_setup import TIMEOUT_SECONDS, HookSetup, json_in, json_object

_NAME = "muster"
"""What Gemini CLI shows while a hook runs, and what `/hooks disable` takes."""


class AgentHooks(HookSetup):
    file = "settings.json"
    comments = True
    shell_tool = "run_shell_command"
    # PreCompress is of no use: it comes before every call to the model, compression or not.
    events: Mapping[str, str] = {
        "start": "SessionStart",
        "prompt": "BeforeAgent",
        "tool": "BeforeTool",
        "result": "AfterTool",
        "stop": "AfterAgent",
    }
    logs = "tmp/*/chats/session-*"
    after_install = "Restart Gemini CLI: it reads its hooks only when it starts."

    def entry(self, commands: Mapping[str, str]) -> dict[str, object]:
        milliseconds = TIMEOUT_SECONDS * 1000
        return {"hooks": [{"type": "command", "name": _NAME, **commands, "timeout": milliseconds}]}

    def off_switch(self, settings: Mapping[str, Any]) -> str:
        if not isinstance(config := settings.get("hooksConfig"), dict):
            return ""
        if config.get("enabled") is False:
            return "hooksConfig.enabled"
        disabled = config.get("disabled")
        return "hooksConfig.disabled" if isinstance(disabled, list) and _NAME in disabled else ""

    def package_record(self, folder: Path) -> Path | None:
        """An override is a pattern of folders, and `!` turns the extension off in them."""
        extensions = folder / "extensions"
        ours = json_in(extensions / "extension-enablement.json").get(_NAME)
        overrides = ours.get("overrides") if isinstance(ours, dict) else None
        if isinstance(overrides, list) and {str(one)[:1] for one in overrides} == {"!"}:
            return None
        return extensions / _NAME / ".gemini-extension-install.json"

    def in_log_name(self, session: str) -> str:
        return session[:8]

    def denies(self, output: str) -> bool:
        return json_object(output).get("decision") in ("deny", "block")
