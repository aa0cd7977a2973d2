"""VS Code's hook payloads and answers."""

import os

from muster.agents.vscode.signs import TERMINALS, is_vscode, own_id
from muster.agents.wire import HookCall, Wire, first_text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping

_BRIEF_BYTES = 300_000


class AgentWire(Wire):
    shell_tools = TERMINALS
    runs_others_hooks = True

    def ignores(self, payload: "Mapping[str, object]", env: "Mapping[str, str]") -> bool:
        """Copilot CLI runs this file too, but tells its own hooks more."""
        cli = bool(env.get("COPILOT_CLI")) or first_text(payload, "tool_name")[:1].isupper()
        return cli and not is_vscode(payload)

    def read(self, call: HookCall, payload: "Mapping[str, object]") -> None:
        super().read(call, payload)
        call.call = own_id(call.call)  # as in its log, or a firing would count twice
        if call.name == "result" and call.shell:  # it comes with no exit code
            call.outcome, call.output = "no result", first_text(payload, "tool_response")

    def read_tool(self, call: HookCall, tool: str, arguments: "Mapping[str, object]") -> None:
        if isinstance(edits := arguments.get("replacements"), list):
            named = (first_text(edit, "filePath") for edit in edits if isinstance(edit, dict))
            call.paths = tuple(filter(None, named))
        elif tool == "create_and_run_task" and isinstance(task := arguments.get("task"), dict):
            words = task["args"] if isinstance(task.get("args"), list) else []
            call.command = " ".join([first_text(task, "command"), *map(str, words)]).strip()
            call.shell = self.shell(tool)
        elif tool != "run_vscode_command":  # one of the editor's own, and no shell's
            super().read_tool(call, tool, arguments)

    def is_brief(self, call: HookCall) -> bool:
        """By then the transcript has the call that gave it."""
        try:
            with open(call.transcript, "rb") as log:
                log.seek(max(os.fstat(log.fileno()).st_size - _BRIEF_BYTES, 0))
                lines = log.read().decode("utf-8", "replace").split("\n")
        except (OSError, ValueError):
            return False
        if not (asking := [line for line in lines if 'Subagent"' in line or 'subagent"' in line]):
            return False
        from muster.logs.fields import table, tables

        events = [table(table(line).get("data")) for line in asking]
        calls = [one for data in events for one in (data, *tables(data.get("toolRequests")))]
        briefs = (first_text(table(one.get("arguments")), "prompt", "query") for one in calls)
        return call.prompt.strip() in map(str.strip, briefs)

    def attended(self, call: HookCall, env: "Mapping[str, str]") -> bool:
        return True

    def sent_back(self, call: HookCall) -> dict[str, object]:
        fields = super().sent_back(call)
        return {"hookSpecificOutput": {"hookEventName": "Stop", **fields}} if fields else {}
