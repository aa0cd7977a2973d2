"""Qwen Code's hook payloads and answers.

Text given at a session's start is lost when the session is resumed, so it goes with the next
prompt. Text given before a tool is ignored.
"""

import os

from muster.agents.wire import HookCall, Wire, first_text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping

_HEARD = {"prompt": "UserPromptSubmit", "result": "PostToolUse"}


class AgentWire(Wire):
    shell_tools = ("run_shell_command",)
    heard: "Mapping[str, str]" = _HEARD

    def read(self, call: HookCall, payload: "Mapping[str, object]") -> None:
        """The prompt hook also runs after each tool, and for text that a model wrote."""
        super().read(call, payload)
        if payload.get("hook_event_name") == "PostToolUseFailure":
            self.heard = {"result": "PostToolUseFailure"}
        call.call = first_text(payload, "tool_call_id")  # the one in its log
        typed = first_text(payload, "submitted_prompt")
        call.typed, call.prompt = bool(typed), typed or call.prompt

    def read_tool(self, call: HookCall, tool: str, arguments: "Mapping[str, object]") -> None:
        super().read_tool(call, tool, arguments)
        if call.shell and (folder := first_text(arguments, "directory")):
            call.folder = os.path.normpath(os.path.join(call.folder, folder))

    def subagent_log(self, call: HookCall) -> str:
        session, subagent = map(os.path.basename, (call.session, call.subagent))
        return os.path.join("..", "subagents", session, f"agent-{subagent}.jsonl")
