"""Codex's tool calls: asked for in one record, and ended in an output, an item or both."""

import re
import shlex
from contextlib import suppress
from itertools import starmap
from pathlib import PureWindowsPath
from urllib.parse import unquote

from muster.logs import dialog_words, edit_effects, trimming
from muster.logs.fields import joined, last_number, number, table, text
from muster.logs.open_turns import DraftCall
from muster.logs.salvage import Record, value_at
from muster.logs.tool_actions import (
    action_of,
    add_call,
    describe_edit,
    in_patch,
    patched_paths,
    tool_names,
    usual_shell,
)
from muster.logs.transcript import Transcript
from muster.logs.turn import Action, Outcome

TOOLS = tool_names(
    run="shell_command exec_command local_shell container.exec",
    read="grep_files view_image",
    delegate="spawn_agent",
)

_INNER_CALL = re.compile(r"tools\.(exec_command|shell_command|apply_patch)\(")
_INNER_COMMAND = re.compile(
    r"""\b(?:cmd|command)["']?\s*:\s*(["'`])((?:\\.|(?!\1)[^\\])*+)""", re.S
)
_EXIT = r"(?:^Exit code:|\nProcess exited with code|exit code:) (-?\d{1,10})"
_REFUSED = ("blocked by PreToolUse hook", "rejected by user", "Rejected(", "blocked by policy")
_ITEM_OUTCOMES = {"completed": Outcome.OK, "failed": Outcome.FAILED, "declined": Outcome.DENIED}


