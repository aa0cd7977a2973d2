"""Claude Code's hook payloads and answers: the shared protocol is its own."""

import os

from muster.agents.wire import HookCall, Wire, first_text
from muster.base.folders import user_folder

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping


class AgentWire(Wire):
    shell_tools = ("bash", "powershell")

    def caller(self, payload: "Mapping[str, object]") -> str:
        """Claude Code sends no time, and capitalises its events and its own tools."""
        if "cursor_version" in payload:
            return "cursor"
        tool = first_text(payload, "tool_name")
        foreign = (tool[:1].islower() and not tool.startswith("mcp__")) or (
            "hookEventName" in payload or first_text(payload, "hook_event_name")[:1].islower()
        )
        if foreign or "timestamp" in payload:
            from muster.agents.vscode.signs import is_vscode

            if is_vscode(payload):
                return "vscode"
        return "unknown" if foreign else ""

    def shell(self, tool: str) -> str:
        return "bash" if tool == "monitor" else super().shell(tool)  # on Windows too

    def user_settings(self, env: "Mapping[str, str]") -> str:
        folder = os.path.expanduser(env.get("CLAUDE_CONFIG_DIR") or ".claude")
        return os.path.join(user_folder(env), folder, "settings.json")

    def subagent_log(self, call: HookCall) -> str:
        session = call.transcript.removesuffix(".jsonl")
        return os.path.join(session, "subagents", f"agent-{os.path.basename(call.subagent)}.jsonl")

    def attended(self, call: HookCall, env: "Mapping[str, str]") -> bool:
        """`claude -p` and the SDKs name themselves `sdk-…`."""
        return not env.get("CLAUDE_CODE_ENTRYPOINT", "sdk").startswith("sdk")
