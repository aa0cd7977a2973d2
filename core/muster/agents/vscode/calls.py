"""A tool call in VS Code's chat: what the model asked for, joined to what the window showed."""

from muster.agents.vscode.signs import own_id
from muster.logs.fields import last_number, number, table, tables, text, without
from muster.logs.open_turns import DraftCall
from muster.logs.salvage import Record
from muster.logs.tool_actions import add_call, tool_names
from muster.logs.transcript import Transcript
from muster.logs.turn import Action, Outcome
from muster.logs.uris import path_in

TOOLS = tool_names(
    run="run_in_terminal",
    edit="""replace_string_in_file multi_replace_string_in_file insert_edit_into_file
        edit_notebook_file copilot_replacestring copilot_multireplacestring copilot_createfile
        copilot_insertedit copilot_applypatch copilot_editnotebook vscode_editfile_internal""",
    read="""file_search view_image semantic_search copilot_readfile copilot_findfiles
        copilot_findtextinfiles copilot_listdirectory copilot_searchcodebase""",
    delegate="runsubagent",
)
BOOKKEEPING = ("manage_todo_list", "task_complete")

_DENIED, _SKIPPED = 0, 5
_STOPPED = -1, 0
"""The exit code and duration of a command that was running when the person cancelled."""
_REFUSALS = ("Tool execution denied", "The user chose to skip", "The user cancelled")
_ERRORS = ("ERROR while calling tool", "ERROR: ", "String replacement failed", "Applying patch fai")


def call_id(spelled: object) -> str:
    return own_id(text(spelled))


def shown_calls(request: Record) -> list[Record]:
    return [
        p for p in tables(request.get("response")) if p.get("kind") == "toolInvocationSerialized"
    ]


def command_in(part: Record) -> str:
    details = table(part.get("toolSpecificData"))
    line = table(details.get("commandLine"))
    return text(line.get("userEdited") or line.get("original") or details.get("command"))


def is_refused(part: Record) -> bool:
    answer = part.get("isConfirmed")
    return answer is False or table(answer).get("type") in (_DENIED, _SKIPPED)


def add_asked(talk: Transcript, asked: Record, part: Record, result: object) -> None:
    """`part` is empty for a call that never started."""
    arguments = table(asked.get("arguments"))
    if edits := tables(arguments.get("replacements")):
        arguments = {"filePath": edits[0].get("filePath"), "edits": edits}
    if command := command_in(part):
        arguments = {"command": command}
    call = add_call(talk, TOOLS, call_id(asked.get("id")), text(asked.get("name")), arguments)
    said = "\n".join(_words(piece.get("value")) for piece in tables(table(result).get("content")))
    settle(talk, call, part, said.strip())


def add_shown(talk: Transcript, part: Record) -> None:
    """For a call that only the window has: a subagent's, or one in a turn that was cut short."""
    files = table(table(part.get("invocationMessage")).get("uris"))
    arguments = {"command": command_in(part), "filePath": path_in(next(iter(files), ""))}
    ref, subagent = call_id(part.get("toolCallId")), text(part.get("subAgentInvocationId"))
    settle(talk, add_call(talk, TOOLS, ref, text(part.get("toolId")), arguments, subagent), part)


def settle(talk: Transcript, call: DraftCall, part: Record, said: str = "") -> None:
    said = without(said, "PreToolUse-context", "PostToolUse-context")  # a hook's, not the tool's
    details = table(part.get("toolSpecificData"))
    state = table(details.get("terminalCommandState"))
    if (state.get("exitCode"), state.get("duration")) == _STOPPED:
        talk.settle(call, Outcome.INTERRUPTED, said)
    elif is_refused(part) or said.startswith(_REFUSALS):
        talk.settle(call, Outcome.DENIED, said)
    elif said.startswith(_ERRORS[:1] if call.action is Action.RUN else _ERRORS):
        talk.settle(call, Outcome.FAILED, said)
    elif call.action is Action.RUN:
        screen = text(table(details.get("terminalCommandOutput")).get("text"))
        output = said or screen.replace("\r\n", "\n")
        code = number(state.get("exitCode"))
        if code is None:
            code = last_number(r"(?m)^Command exited with code (\d{1,10})$", said)
        unknown = Outcome.BACKGROUND if details.get("isBackground") else Outcome.NO_RESULT
        talk.settle(call, unknown if code is None else Outcome.OK, output, code)
    elif table(part.get("resultDetails")).get("isError"):
        talk.settle(call, Outcome.FAILED, said)
    elif said or part.get("isConfirmed"):
        talk.settle(call, Outcome.OK, said or text(details.get("result")))


def _words(value: object) -> str:
    """Some results are a tree of pieces of a prompt."""
    if not isinstance(value, dict):
        return text(value)
    below = tables(value.get("children")) or tables([value.get("node")])
    return text(value.get("text")) + "".join(map(_words, below))
