"""Copilot CLI's hook payloads and answers."""

import os

from muster.agents.wire import HookCall, Wire
from muster.base.lean_json import dumps

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping


class AgentWire(Wire):
    shell_tools = ("bash", "powershell")
    _also_nested = True

    def caller(self, payload: "Mapping[str, object]") -> str:
        if "sessionId" in payload:
            return ""
        from muster.agents.vscode.signs import is_vscode

        return "vscode" if is_vscode(payload) else ""

    def read(self, call: HookCall, payload: "Mapping[str, object]") -> None:
        self._also_nested = "sessionId" not in payload or "hook_event_name" in payload
        super().read(call, payload)

    def live_log(self, call: HookCall) -> str:
        """Copilot names its log only at stop."""
        return os.path.join("session-state", os.path.basename(call.session), "events.jsonl")

    def answer(self, call: HookCall) -> str:
        """Copilot reads top-level keys. VS Code, which runs the same file, reads nested ones."""
        answer = (
            self.verdict(call)
            | self.sent_back(call)
            | (self.nested(call) if self._also_nested else {})
        )
        lines = [self.shown(call.notice) if call.notice else {}, answer]
        return "\n".join(dumps(line) for line in lines if line)

    def shown(self, line: str) -> dict[str, object]:
        return {"type": "progress", "message": line}
