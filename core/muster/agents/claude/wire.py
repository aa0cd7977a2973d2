"""Claude Code's hook payloads and answers: the shared protocol is its own."""

from muster.agents.wire import EDITOR_TERMINALS, Wire


class AgentWire(Wire):
    shell_tools = ("bash", "powershell", *EDITOR_TERMINALS)

    def shell(self, tool: str) -> str:
        return "bash" if tool == "monitor" else super().shell(tool)  # on Windows too
