"""Which files a shell command changes."""

import re
from itertools import pairwise

from muster.base.shells.splitting import Command
from muster.detect.evidence.checks.known_tools import FORMATTERS
from muster.detect.evidence.checks.launchers import operands, program_of
from muster.detect.evidence.checks.paths import SOME_FILES, is_by_product, is_prose

REFORMATTED = "formatted files"
CHECKED_OUT = "the working tree"
"""What git itself rewrote. That stales a test run, but leaves nothing to commit."""
DEPENDENCIES = "the dependencies"
UNNAMED = (SOME_FILES, REFORMATTED, CHECKED_OUT, DEPENDENCIES)

_INLINE_WRITE = (
    r"\.write_(text|bytes)\(|\bopen\([^\n]{0,200}['\"][wa]b?\+?['\"]|writeFile(Sync)?\("
    r"|File\.write|shutil\.(move|copy)|os\.(rename|replace|remove)"
)
_QUOTED_PATH = r"""['"]([\w./~-]{1,200}\.[a-z]{1,5})['"]"""
_SCRATCH = r"(\./)?[._]?(scratch|te?mp|repro|debug|verify|try)[\w-]*\.\w+$"
"""A script written to try something once. Tidying it away changes nothing that was checked."""
_BINARY = r"(\./|bin/)?[a-z][a-z0-9_-]*(\.exe)?"
"""What a compiler left at the top of the project."""
_GIT_REWRITES = {
    *("merge", "pull", "rebase", "checkout", "switch", "restore", "stash"),
    *("cherry-pick", "revert", "am"),
}
_BRINGS_CODE_IN = {"pull", "merge", "rebase", "cherry-pick", "am"}
_OWN_COMMITS = r"-i$|--(interactive|autosquash|continue|abort)|HEAD|.*[~^]\d*$"
_ADDS_A_DEPENDENCY = {
    *("npm", "pnpm", "yarn", "bun", "cargo", "uv", "poetry", "go", "composer"),
    *("bundle", "dotnet", "pdm", "deno"),
}
_FORMAT_TASKS = {"fmt", "format", "fix", "format:write", "spotlessApply", "spotless:apply"}
_CMDLETS = {"set-content", "add-content", "out-file", "remove-item", "move-item", "rename-item"}


def written(command: Command) -> list[str]:
    """What the program itself changes. Redirections are the caller's to add."""
    program, arguments = program_of(command), command.words[1:]
    given = operands(arguments)
    if program in ("sed", "perl"):
        in_place = any(re.match(r"-[a-zA-Z0-9]{0,4}i|--in-place", word) for word in arguments)
        scripts = 0 if "-e" in arguments else 1
        files = [word for word in operands(arguments, "-e") if word][scripts:]
        return _named(files) if in_place else []
    if program == "rm" and given:
        return _removed(arguments, given)
    if program in ("rm", "mv", "tee", "truncate"):
        return _named(given) if given or command.open_ended else []
    if program in ("cp", "rsync", "unzip", "curl", "wget"):
        return _copied_to(program, arguments, given)
    if program == "sd":
        return given[2:]
    if program in ("awk", "gawk") and "inplace" in arguments:
        return operands(arguments, "-i -v -F")[1:]
    if [program, *given[:1]] == ["go", "generate"]:
        return [SOME_FILES]
    if program in _CMDLETS:
        return operands(arguments, "-Value -Encoding")[:1]
    if program in ("patch", "apply_patch"):
        patch = "\n".join([command.stdin, *arguments])
        return _named(re.findall(r"(?m)^(?:\*\*\* \w+ File: |\+\+\+ b/)(.+)", patch))
    if program == "git":
        return _by_git(arguments)
    if program in ("python", "node", "ruby"):
        script = "\n".join([command.stdin, *arguments])
        return _named(re.findall(_QUOTED_PATH, script)) if re.search(_INLINE_WRITE, script) else []
    if _formats(program, arguments, given):
        return given if given and all(map(is_prose, given)) else [REFORMATTED]
    return [DEPENDENCIES] if _changes_dependencies(program, given) else []


