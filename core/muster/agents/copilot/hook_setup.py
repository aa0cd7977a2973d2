"""Copilot CLI reads a folder of hook files, so Muster has one of its own."""

from collections.abc import Mapping

from muster.agents.hook_setup import TIMEOUT_SECONDS, HookSetup, json_object


class AgentHooks(HookSetup):
    file = "hooks/muster.json"
    own_file = True
    header: Mapping[str, object] = {"version": 1}
    events: Mapping[str, str] = {
        "start": "sessionStart",
        "prompt": "userPromptSubmitted",
        "tool": "preToolUse",
        "stop": "agentStop",
        "compact": "preCompact",  # it reports no session start after a compaction
    }
    logs = "session-state/*"
    after_install = "Restart Copilot CLI: it reads its hooks only when it starts."

    def command_keys(self) -> dict[str, str]:
        """Both: given only the other system's, it fails the hook and denies the tool."""
        return {"bash": "bash", "powershell": "powershell"}

    def entry(self, commands: Mapping[str, str]) -> dict[str, object]:
        return {"type": "command", **commands, "timeoutSec": TIMEOUT_SECONDS}

    def trial_payload(self, session: str, folder: str, command: str) -> dict[str, object]:
        return {
            "sessionId": session,
            "cwd": folder,
            "toolName": "bash",
            "toolArgs": {"command": command, "description": "Run a command"},
        }

    def denies(self, output: str) -> bool:
        return json_object(output).get("permissionDecision") == "deny"
