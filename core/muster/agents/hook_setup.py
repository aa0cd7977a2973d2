"""What the installer must know of an agent: its settings entry, and how it behaves in a trial."""

import json
from collections.abc import Mapping
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any

from muster.agents.profiles import agent_folder
from muster.agents.registry import NAMES
from muster.agents.wire import system_shell, wire_of
from muster.base.home import Home

TIMEOUT_SECONDS = 10


class HookSetup:
    """The settings that most agents share. Each one's `AgentHooks` overrides what differs."""

    file: str
    """From the agent's folder."""
    own_file = False
    """The file is Muster's by name, and not one that the person keeps settings in."""
    plugin = False
    """The file is JavaScript, made from the `plugin.js` in the agent's folder here."""
    comments = False
    """The agent allows comments in it."""
    header: Mapping[str, object] = {}
    """Keys that the file needs beside "hooks"."""
    events: Mapping[str, str] = {
        "start": "SessionStart",
        "prompt": "UserPromptSubmit",
        "tool": "PreToolUse",
        "stop": "Stop",
    }
    """Muster's name for each event, and the agent's."""
    more_events: tuple[tuple[str, str], ...] = ()
    """Further pairs, where the agent has two events for one of Muster's."""
    shell_tool = "Bash"
    """As its payloads spell it."""
    logs: str
    """Matches the session logs in the agent's folder, unless its profile has a `session_log`."""
    logs_outcomes = True
    """Those logs say how a command ended."""
    borrows: tuple[str, ...] = ()
    """The agents whose hooks it can run too."""
    after_install: str
    """What the person must still do."""
    after_removal = ""
    """What the person should know, if the file stays."""

    def path(self, home: Home, agent: str) -> Path:
        """Of the file that holds the hooks."""
        return agent_folder(home, agent) / self.file

    def shell(self) -> str:
        """The one that runs this agent's hooks on this system."""
        return system_shell()

    def bash(self) -> str | None:
        """The program that runs a command written for "bash"."""
        return "/bin/sh"

    def command_keys(self) -> dict[str, str]:
        """For each shell that an entry has a command for, the key that holds it."""
        return {self.shell(): "command"}

    def shell_choice(self) -> dict[str, str]:
        """What stands beside the command, if the agent must be told which shell it is for."""
        return {}

    def entry(self, commands: Mapping[str, str]) -> dict[str, object]:
        """What is added to an event's list."""
        return {"hooks": [{"type": "command", **commands, "timeout": TIMEOUT_SECONDS}]}

    def off_switch(self, settings: Mapping[str, Any]) -> str:
        """The setting in the same file that keeps the hooks from running, if one does."""
        return "disableAllHooks" if settings.get("disableAllHooks") is True else ""

    def trusts(self, file: Path, place: tuple[str | int, ...]) -> bool:
        """Whether the agent will run the pre-tool hook that stands at this place in the file."""
        return True

    def package_record(self, folder: Path) -> Path | None:
        """A file that the agent writes on installing Muster's plugin, if that is turned on."""
        return None

    def in_log_name(self, session: str) -> str:
        """The part of a session's id that its log is named by."""
        return session

    def trial_payload(self, session: str, folder: str, command: str) -> dict[str, object]:
        """What the real client sends before a shell command. Copy it from a recording."""
        return {
            "session_id": session,
            "cwd": folder,
            **({} if self.plugin else {"hook_event_name": self.events["tool"]}),
            "tool_name": self.shell_tool,
            "tool_input": self.tool_input(command),
        }

    def tool_input(self, command: str) -> dict[str, object]:
        return {"command": command}

    def denies(self, output: str) -> bool:
        """Whether the real client would stop the command. Never derive this from the wire."""
        return nested_denial(json_object(output))


class PluginSetup(HookSetup):
    """For an agent that loads a plugin. Muster's speaks the shared protocol on its behalf."""

    own_file = plugin = True


@cache
def hook_setups() -> Mapping[str, HookSetup]:
    """Of every agent that has a wire, in the registry's order."""
    wired = filter(wire_of, NAMES)
    return {name: import_module(f"muster.agents.{name}.hook_setup").AgentHooks() for name in wired}


def json_object(output: str) -> dict[str, Any]:
    """Empty unless the whole output is one object: clients ignore an answer with a stray line."""
    try:
        answer = json.loads(output)
    except ValueError:
        return {}
    return answer if isinstance(answer, dict) else {}


def json_in(file: Path) -> dict[str, Any]:
    """Empty if the file is missing or damaged."""
    try:
        return json_object(file.read_text(encoding="utf-8-sig", errors="replace"))
    except OSError:
        return {}


def nested_denial(answer: Mapping[str, Any]) -> bool:
    inner = answer.get("hookSpecificOutput")
    return (
        isinstance(inner, dict)
        and inner.get("hookEventName") == "PreToolUse"
        and inner.get("permissionDecision") == "deny"
        and bool(inner.get("permissionDecisionReason"))
    )
