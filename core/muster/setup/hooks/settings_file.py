"""Each agent's hook settings file, and Muster's entries in it."""

import json
from collections.abc import Collection
from pathlib import Path
from typing import Any

from muster.agents.hook_setup import hook_setups
from muster.agents.profiles import found_agents
from muster.base.document import Document
from muster.base.errors import MusterError
from muster.base.home import Home
from muster.base.json_text import appended, removed, replaced, uncommented
from muster.base.typed_file import Trail, parse_json, problem
from muster.setup.hooks.installed_command import hook_command, is_ours
from muster.setup.hooks.plugin_file import is_plugin, plugin_commands, with_plugin


def found_with_hooks(home: Home) -> list[str]:
    """The agents on this machine that Muster has hooks for."""
    return found_agents(home, hook_setups())


def hook_path(home: Home, agent: str) -> Path:
    return hook_setups()[agent].path(home, agent)


def read_settings(document: Document, agent: str) -> dict[str, Any]:
    """The parsed file, refused unless hooks can be added to it without guessing."""
    if hook_setups()[agent].plugin:
        return {}
    if document.encoding != "utf-8":
        raise MusterError(
            f"{document.path} is saved as {document.encoding.upper()}",
            hint="Save it as UTF-8, which is what the agent reads.",
        )
    if hook_setups()[agent].comments:
        document = document._replace(text=uncommented(document.text))
    settings = parse_json(document) if document.text.strip() else {}
    if not isinstance(settings, dict):
        raise problem(document, (), "the settings must be a JSON object", "Mend the file.")
    hooks = settings.get("hooks", {})
    if not isinstance(hooks, dict):
        raise problem(document, ("hooks",), '"hooks" must be an object', "Mend or remove it.")
    return settings


def off_switch(document: Document, agent: str) -> str:
    return hook_setups()[agent].off_switch(read_settings(document, agent))


def is_trusted(document: Document, agent: str) -> bool:
    """Whether the agent will run the installed pre-tool hook without asking the person first."""
    setup = hook_setups()[agent]
    places = our_handlers(read_settings(document, agent), setup.events["tool"])
    return all(setup.trusts(document.path, place) for place in places[:1])


def installed_commands(document: Document, agent: str) -> dict[str, str]:
    """The command that the agent would run here, for each event that has one of Muster's."""
    settings, setup = read_settings(document, agent), hook_setups()[agent]
    if setup.plugin:
        return plugin_commands(document, agent)
    key = setup.command_keys()[setup.shell()]
    return {
        event: str(_at(settings, found[0]).get(key, ""))
        for event, name in setup.events.items()
        if (found := our_handlers(settings, name))
    }


def with_hooks(home: Home, document: Document, agent: str) -> str:
    """Muster's entries go last and are updated in place: a hook may be trusted by its position."""
    settings, setup = read_settings(document, agent), hook_setups()[agent]
    if setup.plugin:
        return with_plugin(home, document, agent)
    text = document.text if document.text.strip() else "{}\n"
    if not uncommented(text).strip():
        text += "\n{}\n"
    for key, value in setup.header.items():
        if key not in settings:
            text = appended(text, (), value, key)
    if "hooks" not in settings:
        text = appended(text, (), {}, "hooks")
    for event, name in (*setup.events.items(), *setup.more_events):
        found = our_handlers(settings, name)
        commands = _commands(home, agent, event, _at(settings, found[0]) if found else {})
        entries = settings.get("hooks", {}).get(name)
        if found:
            for extra in reversed(found[1:]):
                text = _pruned(text, extra, ())
            if (current := _at(settings, found[0])) != current | commands:
                text = replaced(text, found[0], current | commands)
        elif isinstance(entries, list):
            text = appended(text, ("hooks", name), setup.entry(commands))
        elif name not in settings.get("hooks", {}):
            text = appended(text, ("hooks",), [setup.entry(commands)], name)
        else:
            raise problem(document, ("hooks", name), f"{name} must be a list", "Mend or remove it.")
    return text


def without_hooks(document: Document, agent: str, keep: Collection[str]) -> str | None:
    """None when nothing is left of the file. `keep` is from `containers`, before the install."""
    if hook_setups()[agent].plugin:
        return None if is_plugin(document) else document.text
    settings, text = read_settings(document, agent), document.text
    for name in settings.get("hooks", {}):
        for trail in reversed(our_handlers(settings, name)):
            text = _pruned(text, trail, keep)
    left = json.loads(uncommented(text)).keys() if text != document.text else None
    emptied = left is not None and left <= hook_setups()[agent].header.keys()
    return None if emptied and "" not in keep and uncommented(text) == text else text


def containers(document: Document, agent: str) -> list[str]:
    """What the file holds that an uninstall must leave even if empty: "" is the file itself."""
    settings = read_settings(document, agent)
    events = [f"hooks/{name}" for name in settings.get("hooks", {})]
    if not document.exists:
        return []
    return ["", "hooks", *events] if "hooks" in settings else [""]


def our_handlers(settings: dict[str, Any], name: str) -> list[Trail]:
    """Some agents list an event's handlers directly, and others put them in groups."""
    places: list[Trail] = []
    for number, entry in enumerate(_list(settings.get("hooks", {}).get(name))):
        inner = _list(entry.get("hooks")) if isinstance(entry, dict) else []
        places.append(("hooks", name, number))
        places += [("hooks", name, number, "hooks", n) for n in range(len(inner))]
    return [place for place in places if _runs_muster(_at(settings, place))]


def _runs_muster(handler: object) -> bool:
    keys = {key for setup in hook_setups().values() for key in setup.command_keys().values()}
    return isinstance(handler, dict) and any(is_ours(handler.get(key)) for key in keys)


def _commands(home: Home, agent: str, event: str, old: dict[str, Any]) -> dict[str, str]:
    path, keys = hook_path(home, agent), hook_setups()[agent].command_keys()
    commands = {
        key: hook_command(home, agent, event, shell, path, str(old.get(key, "")))
        for shell, key in keys.items()
    }
    return commands | hook_setups()[agent].shell_choice()


def _pruned(text: str, trail: Trail, keep: Collection[str]) -> str:
    """Without this handler, and without the group and lists that held nothing else."""
    settings = json.loads(uncommented(text))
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
