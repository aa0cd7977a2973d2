"""The errors that are known by their wording, and what each is about."""

import re
from functools import cache
from itertools import pairwise
from typing import Any, NamedTuple


class ErrorKind(NamedTuple):
    name: str
    title: str
    """With `{subject}` or `{program}`, each value of those is a failure of its own."""
    wordings: tuple[str, ...] = ()
    """Each matches from the start of a line. Its one group, if any, is the subject."""
    machine: bool = False
    """It would happen in any project on that machine."""
    safeguard: bool = False
    """Something refused on purpose, so what worked next is a way round it, and no fix."""
    advice: str = ""
    """In words: a command is only ever offered if it was seen to work."""


_SHELL = r"(?:\(eval\)|\S*\b(?:ba|z|da)?sh|\S+: line \d+)(?::[a-z]+)?(?:: ?(?:line )?\d+)?: "
_TOOL = r"(?:[\w./-]+: ){0,2}(?:(?i:error|fatal)[: ] ?)?"
_NAME = r"""['"`‘]?([^\s'"`‘’,]*[^\s'"`‘’,.:])"""
_PATH = r"""['"`‘]?([^'"`‘’:]+|\w:[^'"`‘’:]+)['"`’]?"""

WRONG_FOLDER = ErrorKind(
    "folder",
    "The shell is not in the folder that the command expects",
    (
        r"fatal: not a git repository",
        r"go: (?:go\.mod file not found|cannot find main module)",
        r"pattern \S+ directory prefix \S+ does not contain main module",
        r"npm (?:error|ERR!) enoent .*package\.json",
        r"ERR_PNPM_NO_(?:IMPORTER_MANIFEST_FOUND|PKG_MANIFEST)",
        r"error: could not find `Cargo\.toml`",
        r"no configuration file provided",
        r"MSBUILD : error MSB100[39]",
    ),
    advice="use absolute paths, since an earlier cd may still hold",
)
MISSING_PROGRAM = ErrorKind(
    "program",
    "`{subject}` is not found",
    (
        _SHELL + r"command not found: (\S+)",
        r"(?:\S+: ){1,3}(?:line \d+: )?(\S+): command not found",
        _SHELL + r"(\S+): not found",
        r"(?:/usr/bin/)?env: " + _NAME + r"['’]?: No such file",
        r"(?:\S+ ?: )?(?:The term )?'([^']+)' is not recognized as",
        r"error: Failed to spawn: `([^`]+)`",
        r"(Python) was not found",
    ),
    machine=True,
)
MISSING_MODULE = ErrorKind(
    "module",
    "The module `{subject}` is not found",
    (
        r"(?:E +)?(?:ModuleNotFoundError|ImportError|\S*python[\w.]*): No module named " + _NAME,
        r"Error(?: \[\w+\])?: Cannot find (?:module|package) " + _NAME,
        r".*: cannot load such file -- (\S+)",
    ),
)
UNKNOWN_OPTION = ErrorKind(
    "option",
    "`{program}` does not take `{subject}`",
    (
        _TOOL + r"(?i:illegal|invalid|unknown|unrecognized) option(?: --|:) " + _NAME,
        _TOOL + r"(?i:unknown|unrecognized|unexpected|no such) (?:shorthand |JSON )?"
        r"(?:flag|option|argument|switch|field)s?:? " + _NAME,
        _TOOL + r"flag provided but not defined: (\S+)",
        r"find: (-\w+): unknown primary",
    ),
)
UNKNOWN_TASK = ErrorKind(
    "task",
    "`{program}` has no `{subject}`",
    (
        _TOOL + r"(?i:unknown|no such|unrecognized) (?:sub)?command:? " + _NAME,
        r"\w+: '([^']+)' is not a \w+ command",
        r"(?:npm (?:error|ERR!)|ERR_PNPM_NO_SCRIPT)\s+Missing script: " + _NAME,
        r'(?:ERR_PNPM_\w+|error:?)\s+(?:Command|Script not found) "([^"]+)"',
        r"g?make(?:\[\d+\])?: \*\*\* No rule to make target " + _NAME,
        r"mise ERROR no task (\S+) found",
        r"error: Justfile does not contain recipes? " + _NAME,
    ),
)
MISSING_PATH = ErrorKind(
    "path",
    "`{subject}` does not exist",
    (
        r"(?:Path|Directory) does not exist: (.+?)(?:\. Note: .*)?$",
        r"File (?:does not exist|not found)",
        _SHELL + r"no such file or directory: (.+)",
        r"(?:[\w./-]+: ){1,3}(?:line \d+: )?(?:cd: )?"
        r"(?:can(?:not|'t) (?:access|open|read|stat)(?: file)? |could not open directory )?"
        + _PATH
        + r"(?: for reading)?: (?:\[Errno 2\] )?No such file or directory",
        _SHELL + r"cd: can't cd to (.+)",
        r"FileNotFoundError: \[Errno 2\] No such file or directory: " + _PATH,
        r"(?:Error: )?ENOENT: no such file or directory, (?:open|stat|scandir) " + _PATH,
        r"(?:fatal|error): pathspec '([^']*[/.][^']*)' did not match any files$",
        r"fatal: ambiguous argument '([^']*/[^']*[^.]\.[a-z]{1,4})': unknown revision or path",
        r"stat (\S+): directory not found",
        r"ERROR: file or directory not found: ([^\s:]+)",
        r"\S+ ?: Cannot find path '([^']+)'",
    ),
)
TOO_LARGE = ErrorKind(
    "large",
    "Files are too large to read whole",
    (r"File content \(.*\) exceeds maximum allowed",),
    advice="search a large file first, and read only the part that is needed",
)
IGNORED_PATH = ErrorKind(
    "ignored",
    "`git add` is given an ignored path",
    (r"The following paths are ignored by one of your \.gitignore",),
    safeguard=True,
    advice="leave ignored files out of the commit",
)
TIMED_OUT = ErrorKind("timeout", "`{program}` runs out of time", (r"(?i:command) timed out",))
REFUSED = ErrorKind("refused", "{subject}", safeguard=True)
OTHER = ErrorKind("other", "{subject}")

