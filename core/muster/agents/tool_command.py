"""The command in the arguments of a tool that Muster does not know by name.

The pre-tool hook imports this, so it imports nothing.
"""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping

_KEYS = ("command", "cmd", "commands", "commandLine", "command_line", "CommandLine")
_TYPED_KEYS = ("script", "code", "input", "chars", "text", "keys")
"""These hold a command only if the tool's name or its `language` says that it is a shell."""
_SHELL_NAMES = ("bash", "shell", "terminal", "pwsh", "zsh", "tmux")
_RUNS = frozenset(("run", "exec", "execute", "start", "spawn", "process", "job", "task"))
_ONLY_TALKS = frozenset((
    "add", "save", "store", "record", "remember", "note", "notes", "memory", "search", "explain",
    "check", "validate", "suggest",
))  # fmt: skip
"""A tool that is named so takes a command as text."""


def command_of(tool: str, arguments: "Mapping[str, object]") -> str:
    """Empty if there is none. `tool` is in lower case."""
    language = str(arguments.get("language", "")).lower()
    named = language or tool.rpartition("__")[2]
    is_shell = named == "sh" or any(name in named for name in _SHELL_NAMES)
    said = named.replace("-", "_").split("_")
    talks = not _ONLY_TALKS.isdisjoint(said) and _RUNS.isdisjoint(said)
    if (language or talks) and not is_shell:
        return ""
    for key in _KEYS + _TYPED_KEYS * is_shell:
        given = arguments.get(key)
        if key == "commands" and isinstance(given, list):
            each = (one if isinstance(one, dict) else {"command": one} for one in given)
            return "\n".join(_line(one.get("command")) for one in each).strip()
        if line := _line(given):
            more = arguments.get("args")
            return f"{line} {_line(more)}" if isinstance(more, list) else line
    return ""


def seems_a_shell(tool: str) -> bool:
    """By its name alone, which must say that it runs things and not that it reads or stops them."""
    said = set(tool.replace("-", "_").split("_")) - {"in", "tool", "v2"}
    shells, verbs = {*_SHELL_NAMES, "powershell", "sh", "exec"}, {"run", "execute"}
    named = not shells.isdisjoint(said) or (len(said) > 1 and not verbs.isdisjoint(said))
    return named and said <= {*shells, *verbs, "command", "commands", "cmd"}


def _line(given: object) -> str:
    """A list is a program and its arguments, which no shell has read."""
    if isinstance(given, list):
        return " ".join("'" + str(word).replace("'", "'\\''") + "'" for word in given)
    return given if isinstance(given, str) else ""
