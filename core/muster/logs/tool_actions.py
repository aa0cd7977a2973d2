"""What a tool does and to what, whichever agent named it."""

import re

from muster.logs import edit_effects
from muster.logs.fields import last_number, table, tables, text
from muster.logs.open_turns import DraftCall
from muster.logs.salvage import Record
from muster.logs.transcript import Transcript
from muster.logs.turn import Action

ToolNames = dict[str, Action]
"""What each of an agent's tools does, by its name in lower case."""

_USUAL_NAMES = {
    Action.RUN: "bash powershell shell",
    Action.EDIT: """edit write create insert replace str_replace apply_patch write_file edit_file
        create_file delete_file""",
    Action.READ: "read view glob grep rg ls read_file grep_search list_dir list_directory",
    Action.DELEGATE: "agent task",
}
_SHELLS = {"bash", "sh", "zsh", "shell", "powershell", "terminal"}
_RUNS = {"run", "exec", "execute", "command", "cmd", "process"}
_NO_SHELL = re.compile(r"(?i)redis|sql|mongo|browser|chrome|playwright|slash|vscode|obsidian|gdb")
_WRITES = {"write", "edit", "replace", "insert", "create", "patch", "append", "delete", "rename"}
_PATH_KEYS = (
    *("file_path", "path", "notebook_path", "absolute_path", "filePath", "target_file"),
    *("relative_path", "pathInProject"),
)
_OLD_KEYS = ("old_string", "old_str", "oldString", "oldText")
_NEW_KEYS = ("new_string", "new_str", "newString", "newText", "content", "file_text")
ARGUMENTS = (
    *("command", "commands", "cmd", "script", "code", "language", "input", "patch", "edits"),
    *("repo", "owner", *_PATH_KEYS, *_OLD_KEYS, *_NEW_KEYS),
)
"""All that `add_call` looks at."""

_PATCHED = re.compile(r"^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)", re.MULTILINE)


def tool_names(*, run: str = "", edit: str = "", read: str = "", delegate: str = "") -> ToolNames:
    """An agent's own names, apart by spaces, with those that several agents use."""
    own = {Action.RUN: run, Action.EDIT: edit, Action.READ: read, Action.DELEGATE: delegate}
    both = (*_USUAL_NAMES.items(), *own.items())
    return {name: action for action, names in both for name in names.lower().split()}


def action_of(tool: str, tools: ToolNames) -> Action:
    return tools.get(tool.lower(), Action.OTHER)


def patched_paths(patch: str) -> list[str]:
    return [path.strip() for path in _PATCHED.findall(patch)]


def in_patch(patch: str) -> list[edit_effects.Rewrite]:
    _, *pieces = _PATCHED.split(patch)
    files = zip(pieces[::2], pieces[1::2], strict=True)
    return [edit_effects.in_diff(path.strip(), diff.splitlines()) for path, diff in files]


def usual_shell(folder: str) -> str:
    """For a tool that runs whichever shell the machine has."""
    return "powershell" if folder[1:2] == ":" else "bash"


def add_call(
    talk: Transcript,
    tools: ToolNames,
    ref: str,
    tool: str,
    arguments: object,
    subagent: str = "",
    scope: str = "",
) -> DraftCall:
    """A call whose arguments have the usual names."""
    action, given = action_of(tool, tools), table(arguments)
    command, paths, shell = "", _first_path(given), "bash"
    if action is Action.OTHER and given:
        action = _action_by_input(tool, given)
    rewrites = _rewrites(paths[0], given) if paths else []
    if action is Action.RUN:
        command, paths = _script(given), []
        if tool.lower() != "bash":
            shell = "powershell" if tool.lower() == "powershell" else usual_shell(talk.folder)
    elif tool == "apply_patch":
        patch = text(given.get("input") or given.get("patch") or arguments)
        paths, rewrites = patched_paths(patch), in_patch(patch)
    elif given.get("command") == "view":
        action = Action.READ
    call = talk.call(
        ref, tool, action, command=command, paths=paths, shell=shell, subagent=subagent, scope=scope
    )
    if action is Action.EDIT:
        describe_edit(call, rewrites)
    return call


def describe_edit(call: DraftCall, rewrites: list[edit_effects.Rewrite]) -> None:
    call.assertions = edit_effects.assertions(rewrites)
    call.cosmetic = edit_effects.cosmetic(rewrites)


def exit_code_told(output: str) -> int | None:
    """An MCP server's call succeeds even when its command fails, and says so in its own way."""
    told = r"""(?im)(?:^\W?|[{,] ?["']|process \w+ with )"""
    told += r"(?:exit|return)[ _]?code\W{1,3}?(-?\d{1,3})\b"
    return last_number(told, f"{output[:200]}\n{output[-200:]}")


def _action_by_input(tool: str, given: Record) -> Action:
    """For a tool of an MCP server or a plugin: both its name and its input must say so."""
    own_name = tool.rpartition("__")[2][:200]
    words = {word.lower() for word in re.findall(r"[A-Z]?[a-z]+", own_name)}
    if words & _SHELLS and _script(given):
        return Action.RUN
    # A bare "script" is as likely to be JavaScript for a browser, and a "command" one for Redis.
    if words & _RUNS and not _NO_SHELL.search(tool) and _script({**given, "script": None}):
        return Action.RUN
    remote = "repo" in given or "owner" in given
    if words & _WRITES and not remote and any("." in path[-12:] for path in _first_path(given)):
        return Action.EDIT
    return Action.OTHER


def _script(given: Record) -> str:
    if isinstance(several := given.get("commands"), list):
        return "\n".join(text(one) or text(table(one).get("command")) for one in several).strip()
    if "language" in given and text(given["language"]).lower() not in _SHELLS:
        return ""
    code = given.get("code") if "language" in given else None
    return text(given.get("command") or given.get("cmd") or given.get("script") or code)


def _rewrites(path: str, given: Record) -> list[edit_effects.Rewrite]:
    several = tables(given.get("edits")) or [given]
    return [(path, _first(edit, _OLD_KEYS), _first(edit, _NEW_KEYS)) for edit in several]


def _first_path(arguments: Record) -> list[str]:
    return [path] if (path := _first(arguments, _PATH_KEYS)) else []


def _first(arguments: Record, keys: tuple[str, ...]) -> str:
    for key in keys:
        if key in arguments and (value := text(arguments[key])):
            return value
    return ""
