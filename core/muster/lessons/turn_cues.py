"""Cues from a turn. They are stored with the decisions, so each is cut down to a bare name."""

import re
import sqlite3
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import PurePosixPath
from posixpath import commonpath

from muster.base.project import is_within, plain_path
from muster.base.shells.splitting import UnreadableCommand, split
from muster.base.words import stem, terms
from muster.ledger.carrying import possible_word_cues
from muster.lessons.past_tasks import clean_prompts
from muster.logs.turn import Action, Call, Turn

MOST = 3
USUAL = 0.05

_NAME = re.compile(r"[a-z][a-z\d.+_:-]{0,23}")
_OPTION = re.compile(r"--[a-z][a-z-]{1,30}|-[A-Za-z]")
_PREFIX = re.compile(r"(?:^|&& )(?:([A-Z_]{2,30})=|sudo )")
_PLUMBING = frozenset(
    """cat cd echo export find grep head ls mkdir printf pwd rg sed set sleep sort source tail tee
    true wc which""".split()  # noqa: SIM905
)
_RUNNERS = frozenset({"bash", "bunx", "exec", "npx", "python", "python3", "run", "sh", "uvx"})
_LAUNCHERS = frozenset({"bundle", "hatch", "pdm", "pipenv", "poetry", "uv"})
_WITH_SCRIPTS = frozenset({"bun", "npm", "pnpm", "yarn"})
_WITH_SUBCOMMANDS = _LAUNCHERS | frozenset(
    """bun cargo deno docker dotnet fly gh git go gradle gradlew helm just kubectl make manage.py
    mix mvn mvnw npm pip pnpm rails ruff swift terraform vercel wrangler yarn""".split()  # noqa: SIM905
)


def command_name(command: str, shell: str = "bash") -> str:
    """`pytest` for `cd api && uv run pytest -q | tail`, and `git push` for `git push -f`."""
    for words in _doing(command, shell):
        names = [word for word in words if _NAME.fullmatch(word) and word not in _RUNNERS]
        if names and names[0] in _LAUNCHERS and words[1:2] in (["run"], ["exec"]):
            names = names[1:]
        if names[1:] and names[0] in _WITH_SCRIPTS and words[1] == "run" and names[1] != "test":
            return f"{names[0]} run {names[1]}"
        if names:
            return " ".join(names[: 2 if names[0] in _WITH_SUBCOMMANDS else 1])
    return ""


def command_outline(command: str, shell: str = "bash") -> str:
    """Programs, subcommands and option names, without the operands that belong to one case."""
    folders = [words[1] for words in _commands(command, shell) if words[0] == "cd" and words[1:]]
    moves = [f"cd {folder}" for folder in folders[:1] if _NAME.fullmatch(folder)]
    steps = " && ".join([*moves, *map(_outline, _doing(command, shell)[:MOST])])
    prefixes = (f"{name}=…" if name else "sudo" for name in _PREFIX.findall(command)[:MOST])
    return " ".join([*prefixes, steps])


def _outline(words: list[str]) -> str:
    kept = [words[0][:40]]
    for word in words[1:]:
        expected = kept[-1] in _RUNNERS | _WITH_SUBCOMMANDS | {"-m"}
        if _OPTION.fullmatch(option := word.partition("=")[0]):
            kept.append(option)
        elif expected and _NAME.fullmatch(word) and "commit" not in kept:
            kept.append(word)
    return " ".join(kept[:8])


def _doing(command: str, shell: str) -> list[list[str]]:
    return [words for words in _commands(command, shell) if words[0] not in _PLUMBING]


def _commands(command: str, shell: str) -> list[list[str]]:
    try:
        return [[one.program, *one.words[1:]] for one in split(command, shell) if one.words]
    except UnreadableCommand:
        return []


def word_cues(db: sqlite3.Connection, turn: Turn) -> tuple[str, ...]:
    """The request's terms of the trade, without those that turn up in ordinary tasks too."""
    if not (found := possible_word_cues(turn.prompt[:2_000])):
        return ()
    others = [terms(prompt) for prompt in clean_prompts(db, turn.project)]
    uses = {word: sum(stem(word) in other for other in others) for word in found}
    rare = [word for word in uses if uses[word] <= max(USUAL * len(others), 1)]
    return tuple(sorted(rare, key=lambda word: uses[word])[:MOST])


def project_paths(turn: Turn, calls: Iterable[Call]) -> list[PurePosixPath]:
    """The files that these calls edited, from the turn's folder. Those outside it are left out."""
    folder = plain_path(turn.folder)
    edited = (plain_path(x) for call in calls if call.action is Action.EDIT for x in call.paths)
    paths = (PurePosixPath(x[len(folder) + 1 :] if is_within(x, folder) else x) for x in edited)
    return [x for x in paths if not (x.is_absolute() or ".." in x.parts or ":" in str(x))]


def code_paths(turn: Turn, calls: Iterable[Call]) -> list[PurePosixPath]:
    return [path for path in project_paths(turn, calls) if path.suffix not in (".md", ".txt")]


def path_cues(turn: Turn) -> tuple[str, ...]:
    """Where the turn's edits were, as patterns such as `src/billing/*.py`."""
    patterns = Counter(
        f"{path.parent}/*{path.suffix}" if path.suffix and len(path.parts) > 1 else str(path)
        for path in code_paths(turn, turn.calls)
    )
    return tuple(pattern for pattern, _ in patterns.most_common(MOST))


def edited_folder(turns: Sequence[Turn]) -> str:
    """The folder, two deep at most, that holds all the code of the latest turn that edited any."""
    for turn in reversed(turns):
        if paths := code_paths(turn, turn.calls):
            shared = commonpath(["/".join(path.parts[:-1][:2]) for path in paths])
            return shared if re.fullmatch(r"[\w@/-]{1,60}", shared) else ""
    return ""
