"""A simple command's words, sorted into options and operands as its program would sort them."""

from muster.base.shells.splitting import Command
from muster.guard import programs


class Arguments:
    def __init__(self, command: Command, value_options: tuple[str, ...] = ()) -> None:
        self.options: set[str] = set()
        """Each option by name, and also as `name=value`. `--` counts when a path follows it."""
        self.operands: list[str] = []
        """Subcommands included."""
        self.before_dashes = len(command.words)
        self.preview = False
        self._prefixes = False
        program, words = command.program, command.words[1:]
        if command.shell == "cmd" and program in programs.CMD_BUILT_INS:
            self._read_switches(words)
        elif command.shell == "powershell" and (
            program in programs.CMDLET_ALIASES or program.startswith(programs.CMDLET_VERBS)
        ):
            self._read_parameters(words, value_options)
        else:
            self._read_options(command, value_options)

    def has(self, options: tuple[str, ...]) -> bool:
        if self._prefixes:
            return any(o.lower().startswith(typed) for o in options for typed in self.options)
        return not self.options.isdisjoint(options)

    def _read_options(self, command: Command, extra: tuple[str, ...]) -> None:
        name = command.program
        valued = {*programs.VALUE_OPTIONS.get(name, "").split(), *extra}
        words = iter(command.words[1:])
        for word in words:
            if word == "--":
                self.before_dashes = len(self.operands)
                self.operands += words
                if command.open_ended or len(self.operands) > self.before_dashes:
                    self.options.add("--")
            elif word.startswith("-") and word != "-":
                if wanting := self._add_option(word, valued, name):
                    self.options.add(f"{wanting}={next(words, '')}")
            else:
                self.operands.append(word)
                if name == "git":  # what came before the subcommand was for git itself
                    self.options &= {"--help", "-h"}
                    valued = set(extra)
                if len(self.operands) == 1 and name not in programs.N_IS_A_PREVIEW:
                    name = f"{name} {word}"
                    valued.update(programs.VALUE_OPTIONS.get(name, "").split())
        help_letter = "-h" not in valued and "-h" in (
            self.options if command.program == "git" else command.words
        )
        self.preview = (
            help_letter
            or self.has(("--help", "--dry-run", "--dryrun", "-WhatIf"))
            or (name in programs.N_IS_A_PREVIEW and self.has(("-n",)))
        ) and not self.has(("--dry-run=none", "--dry-run=false"))

    def _add_option(self, word: str, valued: set[str], name: str) -> str:
        """Returns the option that takes the next word as its value, if one does."""
        self.options.update((word, word.partition("=")[0]))
        if word in valued:
            return word
        if word.startswith("--"):
            return ""
        for place, letter in enumerate(word[1:], start=2):
            self.options.add(option := "-" + letter)
            if option in valued or letter in programs.ATTACHED_VALUES.get(name, ""):
                self.options.add(f"{option}={word[place:]}")
                return option if option in valued and place == len(word) else ""
        return ""

    def _read_parameters(self, words: list[str], extra: tuple[str, ...]) -> None:
        """A cmdlet's parameters ignore case, and any prefix names one."""
        self._prefixes = True
        valued = [*programs.CMDLET_VALUES.split(), *map(str.lower, extra)]
        remaining = iter(words)
        for word in remaining:
            word = "-r" if word == "--recursive" else word
            if not (word.startswith("-") and word[1:2].isalpha()):
                self.operands.append(word)
                continue
            typed, colon, value = word.partition(":")
            typed = typed.lower()
            if colon and not value:
                value = next(remaining, "")
            if "r" in typed and set(typed[1:]) <= set("rfv"):
                self.options.add("-r")  # `rm -rf`: off Windows, PowerShell runs the system's `rm`
            if value.lower() != "$false":
                self.options.add(typed)
            if len(typed) > 2 and any(option.startswith(typed) for option in valued):
                if not colon:
                    next(remaining, "")
            elif value and value.lower() not in ("$true", "$false"):
                self.operands.append(value)
        self.preview = "-?" in words or "-wi" in self.options or self.has(("-WhatIf",))

    def _read_switches(self, words: list[str]) -> None:
        for word in words:
            if word.startswith("/") and len(word) > 1:
                self.options.update("/" + switch for switch in word.lower().split("/")[1:])
            else:
                self.operands.append(word)
        self.preview = "/?" in self.options
