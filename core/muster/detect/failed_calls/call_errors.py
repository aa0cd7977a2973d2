"""What went wrong in one call, if it is anything but ordinary work."""

import posixpath
import re
from collections.abc import Collection
from typing import NamedTuple

from muster.base.project import is_within, plain_path
from muster.base.shells.splitting import Command, UnreadableCommand, split
from muster.base.text import one_line
from muster.detect.failed_calls import error_kinds as kinds
from muster.detect.failed_calls import error_lines
from muster.detect.failed_calls.error_kinds import ErrorKind
from muster.logs.turn import Action, Call, Outcome

MAX_COMMAND = 4_000
_SHOWN_WHOLE = 140

_LOOKS = {
    *("ls", "cat", "grep", "rg", "find", "head", "tail", "which", "test", "[", "diff", "stat"),
    *("sed", "awk", "wc", "echo", "printf", "sort", "nl", "cd", "true", "tee", "pgrep", "lsof"),
    *("type", "command", "pwd", "sleep", "ps", "jq", "cut", "uniq", "export"),
}
_SHOWS_A_LOG = re.compile(r"--log\b|--log-failed|\blogs\b|\.(?:log|output)\b|\bjournalctl\b")
_MAY_HIDE = re.compile(r"[|;\n]")
_GOES_ELSEWHERE = re.compile(r"""\b(?:cd|git -C) ["']?[/~$]|\bssh """)
_PROBE = re.compile(r"(?:ls|rm|rmdir|stat|du|which|test): ")
_WORKTREE = re.compile(r"(?:^|.*/)[\w.-]*worktrees/[^/]+(?:/|$)")
_HOME = re.compile(r"^(?:\w:)?/(?:Users|home)/[^/]+")
_SCRATCH = re.compile(
    r"/(?:private/)?(?:tmp|var/folders)/|(?:.*/)?(?:node_modules|Temp)/|.*[$*]|~$"
)
_ASKS_LEAVE = re.compile(
    r"(?i)permission (?:to use|for this)|requested permissions|requires? (?:\w+ )?approval"
)
_POLICY = re.compile(
    r"(?i)polic|protect|not allowed|prohibit|denied|forbid|refus|blocked|not fully merged"
    r"|\block|permi[st]|unauthori|not trusted|outside|--force|must not|do not|don't|never|managed"
    r"|override|bypass|anyway|to skip"
)
_TWO_SUBCOMMANDS = {"gh", "glab", "aws", "az", "gcloud"}
_SUBCOMMAND = re.compile(r"[a-z][a-z\d:_-]{0,23}")
_ONE_SUBCOMMAND = frozenset(
    """bun bundle cargo deno docker dotnet git go helm just kubectl make mise npm npx pip pnpm
    poetry ruff terraform uv uvx yarn""".split()
)


class CallError(NamedTuple):
    kind: ErrorKind
    line: str
    subject: str = ""
    """The path from the project's root, the program, option or module; else the line's outline."""
    program: str = ""
    """With its subcommands, as `gh pr diff`. Empty for a tool that runs no command."""
    step: str = ""
    """The call as it is shown: a short one whole, else the part that failed."""
    command: Command | None = None
    """The one that failed, of a chain."""

    @property
    def key(self) -> str:
        """Equal for the same error in any session."""
        named = [getattr(self, x) for x in ("program", "subject") if f"{{{x}}}" in self.kind.title]
        return " ".join([self.kind.name, *named])


def call_error(call: Call, root: str, banners: Collection[str] = ()) -> CallError | None:
    """`root` is where the session began, and `banners` are lines that any command prints."""
    hidden = call.outcome is Outcome.OK
    if not (_may_hide_one(call) if hidden else call.outcome in (Outcome.FAILED, Outcome.DENIED)):
        return None
    lines = [line for line in error_lines.plain_lines(call.output) if line not in banners]
    if not lines or error_lines.is_bookkeeping(lines):
        return None
    commands = commands_of(call)
    for number, line in enumerate(lines if call.action is Action.RUN else lines[:2]):
        known = None if _PROBE.match(line) else kinds.known_error(line)
        if known and (not hidden or _is_its_own(call, commands, *known)):
            after = "".join(lines[number + 1 : number + 2])
            return _known(call, commands, root, line, *known, after)
    return _unknown(call, commands, root, lines)


