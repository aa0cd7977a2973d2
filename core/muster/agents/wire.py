"""How an agent talks to a hook: its payload becomes a call, and the call's answer becomes text.

The pre-tool hook imports this and one agent's `wire.py`, so both import next to nothing.
"""

import os
import sys

from muster.agents.registry import NAMES
from muster.base.errors import MusterError
from muster.base.lean_json import dumps, loads

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping

_HEARD = {"start": "SessionStart", "prompt": "UserPromptSubmit", "tool": "PreToolUse"}
PLUGIN_HEARD = {"prompt": "UserPromptSubmit", "tool": "PreToolUse"}
"""A plugin gives the start-up context with the first prompt."""
_PATH_KEYS = ("file_path", "path", "notebook_path", "filePath")
_PATCH_LINES = ("*** Add File: ", "*** Update File: ", "*** Delete File: ", "*** Move to: ")


class HookCall:
    """What an agent told a hook, in one vocabulary, and what the hook has to say to it."""

    name = ""
    """Muster's name for the event: start, prompt, tool, result, subagent, compact or stop."""
    session = subagent = folder = transcript = ""
    source = prompt = closing = ""
    """How a session began, what the person typed, and the agent's last words."""
    typed = True
    """False where the agent does not vouch that the prompt is the person's."""
    continued = False
    """Another hook has forced this turn."""
    call = shell = command = ""
    paths: tuple[str, ...] = ()
    outcome = output = ""
    exit_code: int | None = None
    """How the call ended, from an agent whose log will not say. `outcome` is an `Outcome`."""
    unread_shell = ""
    """The name of a tool that seems to be a shell, but whose command was not found."""

    denial = context = notice = ""
    """The answer: why the call is refused, what the model is told, what the person is shown."""
    send_back = ""
    """At stop: why the agent must go on."""


class Wire:
    """The protocol that most agents share. Each one's `AgentWire` overrides what differs.

    One is made for each call. No answer is ever "allow": that would skip the permission prompt.
    """

    shell_tools: tuple[str, ...] = ()
    """In lower case."""
    heard: "Mapping[str, str]" = _HEARD
    """The events whose answer can tell the model something, with the agent's name for each."""
    sends_back = True
    """An answer at stop can make the model take another turn."""

    runs_others_hooks = False
    """So one call may arrive twice."""

    def caller(self, payload: "Mapping[str, object]") -> str:
        """The name of another agent, if the payload shows that it is running this one's hooks."""
        return ""

    def ignores(self, payload: "Mapping[str, object]", env: "Mapping[str, str]") -> bool:
        """Whether the caller is an agent that only its own hooks should answer."""
        return False

    def is_brief(self, call: HookCall) -> bool:
        """Whether a prompt with no sign of a subagent is one's brief all the same."""
        return False

    def read(self, call: HookCall, payload: "Mapping[str, object]") -> None:
        """Either spelling: an agent that runs another's hooks keeps its own."""
        call.session = first_text(payload, "parentAgentId", "session_id", "sessionId")
        call.subagent = first_text(payload, "agent_id", "agentId")
        call.folder = first_text(payload, "cwd") or os.getcwd()
        call.transcript = first_text(payload, "transcript_path", "transcriptPath")
        call.source, call.prompt = first_text(payload, "source"), first_text(payload, "prompt")
        call.closing = first_text(payload, "last_assistant_message")
        call.continued = payload.get("stop_hook_active") is True
        call.call = first_text(payload, "tool_use_id")
        if tool := first_text(payload, "tool_name", "toolName").lower():
            given = payload.get("tool_input", payload.get("toolArgs"))
            if isinstance(given, str):  # JSON inside a string, or a bare patch
                given = loads(given) if given.lstrip().startswith("{") else {"input": given}
            self.read_tool(call, tool, given if isinstance(given, dict) else {})

    def read_tool(self, call: HookCall, tool: str, arguments: "Mapping[str, object]") -> None:
        if tool in self.shell_tools:
            if not isinstance(command := arguments.get("command"), str):
                raise MusterError(f"the agent's {tool} call held no command")
            call.shell, call.command = self.shell(tool), command
        elif tool == "apply_patch":
            lines = first_text(arguments, "command", "input", "patch").split("\n")
            named = (line for line in lines if line.startswith(_PATCH_LINES))
            call.paths = tuple(line.partition(": ")[2].strip() for line in named)
        else:
            from muster.agents.tool_command import command_of, seems_a_shell

            path, command = first_text(arguments, *_PATH_KEYS), command_of(tool, arguments)
            if path and " " not in command:  # an editor's `command` is one word, such as "view"
                call.paths = (path,)
            elif command:
                kind = "powershell" if "powershell" in tool or "pwsh" in tool else tool
                # On Windows too: a list of words comes quoted for bash, and a language may name it.
                posix = command[0] == "'" or arguments.get("language") in ("sh", "bash", "zsh")
                call.shell = "bash" if posix and kind != "powershell" else self.shell(kind)
                call.command = command
                if folder := first_text(arguments, "cwd", "workdir", "working_directory", "path"):
                    call.folder = os.path.normpath(os.path.join(call.folder, folder))
            elif seems_a_shell(tool):
                call.unread_shell = tool

    def shell(self, tool: str) -> str:
        """A tool that is named after no shell runs the system's own."""
        return tool if tool in ("bash", "powershell") else system_shell()

    def user_settings(self, env: "Mapping[str, str]") -> str:
        """Where `hooks install` writes, if the agent has a plugin, which must find it quickly."""
        return ""

    def live_log(self, call: HookCall) -> str:
        """The session's log, from the agent's folder, for a payload that names none."""
        return ""

    def subagent_log(self, call: HookCall) -> str:
        """The calling subagent's own log, if it has one. It may be relative to its parent's."""
        return ""

    def attended(self, call: HookCall, env: "Mapping[str, str]") -> bool:
        """Whether this is known to be a person's session, and no scripted run."""
        return False

    def answer(self, call: HookCall) -> str:
        answer = (
            self.nested(call)
            | self.sent_back(call)
            | (self.shown(call.notice) if call.notice else {})
        )
        return dumps(answer) if answer else ""

    def sent_back(self, call: HookCall) -> dict[str, object]:
        """An answer at stop that makes the model take another turn."""
        return {"decision": "block", "reason": call.send_back} if call.send_back else {}

    def shown(self, line: str) -> dict[str, object]:
        """An answer that the person sees and the model does not."""
        return {"systemMessage": line}

    def verdict(self, call: HookCall) -> dict[str, object]:
        if call.denial:
            return {"permissionDecision": "deny", "permissionDecisionReason": call.denial}
        return {"additionalContext": call.context} if call.context else {}

    def nested(self, call: HookCall) -> dict[str, object]:
        if fields := self.verdict(call):
            name = _HEARD["tool"] if call.denial else self.heard[call.name]
            return {"hookSpecificOutput": {"hookEventName": name, **fields}}
        return {}


def wire_of(agent: str) -> Wire | None:
    """None for an agent that has no hooks, or that only a later Muster knows."""
    module = f"muster.agents.{agent}.wire"
    try:
        return __import__(module, fromlist=["AgentWire"]).AgentWire() if agent in NAMES else None
    except ModuleNotFoundError as error:
        if error.name != module:
            raise
        return None


def system_shell() -> str:
    return "powershell" if sys.platform == "win32" else "bash"


def first_text(fields: "Mapping[str, object]", *keys: str) -> str:
    return next((text for key in keys if isinstance(text := fields.get(key), str) and text), "")
