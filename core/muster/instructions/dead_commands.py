"""Scripts, targets, recipes and tasks that nothing defines. Definitions are read, never run."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase
from typing import NamedTuple

from muster.instructions.instruction_file import InstructionFile
from muster.instructions.manifests import ManifestEdit, Manifests, package_key
from muster.instructions.sentence_parts import SentencePart
from muster.instructions.stale_line import NO_KNOWN_FIX, StaleLine

_PROGRAMS = "npm|pnpm|yarn|bun|make|just|mise|task|composer|deno|poe|uv|poetry|cargo"
_CALL = re.compile(
    r"(?:^[\s$>]*|&&\s*|[;|(]\s*)(?:\w+=\S*\s+)*"
    rf"({_PROGRAMS})[ \t]+([^;&|#)]*)"
)
_NAME = re.compile(r"[A-Za-z_@][\w:./@-]*(?<![:.-])")
_TAKES_A_VALUE = frozenset(
    """--filter -F --workspace --prefix -C --dir --cwd --directory -f --file
    --justfile -d --with --extra --group --project --python --package -p""".split()
)
_BUILT_IN = frozenset(
    """add audit bin build cache ci config create dedupe deploy dlx env exec fetch
    import info init install link list ls outdated pack patch prune publish rebuild
    remove setup store unlink up update upgrade version why workspace workspaces
    x""".split()
)
_NOUNS = {
    "npm": "script",
    "composer": "script",
    "python": "script",
    "make": "make target",
    "just": "recipe",
    "workspace": "workspace package",
    "crate": "crate",
}


class _Invocation(NamedTuple):
    runner: str
    name: str
    certain: bool
    """It can only mean a definition of the project's, not a program or a built-in."""


def dead_commands(manifests: Manifests, files: Sequence[InstructionFile]) -> Iterator[StaleLine]:
    for file in files if manifests.whole else ():
        if file.borrowed and not _names_old_command(manifests, file):
            continue
        for passage in file.passages:
            for at, code in passage.code():
                if (
                    not passage.block
                    and ":" in code
                    and ("npm", code) in manifests.removed_commands
                ):
                    code = f"npm run {code}"  # a script named alone, as in a list of them
                for call in _CALL.finditer(code):
                    if not passage.denies(at + call.start(1)):
                        yield from _dead_in(manifests, file, passage, call)


def _dead_in(
    manifests: Manifests, file: InstructionFile, passage: SentencePart, call: re.Match[str]
) -> Iterator[StaleLine]:
    for named in _invocations(call[1], call[2].split()):
        if _undefined(manifests, named):
            yield from _judged(
                manifests, file, passage, named, manifests.removed_commands.get(named[:2])
            )
        elif " -" not in f" {call[2]}" and (
            edit := _left_the_root(manifests, file, passage, named)
        ):
            yield from _judged(manifests, file, passage, named, edit)


def _left_the_root(
    manifests: Manifests, file: InstructionFile, passage: SentencePart, named: _Invocation
) -> ManifestEdit | None:
    """A script that only a package inside still has, where the text leads to no such package."""
    key = named[:2]
    homes = [posixpath.dirname(p) for p, one in manifests.today.items() if key in one.commands]
    if named.runner != "npm" or not homes or file.borrowable or set(homes) & set(file.bases):
        return None
    edits = (e for e in manifests.history if e.path == "package.json" and key in e.before.commands)
    edit = next(edits, None)
    start = (passage.block or passage.line) - 3
    around = f"{passage.lead} {' '.join(file.lines[max(start, 0) : passage.line])}".lower()
    if not edit or "cd " in around or any(posixpath.basename(x).lower() in around for x in homes):
        return None
    text = file.lines[passage.line - 1]
    return edit if manifests.checkout.predates(file.path, text, edit.commit) else None


def _names_old_command(manifests: Manifests, file: InstructionFile) -> bool:
    """Borrowed skills can run to megabytes, and only this could be held against one."""
    calls = re.findall(rf"\b({_PROGRAMS}) ([^;&|#)`\n]*)", file.text)
    named = (one for program, words in calls for one in _invocations(program, words.split()))
    return any(one[:2] in manifests.removed_commands for one in named)


