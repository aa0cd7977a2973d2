"""From what a person types to a rule or an exception."""

import re
import shlex
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import replace

from muster.base.errors import MusterError
from muster.base.shells.splitting import Command, UnreadableCommand, split
from muster.guard.arguments import Arguments
from muster.guard.examples import command_and_shell, example, failures
from muster.guard.rule import Pattern, Rule, WatchedClaim
from muster.guard.wildcards import literal

DONE = "done"
"""Typed for a command, it means saying that the work is done. In a shell it is only a keyword."""

_PREAMBLE = ("", "cd", "pushd", "set", "set-location", "export", "source", ".", "echo", "[[", "[")
_TWO_LEVELS = ("az", "aws", "gh", "gcloud", "docker compose", "npm run", "pnpm run", "uv run")
_NO_SUBCOMMANDS = ("rm", "mv", "cp", "kill", "pkill", "killall", "chmod", "chown", "find")
_SUBCOMMAND = re.compile(r"[a-z][a-z:-]*")
_CLUSTER = re.compile(r"-[A-Za-z]{2,3}")
_LONGEST_EXCEPTION = 300


def draft_rule(
    command: str,
    reason: str,
    instead: str,
    *,
    id: str = "",
    project: str = "",
    clause: str = "",
    taken: Collection[str] = (),
) -> Rule:
    """The rule, in shadow, that stops commands with the words of this one.

    Unless `id` names it, it is named after those words, avoiding the ids in `taken`.
    """
    pattern = pattern_from(command)
    for name, text in (("reason", reason), ("instead", instead)):
        if not text.strip():
            raise MusterError(f"Not a rule yet: {name} is empty", hint="The agent is told it.")
    with _refusing("a rule"):
        rule = Rule(
            id.strip().lower() or _name(" ".join(words_of(pattern)), taken),
            reason.strip(),
            instead.strip(),
            match=(pattern,),
            must_match=(command.strip(),),
            must_not_match=(example(_near_miss(pattern), command_and_shell(command.strip())[1]),),
            projects=_one(project),
            clause=clause,
        )
    if failed := failures(rule):
        raise MusterError(f"{rule.id} {failed[0]}", hint="Change the command, or the advice.")
    return rule


def draft_check(
    command: str,
    requires: str,
    reason: str = "",
    instead: str = "",
    *,
    id: str = "",
    project: str = "",
    clause: str = "",
    taken: Collection[str] = (),
) -> Rule:
    """The rule, in shadow, that wants a check to pass before a command, or before `done`.

    `done` without a check watches for claims that the agent's own tool calls contradict.
    """
    requires, claims = requires.strip(), command.strip().lower() == DONE
    if requires or not claims:
        check = " ".join(words_of(pattern_from(_readable_check(requires))))
        words = DONE if claims else " ".join(words_of(pattern_from(command)))
        before = "saying that the work is done" if claims else words
        reason = reason.strip() or f"{requires} must pass before {before}."
        then = "say what it showed" if claims else "try again"
        instead = instead.strip() or f"Run `{requires}`, fix what it reports, then {then}."
        name = f"{check} before {words}"
    else:
        reason = reason.strip() or "A closing claim must agree with what the tools showed."
        instead = instead.strip() or "Fix it and check again, or say plainly what does not work."
        name = "contradicted-claim"
    id = id.strip().lower() or _name(name, taken)
    if not claims:
        rule = draft_rule(command, reason, instead, id=id, project=project, clause=clause)
        return replace(rule, requires=requires)
    claim = WatchedClaim.DONE if requires else WatchedClaim.CONTRADICTED
    with _refusing("a rule"):
        scope = _one(project)
        return Rule(
            id, reason, instead, projects=scope, clause=clause, requires=requires, claim=claim
        )


@contextmanager
def _refusing(what: str) -> Iterator[None]:
    """A rule and a pattern check their own fields."""
    try:
        yield
    except ValueError as error:
        raise MusterError(f"Not {what} yet: {error}") from None


def _readable_check(requires: str) -> str:
    hint = 'Give it as you would type it, such as "make test".'
    try:
        commands = split(requires)
    except UnreadableCommand as error:
        raise MusterError(f"That check cannot be read: {error}", hint=hint) from None
    if all(command.program in _PREAMBLE for command in commands):
        raise MusterError("Name the check that must have passed", hint=hint)
    if any(command.then in ("|", "||", "&") for command in commands):
        raise MusterError("A check is one command, or several joined by &&", hint=hint)
    return requires


