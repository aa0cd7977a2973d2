"""A bash script as its simple commands, on every branch."""

from muster.base.shells.bash_words import WORD_ENDS, BashWords
from muster.base.shells.command import SUBSTITUTION, Command, UnreadableCommand, enclose

_OPENERS = frozenset(("if", "then", "elif", "else", "while", "until", "do", "{", "!", "coproc"))
_CLOSERS = frozenset(("fi", "done", "}", "esac"))
_KEYWORDS = _OPENERS | _CLOSERS | {"for", "select", "case", "function", "[[", "time"}
_JOINS = {";;&": ";", ";;": ";", ";&": ";", ";": ";", "&&": "&&", "||": "||", "|&": "|"}
_JOINS |= {"|": "|", "&": "&", "\n": ";"}
_REDIRECTS = ("<<<", "<<-", "<<", "<>", "<&", "<", ">>", ">&", ">|", ">", "&>>", "&>")


def split_bash(text: str, depth: int) -> list[Command]:
    reader = _Bash(text.replace("\r\n", "\n"), depth)
    reader.script()
    return reader.commands


def is_assignment(word: str) -> bool:
    name, equals, _ = word.partition("=")
    return bool(equals) and name.removesuffix("+").partition("[")[0].isidentifier()


class _Bash(BashWords):
    def __init__(self, text: str, depth: int) -> None:
        super().__init__(text, depth)
        self._heredocs: list[tuple[Command, str, bool, bool]] = []
        self._open_cases = 0
        self._assigned: list[str] = []

    def script(self, closer: str = "") -> None:
        self.descend()
        outer_cases, self._open_cases = self._open_cases, 0
        known = len(self.commands)
        last: Command | None = None
        while (character := self._blanks()) != closer:
            if not character or character == ")":
                raise UnreadableCommand("its parentheses do not pair up")
            if character == "#":
                self.comment()
            elif character in ";&|\n" and not self.text.startswith("&>", self.at):
                self._join(last)
                last = None
            else:
                last = self._command(last)
        if closer or self.captured:
            enclose(self.commands[known:])
        self.at += len(closer)
        self._open_cases = outer_cases
        self.depth -= 1

    def _blanks(self) -> str:
        """Step over spaces and line continuations, and return the next character."""
        while True:
            character = self.text[self.at : self.at + 1]
            if character == " " or character == "\t":
                self.at += 1
            elif character != "\\" or not self.take("\\\n"):
                return character

    def _join(self, last: Command | None) -> None:
        token = self.take(*_JOINS)
        if last:
            last.then = _JOINS[token]
        if token == "\n":
            self._read_heredocs()
        elif token in (";;&", ";;", ";&") and self._open_cases:
            self._case_pattern()

    def _command(self, closed: Command | None) -> Command | None:
        """Read a simple command or a keyword. Returns the command that an operator would follow.

        `closed` is the last command of a group that has just ended.
        """
        if self.peek() == "(":
            return self._subshell()
        command = Command("bash", captured=self.captured)
        prefixed: list[str] = []
        while (character := self._blanks()) not in "\n;|)#":
            if character == "(":  # `name()` defines a function, and its body follows
                return None
            if character in "<>&" and self.text[self.at + 1 : self.at + 2] != "(":
                if not self._redirect(closed or command, ""):
                    break
                continue
            start = self.at
            word = self.word()
            if self.at == start:
                raise UnreadableCommand(f"unexpected {character}")
            if self.peek() in ("<", ">") and self.text[start : self.at].isdigit():
                self._redirect(closed or command, word)
            elif not command.words and not prefixed and self.text[start : self.at] in _KEYWORDS:
                return self._keyword(word)
            elif not command.words and is_assignment(word):
                prefixed.append(word)
            else:
                command.words += (word, *self.plain_words())
        if not command.words and not command.redirects:
            self._assigned += prefixed
            return closed
        if self._assigned:
            command.assigned, self._assigned = tuple(self._assigned), []
        self.commands.append(command)
        return command

    def _subshell(self) -> Command | None:
        known = len(self.commands)
        if self.arithmetic():
            return None
        self.at += 1
        self.script(")")
        return self.commands[-1] if len(self.commands) > known else None

    def _keyword(self, keyword: str) -> Command | None:
        if keyword in _CLOSERS:
            self._open_cases -= keyword == "esac" and self._open_cases > 0
            return self.commands[-1] if self.commands else None
        self._blanks()
        if keyword == "time":
            self.take("-p ")
        elif keyword == "function":
            self.word()
        elif keyword == "[[":
            return self._test()
        elif keyword == "case":
            self.word()
            self._blank_lines()
            self.take("in")
            self._open_cases += 1
            self._case_pattern()
        elif keyword in ("for", "select") and not self.arithmetic():
            self._loop_header()
        return None

    def _loop_header(self) -> None:
        self._assigned.append(f"{self.word()}={SUBSTITUTION}")
        self._blanks()
        if self.take("in ", "in\t", "in\\\n"):
            while self._blanks() not in "\n;&|<>()#":
                self.word()

    def _test(self) -> Command:
        """Inside `[[ ]]`, operators compare: they neither join nor redirect."""
        command = Command("bash", captured=self.captured)
        command.words.append("[[")
        while character := self._blanks():
            if self.take("]]"):
                self.commands.append(command)
                return command
            command.words.append(self.take(character) if character in WORD_ENDS else self.word())
        raise UnreadableCommand("a closing ]] is missing")

    def _case_pattern(self) -> None:
        self._blank_lines()
        if self.text.startswith("esac", self.at):
            return
        while (character := self._blanks()) and not self.take(")"):
            if character in WORD_ENDS:
                self.at += 1
            else:
                self.word()

    def _blank_lines(self) -> None:
        while (character := self._blanks()) in ("\n", "#"):
            if character == "#":
                self.rest_of_line()
            else:
                self._join(None)

    def _redirect(self, command: Command, descriptor: str) -> bool:
        if not (operator := self.take(*_REDIRECTS)):
            return False
        self._blanks()
        start = self.at
        target = self.word()
        command.redirects.append((descriptor + operator, target))
        if operator == "<<<":
            command.stdin = target
        elif operator in ("<<", "<<-"):
            expands = self.text[start : self.at] == target
            self._heredocs.append((command, target, operator == "<<-", expands))
        return True

    def _read_heredocs(self) -> None:
        waiting, self._heredocs = self._heredocs, []
        for command, delimiter, indented, expands in waiting:
            command.stdin = self._body(delimiter, indented)
            if expands and ("$" in command.stdin or "`" in command.stdin):
                try:  # noqa: SIM105
                    command.stdin = self.inner(command.stdin).expanding("")
                except UnreadableCommand:
                    pass  # bash fails this one command, and runs the rest

    def _body(self, delimiter: str, indented: bool) -> str:
        lines = []
        while self.at < len(self.text):
            line = self.rest_of_line()
            line = line.lstrip("\t") if indented else line
            if self.captured and line.startswith(delimiter + ")"):
                self.at -= len(line) - len(delimiter)
                break
            self.take("\n")
            if line == delimiter:
                break
            lines.append(line + "\n")
        return "".join(lines)
