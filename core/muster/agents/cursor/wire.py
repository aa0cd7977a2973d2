"""Cursor's hook payloads and answers. It has no way to show the person a line."""

import os
import time

from muster.agents.wire import HookCall, Wire, first_text
from muster.base.lean_json import dumps, loads

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping

_HEARD = {"start": "sessionStart", "result": "postToolUse"}
_EXITED = "Command failed with exit code "
_BRIEFED_WITHIN_SECONDS = 3_600


class AgentWire(Wire):
    shell_tools = ("shell",)
    heard: "Mapping[str, str]" = _HEARD
    runs_others_hooks = True

    def read(self, call: HookCall, payload: "Mapping[str, object]") -> None:
        """The hook runs in Cursor's own folder, and `cwd` is usually empty."""
        roots = payload.get("workspace_roots")
        root = str(roots[0]) if isinstance(roots, list) and roots else ""
        root = root[1:] if root[:1] + root[2:3] == "/:" else root  # /c:/Users on Windows
        super().read(call, {**payload, "cwd": os.path.join(root, first_text(payload, "cwd"))})
        call.folder = os.path.normpath(call.folder)
        call.session = call.session or first_text(payload, "conversation_id")
        call.continued = bool(payload.get("loop_count")) or payload.get("status") == "aborted"
        if call.name != "result" or payload.get("tool_name") in ("Read", "Grep"):
            return
        if payload.get("hook_event_name") == "postToolUseFailure":
            self.heard = {}
            self._read_failure(call, payload)
        else:
            self._read_result(call, payload)

    def read_tool(self, call: HookCall, tool: str, arguments: "Mapping[str, object]") -> None:
        super().read_tool(call, tool, arguments)
        if tool == "shell" and (folder := first_text(arguments, "working_directory", "cwd")):
            call.folder = os.path.join(call.folder, folder)

    def _read_result(self, call: HookCall, payload: "Mapping[str, object]") -> None:
        call.outcome = "no result" if call.shell else "ok"
        said = first_text(payload, "tool_output")
        if call.shell and said.startswith("{") and isinstance(result := loads(said), dict):
            call.output = first_text(result, "output", "stdout")
            if isinstance(code := result.get("exitCode"), int):
                call.outcome, call.exit_code = "ok", code

    def _read_failure(self, call: HookCall, payload: "Mapping[str, object]") -> None:
        call.outcome, call.output = "failed", first_text(payload, "error_message")
        if payload.get("failure_type") == "permission_denied":
            call.outcome = "denied"
        elif payload.get("is_interrupt") or payload.get("failure_type") == "timeout":
            call.outcome = "interrupted"
        elif (code := call.output.removeprefix(_EXITED)) != call.output and code.isdecimal():
            call.exit_code = int(code)

    def is_brief(self, call: HookCall) -> bool:
        """Only a request to remember is worth reading the project's recent transcripts for."""
        if "remember" not in call.prompt.lower():
            return False
        from pathlib import Path

        from muster.agents.cursor import neighbours

        projects = Path.home() / ".cursor" / "projects"
        folder = projects / neighbours.slug(call.folder) / neighbours.TRANSCRIPTS
        if call.transcript:
            folder = neighbours.transcripts_folder(Path(call.transcript))
        since = time.time() - _BRIEFED_WITHIN_SECONDS
        return bool(neighbours.briefed_by(folder, call.prompt.strip(), "", since))

    def attended(self, call: HookCall, env: "Mapping[str, str]") -> bool:
        """Its print mode calls no hook at stop."""
        return True

    def answer(self, call: HookCall) -> str:
        """Anything but nothing or one JSON object would deny the call."""
        if reason := call.denial:
            return dumps({"permission": "deny", "user_message": reason, "agent_message": reason})
        if call.send_back:
            return dumps({"followup_message": call.send_back})
        return dumps({"additional_context": call.context}) if call.context else ""

    def shown(self, line: str) -> dict[str, object]:
        """Only for the notice that Muster is gone, which the model can pass on."""
        return {"additional_context": line}
