"""The line that says why a call failed, for an error of no known kind; and what is only work."""

import re
from collections.abc import Sequence

from muster.base.text import one_line

_MAX_LINE = 400
_SHORT = 8
"""Lines. Output this short is all about the error."""

_WRAPPING = re.compile(
    r"</?(?:tool_use_error|error)>|^\s*(?:\[[\w:.-]+\] |[@\w/.-]+[: ](?:build|test|dev|lint): )"
)
_FRAMING = re.compile(
    r"(?:Error: )?Exit code:? -?\d+$|Wall time|Output:$|Chunk ID|Process exited|Original token"
    r"|\[(?:…|\.\.\. cut \.\.\.)\]$|### Error$|\[rerun: "
    r"|\S*/\.?(?:z|ba)sh(?:rc|env|_profile)[: ]|\S*/shell-snapshots/|\S*/\.z?profile[: ]"
)
_BOOKKEEPING = re.compile(
    r"(?i)has not been read yet|modified since read|unexpectedly modified|string to replace"
    r"|no changes to make|sibling tool call|cancelled|EISDIR|is a directory|user doesn't want"
    r"|(?:rejected|denied|aborted|declined|interrupted) by (?:the )?user|user (?:rejected|denied)"
    r"|not in plan mode|verification failed|failed to edit|could not find the string|old_str"
    r"|stdin is closed|unknown process id|no (?:task|shell) found|is not running \(status"
    r"|^request failed with status code|file already exists|^aborted"
    r"|shorter than the provided offset|tool permission (?:request|stream)"
    r"|API Error: [45]|is temporarily unavailable"
)
_WORK = re.compile(
    r"""(?mx)
    ^\W*(?:FAIL|FAILED|Failed\ \S+\ \[|not\ ok)\b | \b[1-9]\d*\ (?:failed|failing|problems?)\b
    | Failed:\ +[1-9] | AssertionError | ^panic: | panicked\ at
    | \.\w{1,6}(?::\d+:\d+|\(\d+,\d+\)|:\d+:?\ (?:error|warning|MD\d)) | ^\s*\d+:\d+\s+error
    | Found\ [1-9]\d*\ errors? | \berror\ ?(?:TS|CS|\[E)\d | Code\ style\ issues
    | [Ww]ould\ reformat | ^CONFLICT | [Mm]erge\ conflict | could\ not\ apply | unmerged
    | needs\ merge | \t(?:fail|pending)\t
    | no\ checks\ reported | files\ were\ modified\ by\ this\ hook
    | would\ be\ overwritten | nothing\ (?:added\ )?to\ commit | no\ changes\ added
    | \((?:fetch\ first|non-fast-forward)\) | [Nn]ot\ possible\ to\ fast-forward
    """
)
_SET_UP = re.compile(
    r"(?i)(?:environment|env) var\w*.{0,60}(?:not set|required|missing)|node_modules missing"
    r"|(?:invalid|missing)(?: required)? env|(?-i:\b[A-Z]+_[A-Z_]+\b)\W{1,3}"
    r"(?:is not set|must be set|is required)"
    r"|failed to resolve entry for package|NODE_MODULE_VERSION|executable doesn't exist"
    r"|cannot connect to the docker|externally.managed.environment|are not trusted"
    r"|address already in use|unsupported (?:engine|environment)|missing go\.sum entry"
    r"|requires (?:go|python|node)\b|you must install or update|run a nuget package restore"
)
_READS_AS_ERROR = re.compile(
    r"(?i)(?:\b|(?-i:[a-z](?=E)))(?:error|exception)\b|^[✖✗×❌X] |\bERR_|\b(?:fatal|not found"
    r"|no such|denied|cannot|can't|could not|couldn't|unable to|unknown|invalid|unrecognized"
    r"|failed|missing|rejected|refus(?:ed|ing)|not (?:allowed|supported|permitted|installed)"
    r"|timed out|must|requires?|blocked|forbidden|unauthori[sz]ed|at most \d|deprecated)\b"
)
_SAYS_NOTHING = re.compile(
    r"(?i)task failed|script failed|command failed|exit(?:ed with)? (?:code|status)|ELIFECYCLE"
    r"|failed to push some refs|^npm (?:error|ERR!) (?:code|path|command|A complete|Lifecycle|work)"
    r"|^make(?:\[\d+\])?: \*\*\*|^\W*(?:error|failed|build failed)\W*$|\b0 (?:errors?|failed)"
    r"|failed: +0|^(?:warning|warn|hint|note|npm warn)\b|^(?:at|raise|File) |\.{5}|^[-+>$#|{\"]"
    r"|^(?:ls|which|type): |^\S+ not found$|ambiguous argument|HTTP 404|no such file or directory"
    r"|^(?:Key|Type|Index|Attribute|Value|Name|Reference|Syntax|json\.\S+)Error|\bPASSED\b|^[✓✔]"
    r"|^jq: error \(|^\[(?:FAILED|STARTED|COMPLETED|SKIPPED)\]|^Failed: |run failed|RUN_FIRST_FAIL"
    r"|to separate paths from|^'git <command>|written to|^background command|stdin is closed"
    r"|no upstream configured|did not match any file|usage:$|is still in progress"
)
_COMPLAINT = re.compile(r"(?:fatal|[Ee]rror|ERROR|GraphQL): \S")
_PARTICULARS = (
    (re.compile(r"""(?<!\w)(['"])[^'"]*\1(?!\w)"""), "…"),
    (re.compile(r"\S*[/\\]\S+|\b(?=[a-f]*\d)[0-9a-f-]{7,}\b|\b[\w-]+\.[a-z]{1,4}\b"), "…"),
    (re.compile(r"(?<!error -)(?<!HTTP )(?<!\d)\d+"), "N"),
)


