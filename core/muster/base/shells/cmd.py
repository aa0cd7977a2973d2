"""The string of `cmd /c` as its simple commands."""

from muster.base.shells.command import Command
from muster.base.shells.scanner import Scanner, stops

_WORD_ENDS = " \t\n&|()<>"
_BARE = stops(_WORD_ENDS + '"^')
_IN_QUOTES = stops('"')
_JOINS = {"&&": "&&", "||": "||", "|": "|", "&": ";", "\n": ";", "(": ";", ")": ";"}
_REDIRECTS = tuple(stream + arrow for stream in ("", *"12") for arrow in (">>", ">&", ">", "<"))


def split_cmd(text: str, depth: int) -> list[Command]:
    reader = _Cmd(text, depth)
    reader.descend()
    while reader.peek():
        reader.command()
    return reader.commands


class _Cmd(Scanner):
    def __init__(self, text: str, depth: int) -> None:
        super().__init__(text, depth)
        self._bare = self.marked(_BARE)
        self._in_quotes = self.marked(_IN_QUOTES)

    def command(self) -> None:
        command, words = Command("cmd"), []
        while self.peek() and not command.then:
            if operator := self.take(*_REDIRECTS):
                self.take(" ")
                command.redirects.append((operator, self._word()))
            elif token := self.take(*_JOINS):
                command.then = _JOINS[token]
            elif not self.take(" ", "\t"):
                words.append(self._word())
                if len(words) == 1 and words[0].lower() == "rem":
                    self.rest_of_line()
        command.words = words[_first_of_command(words) :]
        if command.words:
            self.commands.append(command)

    def _word(self) -> str:
        parts = [self.run(self._bare)]
        while self.peek() not in _WORD_ENDS:
            if self.take('"'):
                parts.append(self.run(self._in_quotes))
                self.take('"')  # cmd lets the last quote stay open
            else:
                parts.append(self.escaped())
            parts.append(self.run(self._bare))
        return "".join(parts).removeprefix("@")


def _first_of_command(words: list[str]) -> int:
    """Where the command starts after `if exist x`, `do`, `else` or `call`."""
    at, lowered = 0, [word.lower() for word in words] + [""] * 5
    while lowered[at] in ("if", "do", "else", "call"):
        at += 1
        if lowered[at - 1] == "if":
            at += lowered[at] == "/i"
            at += lowered[at] == "not"
            if lowered[at] in ("exist", "defined", "errorlevel"):
                at += 2
            else:
                at += 1 if "==" in lowered[at] else 3
    return at
