"""Programs that run another command, or a script given as text."""

from muster.base.shells.bash import is_assignment
from muster.base.shells.command import Command

# program: (options that take a value, options with which it runs nothing)
_WRAPPERS = {
    "env": ("-u -C -P --unset --chdir", ""),
    "sudo": (
        "-u -g -h -p -C -D -R -T -U -r -t --user --group --host --prompt --close-from --chdir"
        " --chroot --command-timeout --other-user --role --type",
        "-l -e -v -V -K --list --edit --validate",
    ),
    "doas": ("-u", "-C"),
    "time": ("-f -o --format --output", ""),
    "timeout": ("-s -k --signal --kill-after", ""),
    "wsl": ("-d -u --distribution --user --cd", "-l -t --list --terminate --unregister --export"),
    "busybox": ("", ""),
    "nohup": ("", ""),
    "nice": ("-n --adjustment", ""),
    "stdbuf": ("-i -o -e", ""),
    "command": ("", "-v -V"),
    "builtin": ("", ""),
    "exec": ("-a", ""),
    "xargs": (
        "-a -d -E -I -J -L -n -P -R -s -S --arg-file --delimiter --max-args --max-procs"
        " --max-chars --process-slot-var",
        "",
    ),
}
_SHELLS = ("bash", "sh", "zsh", "dash", "ksh")
_POWERSHELL_VALUES = (
    "-executionpolicy", "-workingdirectory", "-windowstyle", "-inputformat", "-outputformat",
    "-configurationname", "-version", "-settingsfile", "-ep", "-wd", "-if", "-of",
)  # fmt: skip
GIT_GLOBAL_VALUES = "-C -c --git-dir --work-tree --namespace --config-env --attr-source"

RUNNERS = frozenset((
    *_WRAPPERS, *_SHELLS, "find", "git", "eval", "pwsh", "powershell", "cmd", "iex",
    "invoke-expression",
))  # fmt: skip


def leading_options(words: list[str], with_value: str) -> tuple[set[str], list[str]]:
    """The options that follow the first word, and the words from the first operand on."""
    valued, options, at = with_value.split(), set(), 1
    while at < len(words) and words[at].startswith("-"):
        word = words[at]
        at += 1
        if word == "--":
            break
        if word.startswith("--"):
            options.add(word.partition("=")[0])
            at += word in valued
            continue
        for place, letter in enumerate(word[1:], start=2):
            options.add("-" + letter)
            if "-" + letter in valued:
                at += place == len(word)
                break
    return options, words[at:]


def wrapped(command: Command) -> Command | None:
    """The command that `sudo`, `env`, `xargs` or the like is asked to run."""
    program = command.program
    if program not in _WRAPPERS:
        return None
    with_value, idle = _WRAPPERS[program]
    options, words = leading_options(command.words, with_value)
    if not options.isdisjoint((*idle.split(), "--help", "--version")):
        return None
    if program == "timeout":
        words = words[1:]
    elif program == "env" and words and not options.isdisjoint(("-S", "--split-string")):
        words = words[0].split() + words[1:]
    first = next((n for n, word in enumerate(words) if not is_assignment(word)), None)
    if first is None:
        return None
    inner = command.running(words[first:])
    if program == "xargs":
        inner.stdin = ""
        inner.open_ended = options.isdisjoint(("-I", "-i", "-J", "--replace"))
    return inner


def found_commands(command: Command) -> list[Command]:
    """What `find -exec` runs."""
    found: list[Command] = []
    words: list[str] | None = None
    for word in command.words:
        if words is None:
            if word in ("-exec", "-execdir", "-ok", "-okdir"):
                words = []
                found.append(command.running(words))
                found[-1].stdin = ""
        elif word == ";" or (word == "+" and words[-1:] == ["{}"]):
            words = None
        else:
            words.append(word)
    return found


def script_of(command: Command, stdin: str) -> tuple[str, str]:
    """The text that this command runs as a script, and its shell. Empty when there is none."""
    program, words = command.program, command.words
    if program in _SHELLS:
        return _bash_script(words, stdin), "bash"
    if program in ("pwsh", "powershell"):
        return _powershell_script(command, stdin), "powershell"
    if program == "eval":
        return " ".join(words[1:]), "bash"
    if program in ("iex", "invoke-expression"):
        return " ".join(word for word in words[1:] if word.lower() != "-command"), "powershell"
    if program == "cmd":
        return _cmd_script(words), "cmd"
    if program == "git" and "foreach" in words:
        return _submodule_script(words), "bash"
    return "", ""


def _bash_script(words: list[str], stdin: str) -> str:
    letters, at = "", 1
    while at < len(words) and words[at].startswith(("-", "+")):
        word = words[at]
        if word in ("--help", "--version"):
            return ""
        if word.startswith("--"):
            at += word in ("--rcfile", "--init-file")
        else:
            letters += word if word[0] == "-" else ""
            at += word.endswith(("o", "O"))
        at += 1
    if "n" in letters:  # only checks the syntax
        return ""
    if "c" in letters:
        return "".join(words[at : at + 1])
    return stdin if "s" in letters or at >= len(words) else ""


def _powershell_script(command: Command, stdin: str) -> str:
    words, at = command.words, 1
    while at < len(words) and words[at].startswith(("-", "/")) and len(words[at]) > 1:
        name = "-" + words[at].lower().lstrip("-/")
        at += 1
        if "-command".startswith(name):
            break
        if "-file".startswith(name) or "-encodedcommand".startswith(name):
            return ""
        at += any(option.startswith(name) for option in _POWERSHELL_VALUES)
    else:
        if at < len(words) and words[at] != "-" and command.program == "pwsh":
            return ""  # a bare word is a file to pwsh, and a command to Windows PowerShell
    return stdin if words[at:] in ([], ["-"]) else " ".join(words[at:])


def _cmd_script(words: list[str]) -> str:
    # Git Bash needs the slash doubled.
    at = next((n for n, w in enumerate(words) if w.lower() in ("/c", "//c", "/k")), len(words))
    rest = words[at + 1 :]
    if len(rest) == 1:
        return rest[0]
    line = " ".join(f'"{word}"' if " " in word else word for word in rest)
    if line.startswith('"') and not rest[0].lower().endswith((".exe", ".cmd", ".bat")):
        before, _, after = line[1:].rpartition('"')  # cmd drops the first quote and the last
        return before + after
    return line


def _submodule_script(words: list[str]) -> str:
    for expected, with_value in (("submodule", GIT_GLOBAL_VALUES), ("foreach", "")):
        words = leading_options(words, with_value)[1]
        if words[:1] != [expected]:
            return ""
    options, words = leading_options(words, "")
    if not options.isdisjoint(("-h", "--help")):
        return ""
    # Git gives the first word to a shell, and the others to that as arguments.
    return " ".join(words[:1] + ["'" + word.replace("'", "'\\''") + "'" for word in words[1:]])