def plain_lines(output: str) -> list[str]:
    """Without the client's tags, a task runner's prefix and a start-up file's complaints."""
    if '"output":"' in output[:300]:  # a script printed a command's result as JSON
        output = re.sub(r'(?m)^\{".{0,300}?"output":"|"\}$', "", output).replace("\\n", "\n")
    lines = (_WRAPPING.sub("", line[:_MAX_LINE]).strip() for line in output.split("\n"))
    return [line for line in lines if line and not _FRAMING.match(line)]


def is_bookkeeping(lines: Sequence[str]) -> bool:
    """The client's own rules, its model's outage or the person's refusal: no fault of the call."""
    return bool(lines and _BOOKKEEPING.search(" ".join(lines[: 1 + lines[0].endswith(":")])))


def error_line(lines: Sequence[str], *, alone: bool) -> str:
    """Empty for ordinary work. `alone` says that one program printed all of it."""
    if set_up := next(filter(_SET_UP.search, lines), ""):
        return set_up
    if _WORK.search("\n".join(lines)):
        return ""
    if "Traceback (most recent call last):" in lines:
        lines = [line for line in lines if re.match(r"[\w.]+(?:Error|Exception)\b", line)][-1:]
    telling = [line for line in lines if " " in line and not _SAYS_NOTHING.search(line)]
    # A long output that ends well has failed somewhere else than where it says "error".
    near = {*lines[:3], *lines[-2 * _SHORT :]}
    errors = (line for line in telling if line in near and _READS_AS_ERROR.search(line))
    return next(errors, telling[0] if telling and alone and len(lines) <= _SHORT else "")


def hidden_error_line(lines: Sequence[str]) -> str:
    """As `error_line`, behind exit 0. Source code and logs hold the same words, but not alone."""
    complaints = list(filter(_COMPLAINT.match, lines))
    if len(lines) > _SHORT:
        complaints = list(filter(_SET_UP.search, complaints))
    return error_line(complaints, alone=False) if not _WORK.search("\n".join(lines)) else ""


def without_particulars(line: str) -> str:
    for particular, blank in _PARTICULARS:
        line = particular.sub(blank, line)
    return one_line(line, 80)
