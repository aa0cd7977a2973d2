"""Cursor's tool calls, and the outcomes that Muster's own hook saw for them."""

from collections import defaultdict
from collections.abc import Iterable

from muster.logs.fields import number, table, text
from muster.logs.open_turns import DraftCall
from muster.logs.salvage import Record
from muster.logs.tool_actions import add_call, patched_paths, tool_names
from muster.logs.transcript import Transcript
from muster.logs.turn import Action, Outcome

TOOLS = tool_names(
    run="run_terminal_cmd run_terminal_command run_terminal_command_v2",
    edit="""edit_file_v2 code_edit search_replace strreplace multiedit delete applypatch
        editnotebook""",
    read="read_file_v2 readfile codebase_search semanticsearch ripgrep_raw_search glob_file_search",
    delegate="task_v2 subagent",
)
BOOKKEEPING = ("todo_write", "TodoWrite")


def add(talk: Transcript, ref: str, tool: str, given: object, subagent: str) -> DraftCall:
    arguments = dict(table(given))
    patched = patched_paths(text(given) or text(arguments.get("patch")))
    for name in (*patched[:1], *map(arguments.get, ("relativeWorkspacePath", "targetFile"))):
        if name:
            arguments.setdefault("path", name)
    call = add_call(talk, TOOLS, ref, tool, arguments, subagent)
    call.folder = text(arguments.get("working_directory") or arguments.get("cwd")) or call.folder
    return call


def settle_as_hooked(
    talk: Transcript, calls: Iterable[DraftCall], session: str, *, cut: bool = False
) -> None:
    """With no ids to go by, a command's runs are paired with its results in order.

    Where the two differ in number, that order proves nothing, and the outcomes stay unknown.
    A log that is `cut` lacks only its first calls.
    """
    made: dict[str, list[DraftCall]] = defaultdict(list)
    seen: dict[str, list[Record]] = defaultdict(list)
    for call in calls:
        if call.action in (Action.RUN, Action.EDIT):
            made[call.command[:200] or call.paths].append(call)
    for result in talk.hook_results(session):
        seen[text(result.get("command"))[:200] or text(result.get("path"))].append(result)
    for what, runs in made.items():
        ends = seen[what][-len(runs) :] if cut else seen[what]
        for call, end in zip(runs, ends, strict=True) if len(ends) == len(runs) else ():
            if call.outcome is Outcome.NO_RESULT and end.get("outcome") in tuple(Outcome):
                outcome, code = Outcome(end["outcome"]), number(end.get("exit_code"))
                talk.settle(call, outcome, text(end.get("output")), code)
