"""Codex's hook payloads and answers. It lets a command run if the answer has one key too many."""

from muster.agents.wire import HookCall, Wire, system_shell

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping


class AgentWire(Wire):
    shell_tools = ("bash", "powershell")

    def shell(self, tool: str) -> str:
        return system_shell() if tool == "bash" else tool  # on Windows, its Bash is PowerShell

    def attended(self, call: HookCall, env: "Mapping[str, str]") -> bool:
        """The log's first record says what began the session."""
        import re

        try:
            with open(call.transcript, "rb") as log:
                first = log.readline(100_000)
        except OSError:
            return False
        return re.search(rb'"source": ?"(cli|vscode)"', first) is not None
