"""Moving through a command line quickly without `re`, which a hook cannot afford to import."""

from muster.base.shells.command import MAX_DEPTH, Command, UnreadableCommand


def stops(characters: str) -> bytes:
    """A table for `Scanner.marked`."""
    table = bytearray(256)
    for character in characters:
        table[ord(character)] = 1
    return bytes(table)


class Scanner:
    def __init__(self, text: str, depth: int) -> None:
        self.text = text
        self.at = 0
        self.depth = depth
        self.captured = False
        self.commands: list[Command] = []

    def marked(self, table: bytes) -> bytes:
        """A byte a character, 1 at a stop and at the end, so that `find` does the walking."""
        return self.text.encode("ascii", "replace").translate(table) + b"\1"

    def peek(self) -> str:
        """The next character; empty at the end."""
        return self.text[self.at : self.at + 1]

    def take(self, *tokens: str) -> str:
        """Step over the first of these that comes next, if any."""
        for token in tokens:
            if self.text.startswith(token, self.at):
                self.at += len(token)
                return token
        return ""

    def run(self, marks: bytes) -> str:
        """Step over the text before the next stop."""
        start, self.at = self.at, marks.find(1, self.at)
        return self.text[start : self.at]

    def escaped(self) -> str:
        """Step over an escape character and return the one it protects."""
        self.at = min(self.at + 2, len(self.text))
        return self.text[self.at - 1]

    def through(self, closer: str) -> str:
        """Step past `closer`, and return what came before it."""
        start, end = self.at, self.text.find(closer, self.at)
        if end < 0:
            raise UnreadableCommand(f"a closing {closer.strip()} is missing")
        self.at = end + len(closer)
        return self.text[start:end]

    def rest_of_line(self) -> str:
        """Step up to the newline, not over it."""
        start, end = self.at, self.text.find("\n", self.at)
        self.at = len(self.text) if end < 0 else end
        return self.text[start : self.at]

    def comment(self) -> None:
        text = self.rest_of_line()[1:].strip()
        if self.commands and not self.commands[-1].comment:
            self.commands[-1].comment = text

    def descend(self) -> None:
        self.depth += 1
        if self.depth > MAX_DEPTH:
            raise UnreadableCommand(f"nested more than {MAX_DEPTH} deep")
