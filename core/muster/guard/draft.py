"""From one command to a rule or an exception, and what it would have done before it is saved."""

import re
import shlex
from collections import Counter
from dataclasses import dataclass

from muster.base.errors import MusterError
from muster.base.home import Home
from muster.base.shell import Command, Unreadable, split
from muster.guard.arguments import Arguments
from muster.guard.examples import example, failures
from muster.guard.firings import SCHEMA
from muster.guard.graduation import commands_tried, interruptions
from muster.guard.replay import Replay
from muster.guard.rule import Pattern, Rule
from muster.guard.wildcards import literal
from muster.history.store import history_db

_PREAMBLE = ("", "cd", "pushd", "set", "set-location", "export", "source", ".", "echo", "[[", "[")
_TWO_LEVELS = ("az", "aws", "gh", "gcloud", "docker compose", "npm run", "pnpm run", "uv run")


@dataclass(frozen=True, slots=True)
class Draft:
    """A rule of one pattern, as text that a person can correct."""

    id: str = ""
    program: str = ""
    subcommand: str = ""
    options: str = ""
    operands: str = ""
    reason: str = ""
    instead: str = ""
    must_match: str = ""
    must_not_match: str = ""
    project: str = ""
    clause: str = ""

    def rule(self) -> Rule:
        """The rule in shadow. Refused unless it passes its own examples."""
        for key in ("id", "program", "reason", "instead", "must_match", "must_not_match"):
            if not getattr(self, key).strip():
                name = {"id": "name"}.get(key, key.replace("_", " "))
                raise MusterError(f"Not a rule yet: {name} is empty", hint="Fill it in.")
        try:
            rule = Rule(
                self.id.strip().lower(),
                self.reason.strip(),
                self.instead.strip(),
                (_pattern(self.subcommand, self.options, self.operands, program=self.program),),
                _one(self.must_match),
                _one(self.must_not_match),
                projects=_one(self.project),
                clause=self.clause,
            )
        except ValueError as error:
            raise MusterError(f"Not a rule yet: {error}", hint="Change that.") from None
        for failure in failures(rule):
            raise MusterError(f"{rule.id} {failure}", hint="Change the rule, or that command.")
        return rule


def _pattern(
    subcommand: str,
    options: str,
    operands: str,
    *,
    program: str = "",
    command: tuple[str, ...] = (),
) -> Pattern:
    """Commas separate alternatives, and so do spaces except in a subcommand."""
    return Pattern(
        program=_several(program),
        subcommand=tuple(filter(None, (one.strip() for one in subcommand.split(",")))),
        options=_several(options),
        operands=_several(operands),
        command=command,
    )


def exception_of(
    command: str = "", subcommand: str = "", options: str = "", operands: str = ""
) -> Pattern:
    try:
        return _pattern(subcommand, options, operands, command=_one(command))
    except ValueError as error:
        raise MusterError(f"Not an exception yet: {error}", hint="Change that.") from None


def _one(text: str) -> tuple[str, ...]:
    return (text.strip(),) if text.strip() else ()


def _several(text: str) -> tuple[str, ...]:
    return tuple(text.replace(",", " ").split())


def draft_from(text: str, shell: str = "bash") -> Draft:
    """A first guess at the rule that would stop this command line."""
    try:
        commands = split(text, shell)
    except Unreadable as error:
        raise MusterError(f"That command cannot be read: {error}", hint="Mend it.") from None
    command = next((c for c in commands if not c.captured and c.program not in _PREAMBLE), None)
    if command is None:
        return Draft()
    arguments = Arguments(command)
    subcommand = _subcommand(command, arguments.operands)
    options = [word.partition("=")[0] for word in command.words[1:] if arguments.has((word,))]
    option = next((o for o in options if o.startswith("--") and o != "--"), "".join(options[:1]))
    names = [command.program, *subcommand]
    harmless = names if option else [*names[:-1], "status"] if subcommand else [*names, "--help"]
    return Draft(
        id=re.sub(r"\W+", "-", " ".join([*names, option]).lower()).strip("-")[:64],
        program=command.program,
        subcommand=" ".join(subcommand),
        options=option,
        must_match=example(shlex.join(filter(None, [*names, option])), shell),
        must_not_match=example(shlex.join(harmless), shell),
    )


def _subcommand(command: Command, operands: list[str]) -> list[str]:
    words = []
    for word in operands[:2]:
        if not re.fullmatch(r"[a-z][a-z:-]*", word):
            break
        words.append(word)
        if command.program not in _TWO_LEVELS and f"{command.program} {word}" not in _TWO_LEVELS:
            break
    return words


def exactly(gist: str) -> str:
    """The `command` of an exception that covers this firing and no other."""
    return literal(gist[:300]).replace("[redacted]", "*") + "*" * (len(gist) > 300)


@dataclass(frozen=True, slots=True)
class Trial:
    """What a rule would have done to all stored history."""

    gists: Counter[str]
    sessions: int
    commands: int

    @property
    def record(self) -> str:
        return interruptions(self.gists.total(), self.commands)


def trial(home: Home, rule: Rule) -> Trial:
    if not home.history_db.exists():
        return Trial(Counter(), 0, 0)
    with history_db(home, SCHEMA) as db:
        firings = list(Replay(db, [rule]).everything())
        return Trial(
            Counter(firing.gist for firing in firings),
            len({firing.session for firing in firings}),
            commands_tried(db, rule),
        )