class Calls:
    def __init__(self, talk: Transcript, subagent: str) -> None:
        self.talk, self.subagent = talk, subagent
        self.scripts: dict[str, list[DraftCall]] = {}
        """The calls that each piece of code-mode JavaScript makes."""
        self.running: dict[str, DraftCall] = {}
        """Commands by the id with which the model polls them."""
        self.polls: dict[str, DraftCall] = {}
        self.questions: dict[str, Record] = {}
        self.recent: dict[str, DraftCall] = {}
        """The last few calls: an item may follow the output that already settled one."""

    def take(self, item: Record) -> None:
        kind, ref = text(item.get("type")), text(item.get("call_id") or item.get("id"))
        if kind.endswith("_output"):
            self._output(ref, item.get("output"))
        elif kind.endswith("_call"):
            tool = text(item.get("name")) or kind.removesuffix("_call")
            arguments = item.get("arguments") or item.get("input") or item.get("action")
            ref = ref or f"{self.talk.previous} {tool} {self.talk.log.line} {self.talk.time}"
            if tool == "exec" and isinstance(arguments, str):
                self.scripts[ref] = self._script(ref, arguments)
                return
            call = self._call(ref, tool, arguments)
            if tool in dialog_words.QUESTION_TOOLS and not self.subagent:
                self.questions[ref] = table(arguments)
            if polled := self.running.get(str(table(arguments).get("session_id"))):
                self.polls[ref] = polled
            if not item.get("call_id"):  # the server ran it, and no output follows
                self.talk.settle(call, _ITEM_OUTCOMES.get(text(item.get("status")), Outcome.OK))

    def finish(self, item: Record) -> None:
        """A paginated rollout's account of what really ran."""
        if item.get("source") == "user_shell":
            return
        ref = text(item.get("id"))
        action = Action.EDIT if item["type"] == "FileChange" else Action.RUN
        command, shell = _command(item.get("command"), self.talk.folder)
        call = self.recent.get(ref) or self.talk.awaited.get(ref) or self._inner(action, command)
        call = call or self._add(ref, "exec", action)
        if call.action is not action:
            call.action, call.command = action, ""
        if action is Action.EDIT:
            call.tool = "apply_patch"
            call.paths = trimming.message("\n".join(table(item.get("changes"))))
            changes = list(starmap(_rewrite, table(item.get("changes")).items()))
            if any(old or new for _, old, new in changes):
                describe_edit(call, changes)
        else:
            call.tool = "exec_command" if call.tool == "exec" else call.tool
            call.command, call.shell = trimming.message(command), shell
            call.folder = _folder(text(item.get("cwd"))) or call.folder
        self._conclude(call, item)
        call.ref = ref or call.ref  # what a hook was told

    def end(self, event: Record) -> None:
        """Some legacy rollouts keep the event that ends a command."""
        if call := self.talk.awaited.get(text(event.get("call_id"))):
            self._conclude(call, event)

    def _conclude(self, call: DraftCall, ending: Record) -> None:
        outcome = _ITEM_OUTCOMES.get(text(ending.get("status")), Outcome.OK)
        output, code = text(ending.get("aggregated_output")), number(ending.get("exit_code"))
        self.talk.settle(call, outcome, output, code)

    def _inner(self, action: Action, command: str) -> DraftCall | None:
        """Code mode gives an item an unrelated id, so its call is found by what it ran."""
        command = trimming.message(command)
        waiting = [call for ref, call in self.recent.items() if "#" in ref and call.ref == ref]
        same = (c for c in waiting if c.action is action and c.command == command)
        computed = (c for c in waiting if c.tool == "exec" and c.ref in self.talk.awaited)
        return next(same, None) or next(computed, None)

    def _add(self, ref: str, tool: str, action: Action, **details: str) -> DraftCall:
        paths = patched_paths(patch := details.pop("patch", ""))
        scope = self.talk.notes["root"]
        call = self.recent[ref] = self.talk.call(
            ref, tool, action, paths=paths, subagent=self.subagent, scope=scope, **details
        )
        if patch:
            describe_edit(call, in_patch(patch))
        if len(self.recent) > 100:
            del self.recent[next(iter(self.recent))]
        return call

    def _call(self, ref: str, tool: str, arguments: object) -> DraftCall:
        given = table(arguments)
        if tool == "apply_patch":
            return self._add(ref, tool, Action.EDIT, patch=text(given.get("input") or arguments))
        if action_of(tool, TOOLS) is not Action.RUN:
            return add_call(
                self.talk, TOOLS, ref, tool, given, self.subagent, self.talk.notes["root"]
            )
        words = given.get("cmd") or given.get("command")
        command, shell = _command(words, self.talk.folder)
        if command.lstrip().startswith(("apply_patch", "applypatch")):
            patch = "\n".join(map(str, words)) if isinstance(words, list) else command
            return self._add(ref, "apply_patch", Action.EDIT, patch=patch)
        folder = text(given.get("workdir")).removeprefix("./").rstrip(".")
        if folder and not PureWindowsPath(folder).root:
            folder = f"{self.talk.folder}/{folder}"
        return self._add(ref, tool, Action.RUN, command=command, shell=shell, folder=folder)

    def _script(self, ref: str, code: str) -> list[DraftCall]:
        """A command that a hook denied has no item, and survives only in this JavaScript."""
        calls: list[DraftCall] = []
        _, *pieces = _INNER_CALL.split(code)
        for tool, rest in zip(pieces[::2], pieces[1::2], strict=True):
            inner = f"{ref}#{len(calls)}"
            if tool == "apply_patch":
                patch = (rest if "*** " in rest else code[:100_000]).replace("\\n", "\n")
                calls.append(self._add(inner, tool, Action.EDIT, patch=patch))
            elif (literal := _INNER_COMMAND.search(rest)) and not _computed(literal):
                command, shell = _unescaped(literal[2]), usual_shell(self.talk.folder)
                calls.append(self._add(inner, tool, Action.RUN, command=command, shell=shell))
        return calls or [self._add(f"{ref}#", "exec", Action.OTHER)]

    def _output(self, ref: str, output: object) -> None:
        talk, said = self.talk, joined(output) or text(table(output).get("content"))
        if script := self.scripts.pop(ref, None):
            self._script_output([call for call in script if call.ref in talk.awaited], said)
        elif call := talk.awaited.get(ref):
            outcome, body, code = _outcome(call, said)
            if polled := self.polls.pop(ref, None):
                if polled.ref in talk.awaited:
                    talk.settle(polled, outcome, f"{polled.output}\n{body}", code)
                outcome, code = Outcome.OK, None
            elif outcome is Outcome.BACKGROUND:
                self.running[str(last_number(r"session ID (\d{1,10})", said[:300]))] = call
            talk.settle(call, outcome, body, code)
            if asked := self.questions.pop(ref, None):
                talk.break_in(dialog_words.in_answers(asked, table(said)))

    def _script_output(self, unsettled: list[DraftCall], said: str) -> None:
        """A script that "completed" may well have run a command that failed."""
        header, _, body = said.partition("Output:\n")
        for call in unsettled:
            code = None
            if any(sign in said[:400] for sign in _REFUSED):
                outcome = Outcome.DENIED
            elif header.startswith("Script running"):
                outcome = Outcome.BACKGROUND
            elif header.startswith("Script failed"):
                outcome = Outcome.FAILED if len(unsettled) == 1 else Outcome.NO_RESULT
            elif said.startswith("aborted"):
                call.outcome = Outcome.INTERRUPTED  # still awaited: an item may say "declined"
                continue
            elif call.action is not Action.RUN:
                outcome = Outcome.OK
            else:
                if len(unsettled) == 1:
                    code = last_number(r'(?:"exit_code": ?|\nExit code: )(-?\d{1,10})', said)
                outcome = Outcome.NO_RESULT if code is None else Outcome.OK
            self.talk.settle(call, outcome, body or said, code)


