"""One bash word: its quotes, escapes and expansions."""

from muster.base.shells.command import SUBSTITUTION, Quoted, UnreadableCommand
from muster.base.shells.scanner import Scanner, stops

WORD_ENDS = " \t\n;&|<>()"
_BARE = stops(WORD_ENDS + "'\"\\$`")
_PLAIN = stops(WORD_ENDS.strip(" ") + "'\"\\$`#")
_IN_QUOTES = stops('"\\$`')
_IN_BRACKETS = stops("(){}'\"\\$`")
_LONGEST_ARITHMETIC = 300  # bounds the look ahead; a longer sum is read as two subshells
_ANSI_ESCAPES = {"n": "\n", "t": "\t", "r": "\r", "\\": "\\", "'": "'", '"': '"'}


class BashWords(Scanner):
    def __init__(self, text: str, depth: int) -> None:
        super().__init__(text, depth)
        self._bare = self.marked(_BARE)
        self._plain = self.marked(_PLAIN)
        self._in_quotes = self.marked(_IN_QUOTES)
        self._in_brackets = b""

    def script(self, closer: str = "") -> None:
        """Read commands up to `closer`. Words hold scripts, and scripts hold words."""
        raise NotImplementedError

    def plain_words(self) -> list[str]:
        """Step over the words that need no reading, all at once: most of a command line."""
        whole = self.text[self.at : self._plain.find(1, self.at)].rpartition(" ")[0]
        self.at += len(whole)
        return [word for word in whole.split(" ") if word]

    def word(self) -> str:
        plain = self.run(self._bare)
        character = self.peek()
        if character in " \n;":  # most words, and the end of the text
            return plain
        parts, quoted = [plain] if plain else [], False
        while character := self.peek():
            start = self.text[self.at : self.at + 3]
            if character == "(" and parts and parts[-1].endswith(tuple("=?*+@!")):
                part = self._array_or_pattern(parts[-1])
            elif start[:2] in ("<(", ">("):
                self.at += 2
                part = self._substitution()
            elif character in WORD_ENDS:
                break
            else:
                part = self._part(character)
            if part and not parts:
                expands = character in '$"' and start != '"\\$' and start[:2] != "$'"
                quoted = part[0] == "~" or (part[0] == "$" and not expands and character != "`")
            parts += filter(None, (part, self.run(self._bare)))
        return Quoted("".join(parts)) if quoted else "".join(parts)

    def _part(self, character: str) -> str:
        """What starts with a quote, a backslash, a backtick or a dollar."""
        if character == "\\":
            return self.escaped().replace("\n", "")
        if self.take("'"):
            return self.through("'")
        if self.take('"', '$"'):
            return self.expanding('"')
        if self.take("$'"):
            return self._ansi_string()
        return self._expansion()

    def expanding(self, closer: str) -> str:
        """The inside of double quotes or, with no closer, the body of an unquoted heredoc."""
        parts = []
        while True:
            parts.append(self.run(self._in_quotes))
            character = self.peek()
            if character == closer:
                self.at += len(closer)
                return "".join(parts)
            if not character:
                raise UnreadableCommand('a closing " is missing')
            if character == "\\":
                kept = self.escaped()
                parts.append(
                    "" if kept == "\n" else kept if kept in "$`\\" + closer else "\\" + kept
                )
            else:
                parts.append(self.take('"') or self._expansion())

    def _expansion(self) -> str:
        start, known = self.at, len(self.commands)
        if self.take("`"):
            return self._backticks()
        self.at += 1
        if self.arithmetic():
            return SUBSTITUTION
        if self.take("("):
            return self._substitution()
        if self.take("{"):
            self._bracketed("", "}")
        else:
            self.take("$")
        return self.text[start : self.at] if len(self.commands) == known else SUBSTITUTION

    def arithmetic(self) -> bool:
        """Step over `((…))`. Two parentheses that close apart are subshells instead."""
        if not self.text.startswith("((", self.at):
            return False
        level, end = 0, self.at + 2
        marks = self._brackets()
        while 0 <= (end := marks.find(1, end, self.at + _LONGEST_ARITHMETIC)) < len(self.text):
            level += (self.text[end] == "(") - (self.text[end] == ")")
            end += 1
            if level < 0:
                break
        if level >= 0 or not self.text.startswith(")", end):
            return False
        self.at += 1
        self._bracketed("(", ")")
        return True

    def _brackets(self) -> bytes:
        self._in_brackets = self._in_brackets or self.marked(_IN_BRACKETS)
        return self._in_brackets

    def _bracketed(self, opener: str, closer: str) -> None:
        """Step to the matching bracket. Only substitutions run in between."""
        self.descend()
        level = 1
        while level:
            self.run(self._brackets())
            character = self.peek()
            if not character:
                raise UnreadableCommand(f"a closing {closer} is missing")
            if character in "(){}":
                level += (character == opener) - (character == closer)
                self.at += 1
            else:
                self._part(character)
        self.depth -= 1

    def _array_or_pattern(self, before: str) -> str:
        self.at += 1
        if not before.endswith("="):
            self._bracketed("(", ")")
            return "()"
        self.descend()
        while not self.take(")"):
            if not self.peek():
                raise UnreadableCommand("a closing ) is missing")
            if self.peek() == "#":
                self.rest_of_line()
            elif self.peek() in WORD_ENDS:
                self.at += 1
            else:
                self.word()
        self.depth -= 1
        return "()"

    def _substitution(self) -> str:
        outer, self.captured = self.captured, True
        self.script(")")
        self.captured = outer
        return SUBSTITUTION

    def _backticks(self) -> str:
        parts = []
        while not self.take("`"):
            if not self.peek():
                raise UnreadableCommand("a closing ` is missing")
            if self.peek() == "\\":
                kept = self.escaped()
                parts.append(kept if kept in "$`\\" else "\\" + kept)
            else:
                parts.append(self.take('"', "$") or self.run(self._in_quotes))
        inner = self.inner("".join(parts))
        inner.captured = True
        try:  # noqa: SIM105
            inner.script()
        except UnreadableCommand:
            pass  # bash reads this part only as it runs it, and goes on without it
        return SUBSTITUTION

    def inner(self, text: str) -> "BashWords":
        """A reader of text found inside this one, adding to the same commands."""
        reader = type(self)(text, self.depth)
        reader.descend()
        reader.commands, reader.captured = self.commands, self.captured
        return reader

    def _ansi_string(self) -> str:
        parts = []
        while not self.take("'"):
            if not (character := self.peek()):
                raise UnreadableCommand("a closing ' is missing")
            if character == "\\":
                kept = self.escaped()
                parts.append(_ANSI_ESCAPES.get(kept, "\\" + kept))
            else:
                parts.append(self.take(character))
        return "".join(parts)
