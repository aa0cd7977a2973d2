"""The folders that each command of a line works on, after `cd`, assignments, `find` and pipes.

This is on the path of the pre-tool hook, so it imports no library.
"""

from muster.base.shells.command import SUBSTITUTION, Command, Quoted
from muster.guard.arguments import Arguments
from muster.guard.locations import expanded, is_one_of, locate

_MOVES = ("cd", "chdir", "set-location", "sl", "pushd", "push-location")
_RETURNS = ("popd", "pop-location")
_DECLARES = ("export", "local", "declare", "readonly")
_LISTS = ("ls", "dir", "gci", "get-childitem")
_REPEATS = ("echo", "printf", "write-output", "gi", "get-item", "resolve-path")
_NARROWS = ("-Filter", "-Include", "-Exclude", "-File", "-Attributes", "-I", "--ignore")
_FIND_ACTIONS = ("-delete", "-exec", "-execdir")
_FIND_KEEPS_ALL = ("-depth", "-xdev", "-mount", "-print", "-print0", "-H", "-L", "-P")
_DEEPEST = 100


class ReachedFolders:
    def __init__(self, commands: list[Command], folder: str) -> None:
        """`folder` is where the line starts; empty if that is not known."""
        self._commands = commands
        self._start = locate(folder, "bash", None, {}) if folder else None
        self._folders: dict[tuple[str, ...], list[list[str]]] = {}
        self._restart()

    def _restart(self) -> None:
        self._at = 0
        self._known: dict[str, str] = {}
        self._stacks: dict[tuple[object, ...], list[list[str] | None]] = {(): [self._start]}

    def sweeps(self, place: int) -> bool:
        """Whether the command is handed every file below some folder, one by one."""
        feeder = self._feeder(place)
        if feeder is None or not _listed(feeder):
            return False
        if feeder.program == "find":
            return "-maxdepth" not in feeder.words and "d" not in feeder.words
        return feeder.shell == "powershell" and Arguments(feeder).has(("-Recurse",))

    def include(self, folders: tuple[str, ...], place: int, operands: list[str]) -> bool:
        """Whether that command works on one of these folders, or on everything in one."""
        command = self._commands[place]
        if folders not in self._folders:
            self._folders[folders] = [
                locate(folder, "cmd" if "%" in folder else "powershell", None, {})
                for folder in folders
            ]
        if command.program == "find":
            # Alone, `-delete` spares a folder that still holds something.
            shallow = "-maxdepth" in command.words or "d" in command.words
            operands = [] if shallow else _found(command.words)
        elif feeder := self._feeder(place):
            given = _listed(feeder)
            operands = [word for word in operands if "{}" not in word] + given * (
                command.open_ended or command.shell == "powershell" or "{}" in operands
            )
        self._walk_to(place)
        here, shell = self._stack(command)[-1], command.shell
        return any(
            is_one_of(self._folders[folders], locate(path, shell, here, self._known), shell)
            for operand in set(operands)
            if operand and not isinstance(operand, Quoted)
            for path in (_alternatives(operand) if shell == "bash" else [operand])
        )

    def _feeder(self, place: int) -> Command | None:
        """The command before, if its output is this one's operands."""
        command, before = self._commands[place], self._commands[place - 1]
        takes = command.open_ended or command.shell == "powershell" or "{}" in command.words
        gives = before.then == "|" or (before.program == "find" and "{}" in before.words)
        return before if place and takes and gives else None

    def _walk_to(self, place: int) -> None:
        if place < self._at - 1:
            self._restart()
        while self._at <= place:
            if self._at:
                self._run(self._commands[self._at - 1])
            command = self._commands[self._at]
            self._assign(command.assigned, command.shell)
            self._at += 1

    def _stack(self, command: Command) -> "list[list[str] | None]":
        """A subshell starts where its parent is, and its moves end with it."""
        scope = command.subshells
        while scope not in self._stacks:
            scope = scope[:-1]
        return self._stacks.setdefault(command.subshells, self._stacks[scope][-_DEEPEST:])

    def _assign(self, assignments: "list[str] | tuple[str, ...]", shell: str) -> None:
        for name, equals, value in (one.partition("=") for one in assignments):
            self._known[name] = expanded(value, shell, self._known) if equals else SUBSTITUTION

    def _run(self, command: Command) -> None:
        program, words = command.program, command.words[1:]
        if program in _DECLARES:
            self._assign([word for word in words if "=" in word], command.shell)
        elif program in ("read", "unset"):
            self._assign(words, command.shell)
        elif program in _RETURNS:
            stack = self._stack(command)
            stack[:] = stack[:-1] or [None]
        elif program in _MOVES:
            stack = self._stack(command)
            paths = [word for word in words if word[:1] != "-" or word == "-"]
            paths = [word for word in paths if command.shell != "cmd" or word.lower() != "/d"]
            if not paths and (command.shell, program) != ("bash", "cd"):
                return
            path, there = (paths or ["~"])[0], None
            if path != "-" and not isinstance(path, Quoted):
                there = locate(path or ".", command.shell, stack[-1], self._known)[:_DEEPEST]
            stack[len(stack) - (not program.startswith("push")) :] = [there]


def _listed(feeder: Command) -> list[str]:
    """The paths that it prints, if it leaves nothing out."""
    if feeder.program == "find":
        return _found(feeder.words)
    arguments = Arguments(feeder)
    if feeder.program in _REPEATS:
        return arguments.operands
    if feeder.program not in _LISTS or arguments.has(_NARROWS):
        return []
    if feeder.shell == "powershell" and len(arguments.operands) > 1:  # the second is a filter
        return []
    return arguments.operands or ["."]


def _found(words: list[str]) -> list[str]:
    """Where `find` starts, unless a test such as `-name` or `-mtime` picks among the files."""
    starts, rest = [], iter(words[1:])
    for word in rest:
        if word in _FIND_ACTIONS:
            break
        if word in ("-mindepth", "-maxdepth"):
            next(rest, "")
        elif word in ("-type", "-name"):
            if next(rest, "") not in (("f", "d") if word == "-type" else ("*",)):
                return []
        elif not word.startswith(("-", "!", "(")):
            starts.append(word)
        elif word not in _FIND_KEEPS_ALL:
            return []
    return starts or ["."]


def _alternatives(word: str) -> list[str]:
    """`/{usr,etc}` is two paths."""
    start = word.rfind("{")
    choices, closed, after = word[start + 1 :].partition("}")
    if start < 0 or not closed or "," not in choices or word[start - 1 : start] == "$":
        return [word]
    return [path for one in choices.split(",", _DEEPEST) if (path := word[:start] + one + after)]