def commands_of(call: Call) -> list[Command]:
    try:
        return [one for one in split(call.command[:MAX_COMMAND], call.shell) if one.words]
    except UnreadableCommand:
        return []


def called(command: Command) -> str:
    """The program with its subcommands: `gh pr diff`, `npm run build`, `pytest`."""
    words = command.words[1:]
    if command.program == "git" and words[:1] == ["-C"]:
        words = words[2:]
    two = command.program in _TWO_SUBCOMMANDS or words[:1] in (["run"], ["compose"], ["exec"])
    names = [command.program]
    for word in words[: 2 if two else command.program in _ONE_SUBCOMMAND]:
        if not _SUBCOMMAND.fullmatch(word):
            break
        names.append(word)
    return " ".join(names)


def project_path(path: str, folder: str, root: str) -> str:
    """From the project's root, so that it is the same in every checkout."""
    path, root = plain_path(path).replace("\\", "/"), plain_path(root)
    if not re.match(r"[/~]|\w:", path):
        path = f"{plain_path(folder) or root or '.'}/{path}"
    path = posixpath.normpath(path)
    inside = path[len(root) + 1 :] if is_within(path, root) else path
    return _HOME.sub("~", _WORKTREE.sub("", inside))


def _may_hide_one(call: Call) -> bool:
    if call.action is not Action.RUN or not _MAY_HIDE.search(call.command):
        return False
    return kinds.may_hold_an_error(call.output)


def _is_its_own(call: Call, commands: list[Command], kind: ErrorKind, subject: str) -> bool:
    """Behind exit 0 the words may be from a file that was printed, or from a passing test."""
    if kind.name in ("glob", "equals"):
        return True
    if subject and kind is not kinds.MISSING_MODULE:
        return subject in call.command
    ran_something = any(one.program not in _LOOKS for one in commands)
    return ran_something and not _SHOWS_A_LOG.search(call.command)


def _known(
    call: Call,
    commands: list[Command],
    root: str,
    line: str,
    kind: ErrorKind,
    subject: str,
    next_line: str,
) -> CallError | None:
    if kind is kinds.WRONG_FOLDER and _GOES_ELSEWHERE.search(call.command):
        return None  # it named the folder itself, so it was asking
    if not commands and "{program}" in kind.title:
        return _unknown(call, commands, root, [line])
    if kind is kinds.UNKNOWN_OPTION and len(subject) == 1:
        subject = f"-{subject}"
    command = _failing(commands, subject or line.rpartition(" ")[2], line)
    program = called(command) if command else ""
    if kind is kinds.UNKNOWN_TASK:
        program = program.removesuffix(f" {subject}").removesuffix(" run")
    elif kind is kinds.MISSING_PROGRAM:
        subject = subject.rpartition("/")[2].lower()
    elif kind in (kinds.IGNORED_PATH, kinds.TOO_LARGE):
        subject = project_path(call.paths[0], "", root) if call.paths else next_line
    elif kind is kinds.MISSING_MODULE and re.match(r"[./]|\w:", subject):
        kind = kinds.MISSING_PATH
    if kind is kinds.MISSING_PATH:
        typed = subject or "".join(call.paths[:1])
        folder = _folder_at(call, commands, command)
        subject = project_path(typed, folder, root)
        if not typed or not subject or _SCRATCH.match(subject):
            return None
        if _is_a_slip_of_folder(typed, subject, project_path(folder, "", root), line):
            kind = kinds.WRONG_FOLDER
    step = _step(call, command, root)
    if kind is kinds.MISSING_PROGRAM and subject not in step:
        # The splitter looks through a wrapper such as `timeout`, so no command bears its name.
        wrapped = re.search(rf"\b{re.escape(subject)} .*", call.command[:MAX_COMMAND])
        step = one_line(wrapped[0], _SHOWN_WHOLE) if wrapped else step
    return CallError(kind, one_line(line), subject, program, step, command)


