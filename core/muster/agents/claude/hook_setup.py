"""Claude Code's hooks go into the person's settings."""

from muster.agents.hook_setup import HookSetup, json_object, nested_denial


class AgentHooks(HookSetup):
    file = "settings.json"
    logs = "projects/*/*.jsonl"
    after_install = "Restart open Claude Code sessions, so that they get their start-up context."

    def shell(self) -> str:
        return "bash"  # on Windows, Git Bash

    def trial_payload(self, session: str, folder: str, command: str) -> dict[str, object]:
        return {
            "session_id": session,
            "cwd": folder,
            "hook_event_name": "PreToolUse",
            "tool_name": "Bash",
            "tool_input": {"command": command, "description": "Run a command"},
            "tool_use_id": "toolu_0",
        }

    def denies(self, output: str) -> bool:
        return nested_denial(json_object(output))
