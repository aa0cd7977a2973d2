"""What Muster's plugin sends from OpenCode."""

import os

from muster.agents.wire import PLUGIN_HEARD, HookCall, Wire, first_text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping


class AgentWire(Wire):
    shell_tools = ("bash", "shell")
    heard = PLUGIN_HEARD
    sends_back = False

    def read(self, call: HookCall, payload: "Mapping[str, object]") -> None:
        super().read(call, payload)
        inner = call.prompt[1:-1]
        if call.prompt == f'"{inner}"' and '"' not in inner.replace('\\"', ""):
            call.prompt = inner.replace('\\"', '"')  # `opencode run` quotes its argument

    def read_tool(self, call: HookCall, tool: str, arguments: "Mapping[str, object]") -> None:
        if patch := first_text(arguments, "patchText"):
            tool, arguments = "apply_patch", {"patch": patch}
        super().read_tool(call, tool, arguments)
        if tool in self.shell_tools and (folder := first_text(arguments, "workdir")):
            call.folder = os.path.normpath(os.path.join(call.folder, folder))
