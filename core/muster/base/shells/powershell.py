"""A PowerShell script as its simple commands, on every branch."""

from muster.base.shells.command import SUBSTITUTION, Command, Quoted, UnreadableCommand
from muster.base.shells.scanner import Scanner, stops

_WORD_ENDS = " \t\n;|&,)}"
_BARE = stops(_WORD_ENDS + "({'\"`$@")
_IN_EXPRESSION = stops(_WORD_ENDS + "({'\"`$@=")
_IN_QUOTES = stops('"`$')
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r"}
_PLAIN_MARKS = str.maketrans("“”„‘’–—", 3 * '"' + "''--")  # PowerShell takes each for the plain one
_JOINS = ("&&", "||", "|", ";", "\n", "&")
_REDIRECTS = tuple(stream + arrow for stream in ("", *"123456*") for arrow in (">>", ">&", ">"))
_BLOCK_KEYWORDS = frozenset((
    "if", "elseif", "else", "for", "foreach", "while", "do", "until", "switch", "try", "catch",
    "finally", "trap", "function", "filter", "param", "begin", "process", "end",
))  # fmt: skip


def split_powershell(text: str, depth: int) -> list[Command]:
    text = text.replace("\r\n", "\n")
    reader = _PowerShell(text if text.isascii() else text.translate(_PLAIN_MARKS), depth)
    reader.script()
    return reader.commands