def _folder_at(call: Call, commands: list[Command], failing: Command | None) -> str:
    """Where the shell was, after the call's own changes of folder."""
    folder = plain_path(call.folder)
    for one in commands:
        if one is failing:
            break
        if one.program == "cd" and one.words[1:]:
            folder = posixpath.normpath(posixpath.join(folder, plain_path(one.words[1])))
    return folder


def _is_a_slip_of_folder(typed: str, path: str, folder: str, line: str) -> bool:
    if re.search(r"(?:^|/)((?:[^/]+/){1,5})\1", f"{path}/"):  # src/src/
        return True
    if re.match(r"[/~]|\w:", typed):
        return False
    below_root = bool(folder) and not re.match(r"[/~]|\w:", folder)
    from_root = typed.partition("/")[0] in folder.split("/") or line.startswith("fatal: ")
    return bool(re.search(r"\bcd:", line)) or (below_root and from_root)


def _unknown(call: Call, commands: list[Command], root: str, lines: list[str]) -> CallError | None:
    doing = [one for one in commands if one.program not in _LOOKS]
    kind, tool = kinds.OTHER, "" if call.action is Action.RUN else f"{call.tool}: "
    if call.outcome is Outcome.DENIED:
        kind, line = kinds.REFUSED, lines[0]
    elif call.action is not Action.RUN:
        line = " ".join(lines[:2]) if lines[0].endswith(":") else lines[0]
    elif not doing or (call.outcome is Outcome.OK and _SHOWS_A_LOG.search(call.command)):
        return None
    elif call.outcome is Outcome.OK:
        line = error_lines.hidden_error_line(lines)
    else:
        line = error_lines.error_line(lines, alone=len(commands) == 1)
    if not line:
        return None
    command = _failing(doing or commands, "", line)
    program = called(command) if command else ""
    # What is wrong comes last in these, after a hook's own command or the same preamble.
    told = re.sub(r"^.*?(?:hook error: \[.*?\]|following issues?): ", "", line)
    subject = tool + error_lines.without_particulars(told)
    if kind is kinds.REFUSED and _ASKS_LEAVE.search(line):
        subject = f"`{program or call.tool}` is not permitted"
    elif _POLICY.search(line):
        kind = kinds.REFUSED
    return CallError(kind, one_line(line), subject, program, _step(call, command, root), command)


def _failing(commands: list[Command], subject: str, line: str) -> Command | None:
    """The command of a chain that the error is most likely about."""
    said = set(re.findall(r"[\w./-]+", line.lower()))
    raised = bool(re.match(r"\w+Error: ", line))

    def fit(one: Command) -> tuple[bool, bool, int, bool]:
        parts = (part for word in one.words for part in (word, word[1:], *re.split("[=,]", word)))
        python = raised and any(word.startswith("python") for word in one.words[:3])
        names = (bool(subject) and subject in parts) or python
        shared = sum(word.lower() in said for word in one.words[:12])
        return line.startswith(f"{one.program}: "), names, shared, one.program not in _LOOKS

    return max(commands, key=fit, default=None)


def as_typed(call: Call, command: Command | None) -> str:
    """A short call whole, else this command of it. Empty if that cannot be cut out exactly."""
    if len(call.command) <= _SHOWN_WHOLE and "\n" not in call.command:
        return call.command
    words = r"""["']?\s+["']?""".join(map(re.escape, command.words[:40] if command else ()))
    found = re.search(rf"""{words}["']?""", call.command[:MAX_COMMAND])
    whole = command and found and len(command.words) <= 40 and len(found[0]) <= 2 * _SHOWN_WHOLE
    return found[0] if found and whole and "\n" not in found[0] else ""


def _step(call: Call, command: Command | None, root: str) -> str:
    if call.action is Action.RUN:
        return as_typed(call, command) or one_line(call.command, _SHOWN_WHOLE)
    return " ".join([call.tool, *(project_path(one, call.folder, root) for one in call.paths[:1])])
