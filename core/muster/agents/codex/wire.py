"""Codex's hook payloads and answers. It lets a command run if the answer has one key too many."""

from muster.agents.wire import Wire, system_shell


class AgentWire(Wire):
    shell_tools = ("bash", "powershell")

    def shell(self, tool: str) -> str:
        return system_shell() if tool == "bash" else tool  # on Windows, its Bash is PowerShell
