"""The hook file of an agent that takes a JavaScript plugin. The whole file is Muster's.

It holds all of its own code, so the agent still starts when Muster is gone. It outlives the Muster
that wrote it, so every later one must read its `MUSTER` line and answer its payloads.
"""

import json
import re
from importlib.resources import files
from pathlib import Path

from muster.agents.hook_setup import hook_setups
from muster.base.document import Document
from muster.base.errors import MusterError
from muster.base.home import Home
from muster.setup.hooks.installed_command import GONE, hook_words, pinned, shell_command

_HEADING = "// Muster's hooks. `muster hooks install` rewrites this file; `uninstall` deletes it."
_ENDING = "// The end of Muster's hooks."
_SETTINGS = re.compile(r"^const MUSTER = (\{.*\});?$", re.MULTILINE)


def with_plugin(home: Home, document: Document, agent: str) -> str:
    if document.text.strip() and not is_plugin(document):
        raise MusterError(
            f"{document.path} is not Muster's plugin", hint="Rename it, then install again."
        )
    settings = {
        "run": hook_words(agent),
        "pinned": pinned(home),
        "gone": GONE.format(file=home.short(document.path)),
    }
    agents = files("muster.agents")
    parts = agents / "plugin_call.js", agents / agent / "plugin.js"
    head = f"{_HEADING}\nconst MUSTER = {json.dumps(settings)};\n"
    return "\n".join([head, *(part.read_text("utf-8") for part in parts), f"{_ENDING}\n"])


def is_plugin(document: Document) -> bool:
    return document.text.startswith(_HEADING) or bool(_SETTINGS.search(document.text))


def plugin_commands(document: Document, agent: str) -> dict[str, str]:
    """What the plugin starts for each event, as a shell would be given it."""
    if not is_plugin(document):
        return {}
    if _ENDING not in document.text:
        raise MusterError(f"{document.path} is cut short", hint="Run `muster hooks install`.")
    setup, (run, variables) = hook_setups()[agent], _settings(document.path, document.text)
    return {
        event: shell_command([*run, event, *variables], setup.shell()) for event in setup.events
    }


def _settings(path: Path, text: str) -> tuple[list[str], list[str]]:
    try:
        found = json.loads(_SETTINGS.findall(text)[0])
        return [*map(str, found["run"])], [*map(str, found["pinned"])]
    except (LookupError, TypeError, ValueError):
        raise MusterError(
            f"{path}: its MUSTER line is damaged", hint="Run `muster hooks install`."
        ) from None