def pattern_from(typed: str) -> Pattern:
    """It holds the subcommand, two options and the last operand: all that one pattern can."""
    command = _main_command(typed)
    if (arguments := Arguments(command)).preview:
        raise MusterError("That is a preview, which no rule matches", hint="Type the real thing.")
    subcommand = _subcommand(command.program, arguments.operands)
    rest = arguments.operands[len(subcommand) :]
    while subcommand and len(rest) > 1 and _SUBCOMMAND.fullmatch(rest[0]):
        subcommand.append(rest.pop(0))
    options = _options(command, arguments)
    with _refusing("a rule"):
        return Pattern(
            program=(command.program,),
            subcommand=_one(" ".join(subcommand)),
            options=tuple(options[:1]),
            and_options=tuple(options[1:2]),
            operands=tuple(literal(last) if last == "*" else last for last in rest[-1:]),
        )


def words_of(pattern: Pattern) -> list[str]:
    """What a command must hold to fit a drafted pattern."""
    subcommand = " ".join(pattern.subcommand).split()
    options = (*pattern.options, *pattern.and_options)
    return [*pattern.program, *subcommand, *options, *pattern.operands]


def essence(text: str, shell: str) -> str:
    """What to start a draft with, from a command in a log: no paths, messages or secrets."""
    try:
        command = _main_command(example(text, shell))
    except MusterError:
        return ""
    arguments = Arguments(command)
    options = [option.partition("=")[0] for option in _options(command, arguments)]
    telling = [option for option in options if option.startswith("--")] or options
    words = [command.program, *_subcommand(command.program, arguments.operands), *telling[:1]]
    return example(shlex.join(words), shell)


def _main_command(typed: str) -> Command:
    try:
        commands = split(*command_and_shell(typed.strip()))
    except UnreadableCommand as error:
        raise MusterError(f"That command cannot be read: {error}") from None
    shown = [command for command in commands if command.words and not command.captured]
    if not shown:
        raise MusterError("Type the command that the rule should stop")
    return next((command for command in shown if command.program not in _PREAMBLE), shown[-1])


def _subcommand(program: str, operands: list[str]) -> list[str]:
    words: list[str] = []
    for word in [] if program in _NO_SUBCOMMANDS else operands[:2]:
        if not _SUBCOMMAND.fullmatch(word):
            break
        words.append(word)
        if program not in _TWO_LEVELS and f"{program} {word}" not in _TWO_LEVELS:
            break
    return words


def _options(command: Command, arguments: Arguments) -> list[str]:
    """In the order typed, with `-rf` as two, and with their values where those are one word."""
    names = []
    for word in command.words[1:]:
        letters = [f"-{letter}" for letter in word[1:]] if _CLUSTER.fullmatch(word) else []
        names += letters or [word.partition("=")[0]]
    values = {o.partition("=")[0]: o for o in arguments.options if re.fullmatch(r"\S+=\S+", o)}
    present = [name for name in names if name != "--" and arguments.has((name,))]
    return [values.get(name, name) for name in dict.fromkeys(present)]


def _name(words: str, taken: Collection[str]) -> str:
    name = re.sub(r"\W+", "-", words.lower())[:60].strip("-")
    numbered = (f"{name}-{number}" for number in range(2, len(taken) + 2))
    return next(one for one in (name, *numbered) if one not in taken)


def _near_miss(pattern: Pattern) -> str:
    words = words_of(pattern)
    return shlex.join(words[:-1] or [*words, "--help"])


def draft_exception(
    command: str = "",
    subcommand: str = "",
    options: str = "",
    operands: str = "",
    project: str = "",
) -> Pattern:
    """Commas separate alternatives, and so do spaces except in a subcommand."""
    if not "".join((command, subcommand, options, operands, project)).strip():
        raise MusterError("An exception needs a command, a subcommand, options or operands")
    with _refusing("an exception"):
        return Pattern(
            command=_one(command),
            subcommand=tuple(filter(None, (one.strip() for one in subcommand.split(",")))),
            options=tuple(options.replace(",", " ").split()),
            operands=tuple(operands.replace(",", " ").split()),
            projects=_one(project),
        )


def exactly(gist: str) -> str:
    """The `command` of an exception that covers this firing and no other."""
    start = literal(gist[:_LONGEST_EXCEPTION]).replace("[redacted]", "*")
    return f"{start}*" if len(gist) > _LONGEST_EXCEPTION else start


def _one(text: str) -> tuple[str, ...]:
    return (text.strip(),) if text.strip() else ()
