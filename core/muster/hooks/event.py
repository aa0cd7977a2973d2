"""What an agent told a hook, in one vocabulary, and what the hook has to say to it."""

import os
import sys

from muster.base import hook_log
from muster.base.errors import MusterError, explain
from muster.base.folders import folders
from muster.base.lean_json import loads
from muster.base.redact import redact

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping

    from muster.base.home import Home
    from muster.context.already_sent import AlreadySent

_SHELL_TOOLS = ("bash", "powershell", "run_in_terminal", "runterminalcommand")
_PATH_KEYS = ("file_path", "path", "notebook_path", "filePath")
_PATCH_LINES = ("*** Add File: ", "*** Update File: ", "*** Delete File: ", "*** Move to: ")


class Event:
    session = subagent = folder = transcript = ""
    source = prompt = closing = ""
    """How a session began, what the person typed, and the agent's last words."""
    continued = False
    """Another hook has forced this turn."""
    call = shell = command = ""
    paths: tuple[str, ...] = ()
    claude_shaped = True

    denial = context = notice = ""
    """The answer: why the call is refused, what the model is told, what the person is shown."""

    def __init__(self, agent: str, name: str, env: "Mapping[str, str]") -> None:
        self.agent, self.name, self.env = agent, name, env
        self.config, self.data, self.cache = folders(env)

    def read(self, payload: "Mapping[str, object]") -> None:
        """Either spelling, from any agent: VS Code runs the hooks of the others with its own."""
        self.claude_shaped = "sessionId" not in payload or "hook_event_name" in payload
        self.session = _text(payload, "parentAgentId", "session_id", "sessionId")
        self.subagent = _text(payload, "agent_id", "agentId")
        self.folder = _text(payload, "cwd") or os.getcwd()
        self.transcript = _text(payload, "transcript_path", "transcriptPath")
        self.source, self.prompt = _text(payload, "source"), _text(payload, "prompt")
        self.closing = _text(payload, "last_assistant_message")
        self.continued = payload.get("stop_hook_active") is True
        self.call = _text(payload, "tool_use_id")
        if tool := _text(payload, "tool_name", "toolName").lower():
            self._read_tool(tool, payload.get("tool_input", payload.get("toolArgs")))

    def _read_tool(self, tool: str, given: object) -> None:
        if isinstance(given, str):  # older Copilots send JSON inside a string; a patch is bare
            given = loads(given) if given.lstrip().startswith("{") else {"input": given}
        arguments = given if isinstance(given, dict) else {}
        if tool in _SHELL_TOOLS:
            if not isinstance(arguments.get("command"), str):
                raise MusterError(f"the agent's {tool} call held no command")
            # On Windows, Codex and VS Code run PowerShell under another name.
            renamed = sys.platform == "win32" and (self.agent == "codex" or tool != "bash")
            self.shell = "powershell" if tool == "powershell" or renamed else "bash"
            self.command = arguments["command"]
        elif tool == "apply_patch":
            lines = _text(arguments, "command", "input", "patch").split("\n")
            named = (line for line in lines if line.startswith(_PATCH_LINES))
            self.paths = tuple(line.partition(": ")[2].strip() for line in named)
        elif path := _text(arguments, *_PATH_KEYS):
            self.paths = (path,)

    @property
    def given(self) -> "AlreadySent":
        from muster.context.already_sent import AlreadySent

        return AlreadySent(self.cache, self.session, self.subagent)

    @property
    def home(self) -> "Home":
        from muster.base.home import Home

        return Home.find(self.env)

    def tell(self, text: str) -> None:
        """Add to what the model is told."""
        self.context = "\n\n".join(filter(None, [self.context, text]))

    def log(self, kind: str, **fields: object) -> None:
        def append(folder: str, kind: str, **fields: object) -> None:
            hook_log.append(folder, kind, self.agent, self.session, self.folder, **fields)

        try:
            append(self.data, kind, **fields)
        except OSError as error:
            # The cache may be on another disk, and an import looks there too.
            cause = f"the hook log cannot be written: {explain(error).message}"
            try:
                append(self.cache, kind, **fields)
                append(self.cache, "failure", event=self.name, error=cause)
            except OSError:
                return

    def fail(self, error: Exception | str) -> None:
        if isinstance(error, OSError):
            error = explain(error)
        known = isinstance(error, MusterError | str)
        text = str(error) if known else f"{type(error).__name__}: {error}"
        self.log("failure", event=self.name, error=redact(text)[:1_000])


def _text(fields: "Mapping[str, object]", *keys: str) -> str:
    return next((text for key in keys if isinstance(text := fields.get(key), str) and text), "")
