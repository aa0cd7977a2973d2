"""Claude Code's hooks go into the person's settings."""

from pathlib import Path

from muster.agents.hook_setup import HookSetup, json_in, json_object, nested_denial


class AgentHooks(HookSetup):
    file = "settings.json"
    logs = "projects/*/*.jsonl"
    after_install = "Restart open Claude Code sessions, so that they get their start-up context."

    def shell(self) -> str:
        return "bash"  # on Windows, Git Bash

    def package_record(self, folder: Path) -> Path | None:
        plugins = json_in(folder / self.file).get("enabledPlugins")
        listed = plugins.items() if isinstance(plugins, dict) else ()
        enabled = any(on and name.startswith("muster@") for name, on in listed)
        return folder / "plugins" / "installed_plugins.json" if enabled else None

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