def finds_by_products(command: Command) -> bool:
    """As `find . -name __pycache__` does, before what it found is removed."""
    names = [name for option, name in pairwise(command.words) if option in ("-name", "-iname")]
    return command.program == "find" and bool(names) and all(map(is_by_product, names))


def brings_code_in(git: Command) -> bool:
    """Squashing, stashing, resetting and restoring mostly end at the code that was checked."""
    rearranges = any(re.match(_OWN_COMMITS, word) for word in git.words)
    return git_verb(git) in _BRINGS_CODE_IN and not rearranges


def git_verb(git: Command) -> str:
    return "".join(operands(git.words, "-C -c")[1:2])


def _removed(arguments: list[str], given: list[str]) -> list[str]:
    paths = [path for path in _named(given) if not re.match(_SCRATCH, path)]
    if any(re.match(r"-[a-z]*[rR]|--recursive", word) for word in arguments):
        return paths
    return [path for path in paths if path == SOME_FILES or not re.fullmatch(_BINARY, path)]


def _copied_to(program: str, arguments: list[str], given: list[str]) -> list[str]:
    if program == "cp":
        return given[-1:]
    if program == "rsync":
        rehearsal = not {"-n", "--dry-run"}.isdisjoint(arguments)
        return [] if rehearsal else [path for path in given[1:][-1:] if ":" not in path]
    if program == "unzip":
        lists = not {"-l", "-p", "-t", "-v", "-Z", "-Z1"}.isdisjoint(arguments)
        return [] if lists else _value_of(arguments, "-d") or [SOME_FILES]
    option = r"-[a-zA-Z]*o|--output" if program == "curl" else r"-[a-zA-Z]*O"
    return [path for path in _value_of(arguments, option) if path != "-"]


def _value_of(arguments: list[str], option: str) -> list[str]:
    return [value for name, value in pairwise(arguments) if re.fullmatch(option, name)]


def _named(paths: list[str]) -> list[str]:
    named = [SOME_FILES if path == "{}" or path.startswith("$(") else path for path in paths]
    return named or [SOME_FILES]


def _by_git(arguments: list[str]) -> list[str]:
    verb, *rest = operands(arguments, "-C -c") or [""]
    flags = set(arguments)
    if verb in ("rm", "mv"):
        return [] if "--cached" in flags else rest
    if verb == "apply":
        return [] if "--check" in flags else [SOME_FILES]
    new_branch = verb in ("checkout", "switch") and flags & {"-b", "-B", "-c"} and len(rest) < 2
    looks = verb == "stash" and rest[:1] in (["list"], ["show"], ["drop"])
    if new_branch or looks or "--staged" in flags:
        return []
    if verb in ("checkout", "restore") and rest and all(map(is_prose, rest)):
        return rest
    return [CHECKED_OUT] if verb in _GIT_REWRITES or "--hard" in flags else []


def _formats(program: str, arguments: list[str], given: list[str]) -> bool:
    flags = set(arguments)
    if flags & {"--check", "--diff", "--version", "--help", "--verify-no-changes"}:
        return False
    if flags & {"--fix", "--write"} or (program == "rubocop" and flags & {"-a", "-A"}):
        return True
    if program in FORMATTERS:
        return program in ("black", "isort", "rustfmt") or bool(flags & {"-w", "-i"})
    if program in ("echo", "printf", "grep", "rg", "cat", "ls", "cd", "gh", "mkdir", "which"):
        return False
    task = next((word for word in given if word != "run"), "")
    return task in _FORMAT_TASKS or task.endswith((":fix", "-fix"))


def _changes_dependencies(program: str, given: list[str]) -> bool:
    if program in ("dart", "flutter") and given[:1] == ["pub"]:
        given = [word for word in given[1:] if word != "get"]  # which only fetches
    elif program not in _ADDS_A_DEPENDENCY:
        return False
    if not given:
        return False
    if given[:2] in (["mod", "tidy"], ["mod", "vendor"]):
        return True
    if given[0] in ("install", "i"):
        return program in ("npm", "pnpm") and len(given) > 1
    return given[0] in ("add", "remove", "uninstall", "get", "require", "update", "upgrade")
