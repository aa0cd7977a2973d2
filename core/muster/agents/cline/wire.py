"""What Muster's plugin sends from Cline."""

import os

from muster.agents.tool_command import command_of
from muster.agents.wire import PLUGIN_HEARD, HookCall, Wire, first_text, system_shell
from muster.base.errors import MusterError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping


class AgentWire(Wire):
    shell_tools = ("run_commands",)
    heard = PLUGIN_HEARD

    def read_tool(self, call: HookCall, tool: str, arguments: "Mapping[str, object]") -> None:
        """One call runs several commands, or reads several files."""
        if tool in self.shell_tools:
            given = arguments.get("commands", [arguments])
            each = given if isinstance(given, list) else [given]
            lines = (command_of(tool, o if isinstance(o, dict) else {"command": o}) for o in each)
            if not (command := "\n".join(filter(None, lines))):
                raise MusterError(f"the agent's {tool} call held no command")
            call.shell, call.command = system_shell(), command
        elif isinstance(files := arguments.get("files"), list):
            call.paths = tuple(first_text(one, "path") for one in files if isinstance(one, dict))
        else:
            super().read_tool(call, tool, arguments)

    def subagent_log(self, call: HookCall) -> str:
        """The plugin's copy, since Cline's own is empty while the subagent works."""
        return call.transcript or f"{os.path.basename(call.subagent)}.messages.json"