class _PowerShell(Scanner):
    def __init__(self, text: str, depth: int) -> None:
        super().__init__(text, depth)
        self._bare = self.marked(_BARE)
        self._in_expression = self.marked(_IN_EXPRESSION)
        self._in_quotes = self.marked(_IN_QUOTES)
        self._assignments: list[str] = []
        self._assigning = ""

    def script(self, closer: str = "", *, table: bool = False) -> list[str]:
        """Read up to `closer`. Returns the values, when that was only a list such as `"a", $b`."""
        self.descend()
        known, last = len(self.commands), None
        values: list[str] = []
        while (character := self._blanks()) != closer:
            if character in ")}":
                raise UnreadableCommand("its brackets do not pair up")
            if character == "#":
                self.comment()
            elif character in ";|\n" or (character == "&" and (last or self._sees("&&"))):
                token = self.take(*_JOINS)
                if last:
                    last.then = ";" if token == "\n" else token
                last = None
            elif (table and not last) or self._sees_expression():
                found, last = self._expression()
                values += found
            else:
                last = self._command()
        self.at += len(closer)
        self.depth -= 1
        return values if len(self.commands) == known else []

    def _sees(self, *tokens: str) -> bool:
        return self.text.startswith(tokens, self.at)

    def _sees_expression(self) -> bool:
        start = self.text[self.at : self.at + 2]
        return start[0] in "$[(@'\"{-+!,=" or (start[0].isdigit() and not start[1:].isalpha())

    def _blanks(self) -> str:
        """Step over spaces, continuations and block comments, and return the next character."""
        while token := self.take(" ", "\t", "`\n", "<#"):
            if token == "<#":
                self.through("#>")
        return self.peek()

    def _expression(self) -> tuple[list[str], Command | None]:
        """An expression runs nothing itself, but may hold commands or be assigned from one."""
        command = Command("powershell", captured=self.captured)
        values, operators = list[str](), False
        name, self._assigning = self._assigning, ""
        while (character := self._blanks()) not in "\n;|&)}#":
            if self.take("=", "in "):
                return [], self._assigned("".join(values[-1:]).lower().lstrip("$"))
            if not self.take(",") and not self._redirect(command):
                operators |= character not in "$'\""
                values += self._word(self._in_expression)
        if name and len(values) == 1 and not operators:
            self._assignments.append(f"{name}={values[0]}")
        if command.redirects:
            self.commands.append(command)
        return [SUBSTITUTION] if operators else values, command

    def _assigned(self, name: str) -> Command | None:
        name = name.removeprefix("env:")
        self._assignments.append(f"{name}={SUBSTITUTION}")
        while self._blanks() == "\n":
            self.at += 1
        if self.peek() in ";|)}#" or self._sees_expression():
            self._assigning = name
            return None
        outer, self.captured = self.captured, True
        command = self._command()
        self.captured = outer
        return command

    def _command(self) -> Command | None:
        command = Command("powershell", captured=self.captured)
        called = self.take("&", ". ")
        while (character := self._blanks()) not in "\n;|&)}#":
            keyword = command.words[0].lower() if command.words and not called else ""
            if keyword == "return":
                return None
            if keyword in _BLOCK_KEYWORDS and character in "({":
                self._group()
                return None
            if self.take(",\n", ",") or self._redirect(command):
                continue
            if self.take("--% "):
                command.words += self.rest_of_line().split()
            elif character in "'\"" and command.program == "cmd":
                # An argument that starts with a quote ends with it, and `\"` escapes nothing.
                command.words.append(self._part(character))
            elif command.words or called:
                command.words += self._word(self._bare)
            else:
                command.words.append(self._name())
        if not command.words or command.words[0].lower() in _BLOCK_KEYWORDS:
            return None
        command.assigned, self._assignments = tuple(self._assignments), []
        self.commands.append(command)
        return command

    def _name(self) -> str:
        """The first word, which a bracket may follow with no space: `if(`, `try{`."""
        name = self.run(self._bare)
        if name and self.peek() in _WORD_ENDS + "({":
            return name
        return name + "".join(self._word(self._bare))

    def _redirect(self, command: Command) -> bool:
        if not self._sees(*_REDIRECTS):
            return False
        operator = self.take(*_REDIRECTS)
        self._blanks()
        command.redirects.append((operator, "".join(self._word(self._bare))))
        return True

    def _word(self, marks: bytes) -> list[str]:
        """One word or, for an array such as `@("a", "b")`, several."""
        if self._sees("(", "@("):
            self.take("@")
            values = self._group()
            if self.peek() in _WORD_ENDS:
                return values or [SUBSTITUTION]
        quoted = self._sees("'$", '"`$', "`$")
        parts = [self.run(marks)]
        while (character := self.peek()) not in _WORD_ENDS + "=" and not self._sees("`\n"):
            parts += (self._part(character), self.run(marks))
        return [Quoted("".join(parts)) if quoted else "".join(parts)]

    def _part(self, character: str) -> str:
        if character == "`":
            return self.escaped()
        if character == "$":
            return self._expansion()
        if self.take("'"):
            pieces = [self.through("'")]
            while self.take("'"):
                pieces.append(self.through("'"))
            return "'".join(pieces)
        if self.take('"'):
            return self._expanding('"')
        if character != "@":
            self._group()
        elif self.take("@{"):
            self.script("}", table=True)
        else:
            return self._here_string()
        return SUBSTITUTION

    def _group(self) -> list[str]:
        if self.take("{"):
            self.script("}")
            return []
        self.at += 1
        outer, self.captured = self.captured, True
        values = self.script(")")
        self.captured = outer
        return values

    def _expansion(self) -> str:
        self.at += 1
        if self.take("{"):
            return "${" + self.through("}") + "}"
        if self.peek() != "(":
            return "$"
        values = self._group()
        return values[0] if len(values) == 1 else SUBSTITUTION

    def _here_string(self) -> str:
        self.at += 1
        start, quote = self.at, self.take("'", '"')
        if not quote or self._blanks() != "\n":
            self.at = start
            return "@"
        body = self.through(f"\n{quote}@")[1:]
        if quote == "'":
            return body
        reader = _PowerShell(body, self.depth)
        reader.commands = self.commands
        return reader._expanding("")

    def _expanding(self, closer: str) -> str:
        """The inside of double quotes or, with no closer, the body of a here-string."""
        parts = []
        while True:
            parts.append(self.run(self._in_quotes))
            character = self.peek()
            if closer and self.take('""'):
                parts.append('"')
            elif character == closer:
                self.at += len(closer)
                return "".join(parts)
            elif not character:
                raise UnreadableCommand('a closing " is missing')
            elif character == "`":
                kept = self.escaped()
                parts.append(_ESCAPES.get(kept, kept))
            else:
                parts.append(self.take('"') or self._expansion())
