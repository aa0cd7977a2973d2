"""Which rules a command line matches. The hook, `guard check` and replay all ask here.

This is on the path of the pre-tool hook, so it imports no library.
"""

from muster.base.shells.splitting import Command, split
from muster.guard.arguments import Arguments
from muster.guard.wildcards import fits

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable

    from muster.guard.reached_folders import ReachedFolders
    from muster.guard.rule import Pattern, Rule

    Within = Callable[[Rule | Pattern], bool] | None


BYPASS = "muster-allow"

_LOWER_WORDS = bytes(ord(c.lower()) if c.isalnum() else 32 for c in map(chr, range(128))) * 2


class RuleMatch:
    __slots__ = ("bypassed", "command", "rule")

    def __init__(self, rule: "Rule", command: Command, *, bypassed: bool) -> None:
        self.rule = rule
        self.command = command
        """The simple command that fits the rule."""
        self.bypassed = bypassed


class Evaluator:
    def __init__(self, rules: "Iterable[Rule]") -> None:
        self._rules = sorted(rules, key=lambda rule: rule.mode != "enforce")
        # Splitting is the cost, and most command lines lack the words that any rule needs.
        self._needs: dict[bytes, list[tuple[list[bytes], int]]] = {}
        for place, rule in enumerate(self._rules):
            for pattern in rule.match:
                needed = _needed(pattern)
                for program in pattern.program:
                    self._needs.setdefault(_words(program), []).append((needed, place))

    def matches(
        self, text: str, shell: str, within: "Within" = None, folder: str = ""
    ) -> list[RuleMatch]:
        """One match a rule: blocking rules first, then in the file's order.

        `within` says whether a rule or an exception that is limited to some projects applies here.
        `folder` is where the line starts. Raises `UnreadableCommand`.
        """
        if not (candidates := self._candidates(text)):
            return []
        commands = split(text, shell)
        allowed = max((n for n, c in enumerate(commands) if _bypasses(c.comment)), default=-1)
        found = []
        for rule in candidates:
            reached = _reached(commands, folder) if rule.folders else None
            places = [n for n, one in enumerate(commands) if _breaks(rule, one, within, reached, n)]
            if places and (not rule.projects or within is None or within(rule)):
                found.append(RuleMatch(rule, commands[places[-1]], bypassed=places[-1] <= allowed))
        return found

    def _candidates(self, text: str) -> "list[Rule]":
        words, places = _words(text), set()
        if "$'" in text or "`n" in text:  # a script in a string may spell its newlines
            words += _words(text.replace("\\n", " ").replace("`n", " "))
        for program, patterns in self._needs.items():
            if program in words:
                for needed, place in patterns:
                    if any(map(words.__contains__, needed)):
                        places.add(place)
        return [self._rules[place] for place in sorted(places)]


def _needed(pattern: "Pattern") -> list[bytes]:
    """A line that fits the pattern holds one of these, beside the program."""
    if pattern.subcommand:
        return [_words(phrase.split()[0]) for phrase in pattern.subcommand]
    # A letter may stand in a cluster, and PowerShell takes any prefix.
    spelt_out = all(len(word := one.lstrip("-")) > 1 and word.isalpha() for one in pattern.options)
    if pattern.options and spelt_out and list(pattern.shell) == ["bash"]:
        return [_words(option.lstrip("-")) for option in pattern.options]
    return [b" "]


def _words(text: str) -> bytes:
    """Lower case, with a space for all punctuation and at each end."""
    return f" {text} ".encode("ascii", "replace").translate(_LOWER_WORDS)


def _bypasses(comment: str) -> bool:
    return comment.replace(":", " ").lower().split()[:1] == [BYPASS]


def _reached(commands: list[Command], folder: str) -> "ReachedFolders":
    from muster.guard.reached_folders import ReachedFolders

    return ReachedFolders(commands, folder)


def _breaks(
    rule: "Rule", command: Command, within: "Within", reached: "ReachedFolders | None", place: int
) -> bool:
    program = command.program
    for pattern in rule.match:
        if not _runs(pattern, program, command.shell):
            continue
        arguments = Arguments(command, pattern.value_options)
        if reached and reached.sweeps(place):
            arguments.options.add("-r")
        if arguments.preview or not _fits(pattern, command, arguments):
            continue
        if reached and not reached.include(tuple(rule.folders), place, arguments.operands):
            continue
        return not any(
            _runs(exception, program, command.shell)
            and _fits(exception, command, arguments)
            and (not exception.projects or (within is not None and within(exception)))
            for exception in rule.exceptions
        )
    return False


def _runs(pattern: "Pattern", program: str, shell: str) -> bool:
    if pattern.shell and shell not in pattern.shell:
        return False
    return not pattern.program or any(program in (name, name.lower()) for name in pattern.program)


def _fits(pattern: "Pattern", command: Command, arguments: Arguments) -> bool:
    operands = _after_subcommand(pattern, arguments)
    return (
        operands is not None
        and (not pattern.options or arguments.has(pattern.options))
        and (not pattern.and_options or arguments.has(pattern.and_options))
        and not arguments.has(pattern.without_options)
        and not (pattern.no_operands and (operands or command.open_ended))
        and _any_fits(pattern.operands, operands)
        and _any_fits(pattern.command, [spelled(command)] if pattern.command else [])
    )


def _after_subcommand(pattern: "Pattern", arguments: Arguments) -> list[str] | None:
    """The remaining operands; None when the command has none of the pattern's subcommands."""
    for phrase in pattern.subcommand or ("",):
        length = len(words := phrase.split())
        typed = arguments.operands[: min(length, arguments.before_dashes)]
        if typed in (words, phrase.lower().split()):
            return arguments.operands[length:]
    return None


def _any_fits(patterns: tuple[str, ...], texts: list[str]) -> bool:
    return not patterns or any(fits(pattern, text) for pattern in patterns for text in texts)


def spelled(command: Command) -> str:
    """A command as a pattern's `command` key sees it."""
    return " ".join([command.program, *command.words[1:]])
