"""Cursor's hooks go into the person's `hooks.json`."""

from collections.abc import Mapping

from muster.agents.hook_setup import TIMEOUT_SECONDS, HookSetup, json_object


class AgentHooks(HookSetup):
    file = "hooks.json"
    header: Mapping[str, object] = {"version": 1}
    events: Mapping[str, str] = {
        "start": "sessionStart",
        "prompt": "beforeSubmitPrompt",
        "tool": "preToolUse",
        "result": "postToolUse",
        "stop": "stop",
    }
    more_events = (("result", "postToolUseFailure"),)
    logs = "projects/*/agent-transcripts/*"
    logs_outcomes = False
    borrows = ("claude",)
    after_install = "Restart Cursor, and any of its sessions that are open in a terminal."

    def entry(self, commands: Mapping[str, str]) -> dict[str, object]:
        return {**commands, "timeout": TIMEOUT_SECONDS}

    def trial_payload(self, session: str, folder: str, command: str) -> dict[str, object]:
        return {
            "session_id": session,
            "cwd": "",
            "workspace_roots": [folder],
            "cursor_version": "2026.09.28",
            "hook_event_name": "preToolUse",
            "tool_name": "Shell",
            "tool_input": {"command": command, "cwd": ""},
        }

    def denies(self, output: str) -> bool:
        return json_object(output).get("permission") == "deny"
