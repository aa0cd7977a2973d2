"""The checks in a command line, spelt as the project spells them and fit to stand in a ledger."""

import re
from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple

from muster.base.shells.splitting import Command, UnreadableCommand, split
from muster.detect.evidence.checks.known_tools import purpose
from muster.detect.evidence.checks.launchers import launched
from muster.detect.evidence.checks.purpose import STATIC
from muster.detect.evidence.checks.purpose import CheckRole as CheckRole
from muster.logs.turn import Call, Outcome

_MOST_WORDS = 7

_LASTING = re.compile(r"(?!/|.*=/|.*\.\./|.*://|.*\d{4}|\w:[/\\])[\w@./\\:=+-]{1,48}")
"""Not a place on one machine, an address, a number of one run, or anything that needs quotes."""
_VALUED = re.compile(r"--?(count|timeout|tb|verbosity)")
_NOISE = re.compile(rf"-[vq]+|--(verbose|quiet|silent|pretty|color=.*)|{_VALUED.pattern}(=.*)?")
_VERBOSITIES = ("q", "m", "quiet", "minimal", "normal")
_WHOLE = frozenset({"./...", ".", "run", "check", "--noEmit"})
_SUBCOMMAND = re.compile(r"[a-z][a-z:-]+")


class Checked(NamedTuple):
    """One run of something that could show a fault."""

    name: str
    roles: frozenset[CheckRole]
    narrowed: bool = False
    """It ran only some of what its name runs."""
    failed: bool = False
    folder: str = ""
    """Where the same line went first, if it is a folder of the project."""

    @property
    def is_static(self) -> bool:
        """Tests, a build or a linter, and not the program itself."""
        return bool(self.roles & STATIC)


def checks_run(calls: Iterable[Call]) -> list[Checked]:
    """In order. A failed line is held against a check only when it has no other."""
    found = []
    for call in calls:
        if call.command and call.outcome is not Outcome.DENIED:
            own = checks_in(call.command, call.shell)
            failed = call.outcome is Outcome.FAILED and len(own) == 1
            found += [one._replace(failed=failed) for one in own]
    return found


def checks_in(line: str, shell: str = "bash") -> list[Checked]:
    try:
        commands = split(line, shell)
    except UnreadableCommand:
        return []
    found, folder = [], ""
    for command in commands:
        if command.program == "cd":
            place = command.words[-1].removeprefix("./").rstrip("/")
            is_inside = _fits([place]) and place not in ("cd", ".", "..", "-")
            folder = place if is_inside and not folder else ""
        if one := _checked(command):
            found.append(one._replace(folder=folder))
    return found


def _checked(command: Command) -> Checked | None:
    if not command.words or command.captured:
        return None
    does = purpose(launched(command))
    words = _quiet(command.words)
    if does.roles & STATIC:
        as_it_is = not does.partial and _fits(words) and not _names_a_file(words[2:])
        name = words if as_it_is else _shortest(command, words, does.roles)
    elif does.roles & {CheckRole.RUN, CheckRole.DEPLOY}:
        name = _program(words)
    else:
        return None
    if not name or not _fits(name):
        return None
    rest = words[len(name) :] if does.roles & STATIC else []
    return Checked(" ".join(name), does.roles, bool(rest) and (does.partial or _names_a_file(rest)))


def _quiet(words: list[str]) -> list[str]:
    """Without the options that change only how much is printed, or how long is waited."""
    return [
        word
        for before, word in pairwise(["", *words])
        if not (_NOISE.fullmatch(word) or _VALUED.fullmatch(before))
        and not (before == "-v" and word in _VERBOSITIES)
    ]


def _fits(words: list[str]) -> bool:
    return len(words) <= _MOST_WORDS and all(map(_LASTING.fullmatch, words))


def _names_a_file(words: list[str]) -> bool:
    return any(re.search(r"/|\w\.\w", word) for word in words if word not in _WHOLE)


def _shortest(command: Command, words: list[str], roles: frozenset[CheckRole]) -> list[str]:
    """`uv run pytest` of `uv run pytest tests/test_cart.py -k total`."""
    for end in range(1, min(len(words), _MOST_WORDS) + 1):
        if purpose(launched(command.running(words[:end]))).roles == roles:
            while end < len(words) and words[end] in _WHOLE:
                end += 1
            return words[:end]
    return []


def _program(words: list[str]) -> list[str]:
    """`go run ./cmd/shop sync` of `go run ./cmd/shop sync -v https://…`: no value of one run."""
    kept = words[:1]
    for word in words[1:4]:
        is_place = word == "." or (_names_a_file([word]) and word[0] != "-")
        is_script = is_place and not _names_a_file(kept)
        if not (_SUBCOMMAND.fullmatch(word) or (is_script and _LASTING.fullmatch(word))):
            break
        kept.append(word)
    return kept if len(kept) > 1 or _names_a_file(kept) else []
