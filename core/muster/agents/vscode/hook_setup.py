"""VS Code reads Copilot CLI's folder of hook files, so Muster has one of its own there."""

from collections.abc import Mapping
from pathlib import Path

from muster.agents.hook_setup import TIMEOUT_SECONDS, HookSetup
from muster.base.home import Home


class AgentHooks(HookSetup):
    file = ".copilot/hooks/muster-vscode.json"
    own_file = True
    shell_tool = "run_in_terminal"
    events: Mapping[str, str] = {
        **HookSetup.events,
        "result": "PostToolUse",
        "subagent": "SubagentStart",
    }
    logs = "workspaceStorage/*/chatSessions/*"
    borrows = ("copilot", "claude")
    after_install = "Restart VS Code. Its setting chat.useHooks must be on."

    def path(self, home: Home, agent: str) -> Path:
        return home.user / self.file

    def entry(self, commands: Mapping[str, str]) -> dict[str, object]:
        return {"type": "command", **commands, "timeout": TIMEOUT_SECONDS}
