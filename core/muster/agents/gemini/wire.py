"""Gemini CLI's hook payloads and answers.

The model is told nothing at a session's start: a headless run puts that text before the prompt,
and the next resume then drops the prompt. Text given before a tool is ignored.
"""

import os

from muster.agents.wire import HookCall, Wire, first_text
from muster.base.folders import user_folder
from muster.base.lean_json import dumps

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping

_HEARD = {"prompt": "BeforeAgent", "result": "AfterTool"}


class AgentWire(Wire):
    shell_tools = ("run_shell_command",)
    heard: "Mapping[str, str]" = _HEARD

    def read(self, call: HookCall, payload: "Mapping[str, object]") -> None:
        """`prompt_response` joins all that was said in the turn, so it is not the closing."""
        super().read(call, payload)
        if call.prompt.startswith("<hook_context>"):  # another hook's words, not the person's
            call.prompt = call.prompt.partition("</hook_context>")[2].lstrip()

    def read_tool(self, call: HookCall, tool: str, arguments: "Mapping[str, object]") -> None:
        super().read_tool(call, tool, arguments)
        if call.shell and (folder := first_text(arguments, "dir_path")):
            call.folder = os.path.normpath(os.path.join(call.folder, folder))

    def user_settings(self, env: "Mapping[str, str]") -> str:
        above = os.path.expanduser(env.get("GEMINI_CLI_HOME", ""))
        return os.path.join(user_folder(env), above, ".gemini", "settings.json")

    def answer(self, call: HookCall) -> str:
        if reason := call.denial or call.send_back:
            return dumps({"decision": "deny", "reason": reason})
        return super().answer(call)
