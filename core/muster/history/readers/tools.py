"""What a tool does and to what, whichever agent named it."""

import re

from muster.history.drafts import DraftCall
from muster.history.readers.fields import table, text
from muster.history.salvage import Record
from muster.history.transcript import Transcript
from muster.history.turn import Action

_NAMES = {
    Action.RUN: """bash powershell monitor shell shell_command exec_command local_shell
        container.exec run_shell_command run_in_terminal run_terminal_cmd run_terminal_command
        run_terminal_command_v2""",
    Action.EDIT: """edit multiedit write notebookedit create str_replace str_replace_editor insert
        apply_patch replace write_file edit_file edit_file_v2 code_edit search_replace strreplace
        delete_file create_file replace_string_in_file multi_replace_string_in_file
        insert_edit_into_file copilot_replacestring copilot_multireplacestring copilot_createfile
        copilot_insertedit copilot_applypatch""",
    Action.READ: """read notebookread glob grep ls view rg read_file read_file_v2 read_many_files
        grep_search search_file_content list_directory list_dir grep_files view_image file_search
        codebase_search copilot_readfile""",
    Action.DELEGATE: "agent task spawn_agent invoke_agent delegate_to_agent runsubagent",
}
_ACTIONS = {name: action for action, names in _NAMES.items() for name in names.split()}
_PATH_KEYS = ("file_path", "path", "notebook_path", "absolute_path", "filePath", "target_file")
ARGUMENTS = ("command", "input", "patch", *_PATH_KEYS)
"""All that `add_call` looks at."""

_PATCHED = re.compile(r"^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)", re.MULTILINE)


def action_of(tool: str) -> Action:
    return _ACTIONS.get(tool.lower(), Action.OTHER)


def patched_paths(patch: str) -> list[str]:
    return [path.strip() for path in _PATCHED.findall(patch)]


def usual_shell(folder: str) -> str:
    """For a tool that runs whichever shell the machine has."""
    return "powershell" if folder[1:2] == ":" else "bash"


def add_call(
    talk: Transcript, ref: str, tool: str, arguments: object, subagent: str = "", scope: str = ""
) -> DraftCall:
    """A call whose arguments have the usual names."""
    action, given = action_of(tool), table(arguments)
    command, paths, shell = "", [], "bash"
    if action is Action.RUN:
        command = text(given.get("command"))
        if tool.lower() != "bash":
            shell = "powershell" if tool.lower() == "powershell" else usual_shell(talk.folder)
    elif tool == "apply_patch":
        paths = patched_paths(text(given.get("input") or given.get("patch") or arguments))
    else:
        paths = _first_path(given)
        if given.get("command") == "view":
            action = Action.READ
    return talk.call(
        ref, tool, action, command=command, paths=paths, shell=shell, subagent=subagent, scope=scope
    )


def _first_path(arguments: Record) -> list[str]:
    for key in _PATH_KEYS:
        if key in arguments and (path := text(arguments[key])):
            return [path]
    return []