def _invocations(program: str, words: list[str]) -> Iterator[_Invocation]:
    plain: list[str] = []
    for before, word in zip(["", *words], words, strict=False):
        if before in ("--filter", "-F") and word.startswith("@") and program == "pnpm":
            yield _Invocation("workspace", word, False)
        elif before in ("-p", "--package") and program == "cargo":
            yield _Invocation("crate", word, False)
        elif before not in _TAKES_A_VALUE and word[0] != "-" and not re.search(r"=|^\d+$", word):
            plain.append(word)
    first, second = [*plain, "", ""][:2]
    here = not {"-C", "-f", "--prefix", "--cwd", "--dir", "--directory"}.intersection(words)
    if program in ("npm", "pnpm", "yarn", "bun"):
        if first in ("run", "run-script"):
            if not re.search(r"/|\.\w+$", second):
                yield _Invocation("npm", second, here and (program != "bun" or ":" in second))
        elif program == "npm":
            yield from [_Invocation("npm", first, here)] if first == "test" else []
        elif program != "bun" and (first == "build" or first not in _BUILT_IN):
            yield _Invocation("npm", first, here and ":" in first)
    elif program in ("make", "just", "task", "poe"):
        yield _Invocation(program, first.partition("::")[0], here and program in ("make", "just"))
    elif first in ("run", "task") and program != "cargo":
        runner = "python" if program in ("uv", "poetry") else program
        yield _Invocation(runner, second, program == "mise" or first == "task")


def _undefined(manifests: Manifests, named: _Invocation) -> bool:
    runner, name, _ = named
    if not _NAME.fullmatch(name) or (runner, name) in manifests.commands:
        return False
    present = manifests.checkout.present
    if runner == "make":
        targets = (target for kind, target in manifests.commands if kind == runner)
        patterns = (re.sub(r"%|\$[({].*[)}]", "*", target) for target in targets)
        return name not in present and not any(fnmatchcase(name, one) for one in patterns)
    if runner == "mise":  # a task can be a file, and a name can start with its folder
        script = name.replace(":", "/")
        stems = (posixpath.splitext(path)[0] for path in present.alike(script))
        return not any(stem.endswith(f"/{script}") and "task" in stem for stem in stems)
    if runner == "task":
        return (runner, name.rpartition(":")[2]) not in manifests.commands
    return named.certain or package_key(name) not in manifests.packages


def _judged(
    manifests: Manifests,
    file: InstructionFile,
    passage: SentencePart,
    named: _Invocation,
    edit: ManifestEdit | None,
) -> Iterator[StaleLine]:
    key, name = named[:2], named.name
    noun, text = _NOUNS.get(named.runner, "task"), file.lines[passage.line - 1]
    cause = edit.commit if edit else None
    if edit:
        doubtful = file.borrowed or passage.may_look_back
        if doubtful and not manifests.checkout.predates(file.path, text, cause):
            return
        message = f"the {noun} {name} left {edit.path}{f' in {cause.label}' if cause else ''}"
    else:
        in_use = any(runner == named.runner for runner, _ in manifests.commands)
        if not (named.certain and in_use) or file.borrowed or passage.supposes:
            return
        if passage.may_look_back or _is_english(passage, named):
            return
        message = f"nothing defines the {noun} {name}"
    new = _renamed(manifests, edit, key) if edit else ""
    fix = f"It is called {new}." if new else NO_KNOWN_FIX
    yield StaleLine(
        file.path, passage.line, "dead-command", message, fix, name, text, name, new, cause
    )


def _is_english(passage: SentencePart, named: _Invocation) -> bool:
    """Such as "make sure that it builds", in a block with no language."""
    words = passage.text.partition("#")[0].split()
    return named.runner != "npm" and passage.shell and len(words) > 3 and "=" not in passage.text


def _renamed(manifests: Manifests, edit: ManifestEdit, key: tuple[str, str]) -> str:
    """The name under which the same commit defined the same thing."""
    body = edit.before.commands[key]
    new = [
        other
        for other, runs in edit.after.commands.items()
        if body and runs == body and other != key and other in manifests.commands
    ]
    return new[0][1] if len(new) == 1 else ""