WORDED = (
    ErrorKind(
        "glob",
        "zsh stops at a pattern that matches no file",
        (_SHELL + "no matches found: (.*)",),
        machine=True,
        advice="quote any argument that holds *, ? or [, unless the shell is to expand it",
    ),
    ErrorKind(
        "equals",
        "zsh stops at a word that starts with =",
        (_SHELL + r"(=\S*) not found",),
        machine=True,
        advice="quote any word that starts with =",
    ),
    ErrorKind(
        "read-only",
        "zsh does not let `{subject}` be set",
        (_SHELL + r"read-only variable: (\w+)",),
        machine=True,
        advice="give the variable another name",
    ),
    ErrorKind(
        "syntax",
        "The shell cannot parse the command",
        (_SHELL + r"(?:-c: |eval: )?(?:line \d+: )?(?:parse error|syntax error|unexpected EOF)",),
        machine=True,
    ),
    ErrorKind(
        "sleep",
        "Waiting with `sleep` is blocked",
        (r"Blocked: (?:standalone )?(sleep)",),
        machine=True,
        safeguard=True,
        advice="run the slow command in the background, and wait to be told that it has ended",
    ),
    ErrorKind(
        "network",
        "The network cannot be reached",
        (
            r"(?:ssh|curl|fatal): .*Could not resolve host",
            r"error connecting to \S+$",
            r"(?:go|error): .*dial tcp: lookup ",
            r"npm (?:error|ERR!) code (?:ENOTFOUND|EAI_AGAIN)",
        ),
        machine=True,
        safeguard=True,
    ),
    ErrorKind(
        "sandbox",
        "The system or its sandbox does not permit an operation",
        (r"(?:[\w./-]+:|open|mkdir) .*: (?:[Oo]peration not permitted|Read-only file system)",),
        machine=True,
        safeguard=True,
    ),
    ErrorKind(
        "skill", "There is no skill `{subject}`", (r"Unknown (?:skill|slash command): (\S+)",)
    ),
    ErrorKind(
        "tool",
        "There is no tool or agent `{subject}`",
        (r"(?:Error: )?No such tool available: (\S+)", r"Agent type '([^']+)' not found"),
    ),
    WRONG_FOLDER,
    MISSING_PROGRAM,
    MISSING_MODULE,
    UNKNOWN_OPTION,
    UNKNOWN_TASK,
    MISSING_PATH,
    TOO_LARGE,
    IGNORED_PATH,
    TIMED_OUT,
)
ERROR_KINDS = {kind.name: kind for kind in (*WORDED, REFUSED, OTHER)}
SYSTEM_PROGRAMS = frozenset(
    """awk base64 cat cp curl date du find gh git grep head ls mktemp ps readlink rg sed sort stat
    tail tar xargs""".split()
)
"""Which options these take depends on the machine, not the project."""


def known_error(line: str) -> tuple[ErrorKind, str] | None:
    """The kind and subject of a line that is a program's own complaint."""
    wordings, kinds = _wordings()
    if not (found := wordings.match(line)):
        return None
    kind, has_subject = kinds[group := found.lastindex or 0]
    return kind, found[group + 1] if has_subject else ""


def may_hold_an_error(output: str) -> bool:
    """One quick pass, which clears nearly all output."""
    return bool(_any_wording().Match(output.encode()))


@cache
def _wordings() -> tuple[re.Pattern[str], dict[int, tuple[ErrorKind, bool]]]:
    """One pattern for all, and by the group that holds each: its kind, and if it has a subject."""
    each = [(kind, wording) for kind in WORDED for wording in kind.wordings]
    whole = re.compile("|".join(f"(?P<w{n}>{wording})" for n, (_, wording) in enumerate(each)))
    groups = pairwise([*sorted(whole.groupindex.values()), whole.groups + 1])
    return whole, {
        group: (kind, following > group + 1)
        for (kind, _), (group, following) in zip(each, groups, strict=True)
    }


@cache
def _any_wording() -> Any:
    from muster.base.regexes import re2

    marks = re2.Set.SearchSet()
    marks.Add(_MARKS.encode())
    marks.Compile()
    return marks


_MARKS = (
    "(?i)no such|not found|no matches found|unknown |unrecognized|(illegal|invalid) option"
    "|unexpected (argument|eof)|not recognized|no module named|cannot (find|load)|missing script"
    "|no rule to|not a \\w+ (command|repository)|(parse|syntax) error|read-only|not permitted"
    "|could not (resolve|find)|error connecting|dial tcp|err_pnpm|enoent|enotfound|eai_again"
    "|did not match any|are ignored by|not defined|failed to spawn|no task|does not contain"
    "|can't cd|msb100|no configuration file|(?m:^(fatal|error|graphql): )"
)
