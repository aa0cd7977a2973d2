"""What a command line is split into."""

MAX_LENGTH = 1_000_000
MAX_DEPTH = 40

SUBSTITUTION = "$()"
"""Stands in a word for the output of a command, which is listed on its own."""


class UnreadableCommand(ValueError):
    """The text is not a whole command line, or is past a limit."""


class Quoted(str):
    """A word whose leading `~` or `$` is quoted, and so stands for itself."""

    __slots__ = ()


class Command:
    """One simple command. Not a dataclass: importing that would double the cost of a hook."""

    __slots__ = (
        "assigned", "captured", "comment", "open_ended", "redirects", "shell", "stdin",
        "subshells", "then", "words",
    )  # fmt: skip

    def __init__(self, shell: str, *, captured: bool = False) -> None:
        self.shell = shell
        """bash, powershell or cmd."""
        self.words: list[str] = []
        """The program and its arguments, unquoted. Variables stay as written."""
        self.redirects: list[tuple[str, str]] = []
        """Operator and target, such as (">>", "log"), ("2>&", "1") or ("<<", "EOF")."""
        self.stdin = ""
        """The body of its heredoc or here-string."""
        self.then = ""
        """What joins it to the next: ";" (also a newline), "&&", "||", "|" or "&"."""
        self.captured = captured
        """It is inside a substitution, so its output was not shown."""
        self.open_ended = False
        """xargs adds more arguments."""
        self.comment = ""
        """The comment that follows it, without the `#`."""
        self.assigned: tuple[str, ...] = ()
        """Each `NAME=value` that was set since the command before."""
        self.subshells: tuple[object, ...] = ()
        """A mark for each subshell that it is in, the outermost first."""

    @property
    def program(self) -> str:
        """The last path part, without .exe or .cmd; lower case where the shell ignores case."""
        if not self.words:
            return ""
        name = self.words[0].rpartition("/")[2].rpartition("\\")[2]
        if name[-4:].lower() in (".exe", ".cmd"):
            return name[:-4].lower()
        return name if self.shell == "bash" else name.lower()

    @property
    def writes(self) -> list[str]:
        """The targets of its output redirections."""
        return [
            target
            for operator, target in self.redirects
            if ">" in operator and not (operator[-1] == "&" and target.strip("0123456789-") == "")
        ]

    def running(self, words: list[str]) -> "Command":
        """The command that this one hands its place to, as `sudo` does."""
        inner = Command(self.shell, captured=self.captured)
        inner.words, inner.redirects, inner.stdin = words, self.redirects, self.stdin
        inner.then, inner.open_ended, inner.comment = self.then, self.open_ended, self.comment
        inner.assigned, inner.subshells = self.assigned, self.subshells
        return inner

    def __repr__(self) -> str:
        return f"Command({self.words}, redirects={self.redirects}, then={self.then!r})"


def enclose(commands: list[Command]) -> None:
    """Mark these as one subshell's, whose `cd` ends with it."""
    mark = object()
    for command in commands:
        command.subshells = (mark, *command.subshells)
