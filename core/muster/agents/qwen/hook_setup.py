"""Qwen Code's hooks go into the person's settings."""

from collections.abc import Mapping

from muster.agents.hook_setup import HookSetup, json_object, nested_denial


class AgentHooks(HookSetup):
    file = "settings.json"
    comments = True
    events: Mapping[str, str] = {**HookSetup.events, "result": "PostToolUse"}
    more_events = (("result", "PostToolUseFailure"),)
    after_install = "Restart Qwen Code, so that open sessions get their start-up context."

    def trial_payload(self, session: str, folder: str, command: str) -> dict[str, object]:
        return {
            "session_id": session,
            "cwd": folder,
            "hook_event_name": "PreToolUse",
            "tool_name": "run_shell_command",
            "tool_input": {"command": command, "is_background": False},
        }

    def denies(self, output: str) -> bool:
        return nested_denial(json_object(output))
