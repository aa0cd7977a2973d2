"""Each agent's hook settings file, and Muster's entries in it."""

import json
import sys
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from muster.agents.profiles import agent_folder
from muster.base.document import Document
from muster.base.errors import MusterError
from muster.base.home import Home
from muster.base.json_text import appended, removed, replaced
from muster.base.typed_file import Trail, parse_json, problem
from muster.setup.hooks.installed_command import hook_command, is_ours

TIMEOUT_SECONDS = 10

_COMMAND_KEYS = ("command", "bash", "powershell")
_EVENTS = {
    "start": "SessionStart",
    "prompt": "UserPromptSubmit",
    "tool": "PreToolUse",
    "stop": "Stop",
}


@dataclass(frozen=True, slots=True)
class Client:
    title: str
    file: str
    logs: str
    """Matches the session logs in the agent's folder. Each has its session's id in its name."""
    events: Mapping[str, str]
    """Muster's name for each event, and the client's."""
    needs: str
    """What the person must still do after an install."""


# The others report a compaction as a session start. Copilot has an event of its own for it.
CLIENTS = {
    "claude": Client(
        "Claude Code",
        "settings.json",
        "projects/*/*.jsonl",
        _EVENTS,
        "Restart open Claude Code sessions, so that they get their start-up context.",
    ),
    "copilot": Client(
        "Copilot CLI",
        "hooks/muster.json",
        "session-state/*",
        {
            "start": "sessionStart",
            "prompt": "userPromptSubmitted",
            "tool": "preToolUse",
            "stop": "agentStop",
            "compact": "preCompact",
        },
        "Restart Copilot CLI: it reads its hooks only when it starts.",
    ),
    "codex": Client(
        "Codex",
        "hooks.json",
        "*sessions/**/*.jsonl*",
        _EVENTS,
        'Restart Codex and trust the hooks at "Hooks need review" (or with /hooks). '
        "Until then it skips them without a word.",
    ),
}


def hook_shell(agent: str) -> str:
    """The shell that runs this agent's hooks here. On Windows, Claude Code uses Git Bash."""
    return "powershell" if sys.platform == "win32" and agent != "claude" else "bash"


def hook_path(home: Home, agent: str) -> Path:
    return agent_folder(home, agent) / CLIENTS[agent].file


def read_settings(document: Document) -> dict[str, Any]:
    """The parsed file, refused unless hooks can be added to it without guessing."""
    if document.encoding != "utf-8":
        raise MusterError(
            f"{document.path} is saved as {document.encoding.upper()}",
            hint="Save it as UTF-8, which is what the agent reads.",
        )
    settings = parse_json(document) if document.text.strip() else {}
    if not isinstance(settings, dict):
        raise problem(document, (), "the settings must be a JSON object", "Mend the file.")
    hooks = settings.get("hooks", {})
    if not isinstance(hooks, dict):
        raise problem(document, ("hooks",), '"hooks" must be an object', "Mend or remove it.")
    return settings


def switched_off(document: Document) -> bool:
    return read_settings(document).get("disableAllHooks") is True


def installed_commands(document: Document, agent: str) -> dict[str, str]:
    """The command that the agent would run here, for each event that has one of Muster's."""
    settings = read_settings(document)
    key = hook_shell(agent) if agent == "copilot" else "command"
    return {
        event: str(_at(settings, found[0]).get(key, ""))
        for event, name in CLIENTS[agent].events.items()
        if (found := our_handlers(settings, name))
    }


def with_hooks(home: Home, document: Document, agent: str) -> str:
    """Muster's entries go last, and are updated in place: Codex trusts a hook by its position."""
    settings = read_settings(document)
    text = document.text if document.text.strip() else "{}\n"
    if agent == "copilot" and "version" not in settings:
        text = appended(text, (), 1, "version")
    if "hooks" not in settings:
        text = appended(text, (), {}, "hooks")
    for event, name in CLIENTS[agent].events.items():
        commands = _commands(home, agent, event)
        entries = settings.get("hooks", {}).get(name)
        if found := our_handlers(settings, name):
            for extra in reversed(found[1:]):
                text = _pruned(text, extra, ())
            if (current := _at(settings, found[0])) != current | commands:
                text = replaced(text, found[0], current | commands)
        elif isinstance(entries, list):
            text = appended(text, ("hooks", name), _entry(agent, commands))
        elif name not in settings.get("hooks", {}):
            text = appended(text, ("hooks",), [_entry(agent, commands)], name)
        else:
            raise problem(document, ("hooks", name), f"{name} must be a list", "Mend or remove it.")
    return text


def without_hooks(document: Document, keep: Collection[str]) -> str | None:
    """None when nothing is left of the file. `keep` is from `containers`, before the install."""
    settings, text = read_settings(document), document.text
    for name in settings.get("hooks", {}):
        for trail in reversed(our_handlers(settings, name)):
            text = _pruned(text, trail, keep)
    emptied = text != document.text and json.loads(text).keys() <= {"version"}
    return None if emptied and "" not in keep else text


def containers(document: Document) -> list[str]:
    """What the file holds that an uninstall must leave even if empty: "" is the file itself."""
    settings = read_settings(document)
    events = [f"hooks/{name}" for name in settings.get("hooks", {})]
    if not document.exists:
        return []
    return ["", "hooks", *events] if "hooks" in settings else [""]


def our_handlers(settings: dict[str, Any], name: str) -> list[Trail]:
    """Copilot lists an event's handlers directly; the others put them in groups."""
    places: list[Trail] = []
    for number, entry in enumerate(_list(settings.get("hooks", {}).get(name))):
        inner = _list(entry.get("hooks")) if isinstance(entry, dict) else []
        places.append(("hooks", name, number))
        places += [("hooks", name, number, "hooks", n) for n in range(len(inner))]
    return [place for place in places if _runs_muster(_at(settings, place))]


def _runs_muster(handler: object) -> bool:
    return isinstance(handler, dict) and any(is_ours(handler.get(key)) for key in _COMMAND_KEYS)


def _commands(home: Home, agent: str, event: str) -> dict[str, str]:
    # Copilot needs both: given only the other platform's, it fails the hook and denies the tool.
    both = {"bash": "bash", "powershell": "powershell"}
    shells = both if agent == "copilot" else {"command": hook_shell(agent)}
    path = hook_path(home, agent)
    return {key: hook_command(home, agent, event, shell, path) for key, shell in shells.items()}


def _entry(agent: str, commands: dict[str, str]) -> dict[str, object]:
    if agent == "copilot":
        return {"type": "command", **commands, "timeoutSec": TIMEOUT_SECONDS}
    return {"hooks": [{"type": "command", **commands, "timeout": TIMEOUT_SECONDS}]}


def _pruned(text: str, trail: Trail, keep: Collection[str]) -> str:
    """Without this handler, and without the group and lists that held nothing else."""
    settings = json.loads(text)
    if len(trail) == 5 and len(_at(settings, trail[:4])) == 1:
        trail = trail[:3]
    while len(trail) in (2, 3) and len(_at(settings, trail[:-1])) == 1:
        if "/".join(map(str, trail[:-1])) in keep:
            break
        trail = trail[:-1]
    return removed(text, trail)


def _at(value: Any, trail: Trail) -> Any:
    for step in trail:
        value = value[step]
    return value


def _list(value: object) -> list[Any]:
    return value if isinstance(value, list) else []