def _outcome(call: DraftCall, said: str) -> tuple[Outcome, str, int | None]:
    """An output has no flag for success: its form is all there is to go by."""
    if isinstance(metadata := table(said).get("metadata"), dict):
        return Outcome.OK, text(table(said).get("output")), number(metadata.get("exit_code"))
    header, found, body = said.partition("\nOutput:\n")
    header = header[:400]
    if not found and any(sign in header for sign in _REFUSED):
        return Outcome.DENIED, said, None
    if exited := re.search(_EXIT, header):
        return Outcome.OK, body if found else said, int(exited[1])
    if "Process running with session ID" in header:
        return Outcome.BACKGROUND, body, None
    if header.startswith("aborted") or "\naborted by user" in header:
        return Outcome.INTERRUPTED, said, None
    if re.match(r"(?i)(\w+ ){0,2}(error|failed)\b|unsupported call", header):
        return Outcome.FAILED, said, None
    return Outcome.NO_RESULT if call.action is Action.RUN else Outcome.OK, said, None


def _command(words: object, folder: str) -> tuple[str, str]:
    """The command line and its shell, out of text or of `["bash", "-lc", text]`."""
    if not isinstance(words, list) or not words:
        return text(words), usual_shell(folder)
    program = PureWindowsPath(str(words[0])).stem.lower()
    if program in ("powershell", "pwsh") and len(words) > 2:
        return str(words[-1]), "powershell"
    if program in ("bash", "sh", "zsh", "dash") and len(words) == 3 and "c" in str(words[1]):
        return str(words[2]), "bash"
    return shlex.join(map(str, words)), "bash"


def _rewrite(path: str, change: object) -> edit_effects.Rewrite:
    content, kind = text(table(change).get("content")), table(change).get("type")
    if kind in ("add", "delete"):
        return (path, "", content) if kind == "add" else (path, content, "")
    return edit_effects.in_diff(path, text(table(change).get("unified_diff")).splitlines())


def _folder(uri: str) -> str:
    path = unquote(uri.removeprefix("file://"))
    return path[1:] if path[2:3] == ":" else path


def _computed(literal: re.Match[str]) -> bool:
    after = literal.string[literal.end() + 1 : literal.end() + 20].lstrip()
    return after.startswith("+") or (literal[1] == "`" and "${" in literal[2])


def _unescaped(literal: str) -> str:
    """JavaScript's escapes are JSON's, but for the quotes."""
    requoted = re.sub(
        r"\\(.)|\"",
        lambda found: {"'": "'", "`": "`", "$": "$", None: '\\"'}.get(found[1], found[0]),
        literal,
    )
    with suppress(ValueError):
        return text(value_at(f'"{requoted}"')[0])
    return literal
