"""What is kept of a log's text: no secrets, and a bounded amount."""

import re
from functools import cache
from typing import Any

from muster.base.redact import MARKS, redact
from muster.base.secrets.secret_marks import TELLING

MAX_MESSAGE = 100_000
"""Characters of a prompt, of closing prose or of a command. The middle of a longer one goes."""

HEAD, TAIL = 300, 2_000
MAX_SUMMARY_LINES = 200
MAX_SEARCHED = 4_000_000
"""Characters of a command's output that are searched for summary lines, half from each end."""

GAP = "\n[…]\n"

_MARGIN = 10_000  # wider than any secret, so that none is cut in two before it is redacted
_COLOUR = re.compile(r"\x1b(?:\[[0-9;:?]*[A-Za-z]|\][^\x07\x1b\n]{0,2000}(?:\x07|\x1b\\))")
# Marks that are in most output, where they seldom stand as a secret would need.
_NARROWER = {
    **{mark: f"{mark}(?-i:{'|'.join(['[^a-z/)]', *more])})" for mark, more in TELLING.items()},
    "pass": r"[\w.-]pass|pass(?-i:[A-Z0-9_wpc]|[.-]\w)|pass\W*(?:[:：=<>]|value|default)",
    "@": r"[^\s\"'`]@",
}
_SUMMARY = r"""(?im)
\d\s+(?:pass(?:ed|ing)|fail(?:ed|ing|ures?)|errors?|skipped|deselected|warnings?|problems?)\b
\d\s+(?:tests?|examples?|specs?|issues?|files?\schanged|offenses?|vulnerabilit)
^\W*(?:tests?|test\s(?:suites|files|result|summary)|tests\srun|total\stests|passed|failed)[:!\s]
^\W*(?:pass|fail|skipped)\s\d
^(?:ok|fail|pass|panic:|\?\s)(?:\s|$)
^\W*---\sfail|\.\.\.(?:passed|failed)$|^ran\s\d|^(?:\[\S+\]\s)?[>$]\s.*(?:test|lint|tsc|check|build)
no\stests?\s(?:ran|found|files|to\srun)|collected\s\d|all\schecks\spassed|no\sissues\sfound
build\s(?:success|succeeded|fail|complete)|failed\sto\scompile|could\snot\scompile
compiled\s(?:successfully|with)|built\sin\s\d|^\s*finished\s|\*\*\*\s.*error|^traceback\s\(
^(?:error|fatal|warning)(?:\[\w+\])?:|\berror\s(?:ts|cs)\d|^npm\s(?:err!|error)
^\[[^\]\n]+\s[0-9a-f]{7,40}\]|nothing\s(?:added\s)?to\scommit|hook\s.*(?:failed|exited)
[0-9a-f]{7}\.\.\.?[0-9a-f]{7}|\[(?:new\s(?:branch|tag)|(?:remote\s)?rejected)\]|up-to-date
^\W*http/[\d.]+\s\d{3}|status(?:[\s_]code)?:?\s\d{3}\b|exit(?:ed\swith)?\s(?:code|status):?\s\d
\b(?:deployed|published|rolled\sout|apply\scomplete|deployment\s(?:complete|failed))
(?:production|preview|inspect|visit|url|live|available)\b[^\n]{0,40}https?://|^\s*https?://\S+$
"""


def message(text: str) -> str:
    if "\x1b" in text and (plain := _COLOUR.sub("", rough(text))) != without_secrets(plain):
        text = plain  # pasted colour codes may part a secret from its name
    if len(text) <= MAX_MESSAGE:
        return text and without_secrets(text).strip()
    return ends(without_secrets(rough(text))).strip()


def rough(text: str) -> str:
    """No more of a message than `message` will look at."""
    return ends(text, MAX_MESSAGE + 2 * _MARGIN)


def output(text: str, *, summaries: bool) -> tuple[str, bool]:
    """The head, the summary lines of the middle if wanted, and the tail; and whether it was cut."""
    text = ends(text, MAX_SEARCHED if summaries else 2 * _MARGIN)
    text = without_secrets(_COLOUR.sub("", text) if "\x1b" in text else text).strip("\n")
    if len(text) <= HEAD + TAIL:
        return text, False
    # Cut between lines where that is near, so that half a count is never read as a whole one.
    head = text.rfind("\n", HEAD // 2, HEAD) + 1 or HEAD
    tail = text.find("\n", -TAIL, -TAIL // 2) + 1 or len(text) - TAIL
    middle = _summary_lines(text[text.rfind("\n", 0, head) + 1 : tail]) if summaries else ""
    return GAP.join(filter(None, (text[:head].rstrip("\n"), middle, text[tail:]))), True


def without_secrets(text: str) -> str:
    """`redact`, after one quick pass that tells which marks the text holds."""
    if (marks := _secret_marks()) is None:
        return redact(text)
    held = marks.Match(text.encode())
    return redact(text, [MARKS[index] for index in held]) if held else text


def ends(text: str, most: int = MAX_MESSAGE) -> str:
    return text if len(text) <= most else text[: most // 2] + GAP + text[-most // 2 :]


def _summary_lines(text: str) -> str:
    raw, lines, at = text.encode(), [], 0
    while found := _summary().search(raw, at):
        end = raw.find(b"\n", found.end() - 1) + 1 or len(raw)
        start = max(raw.rfind(b"\n", 0, found.end() - 1) + 1, found.start() - 150)
        lines.append(raw[start : min(end, start + 300)].decode("utf-8", "ignore").rstrip())
        at = end
    return "\n".join(lines[-MAX_SUMMARY_LINES:])


@cache
def _summary() -> Any:
    from muster.base.regexes import re2

    flags, *kinds = _SUMMARY.split()
    return re2.compile((flags + "|".join(kinds)).encode())


@cache
def _secret_marks() -> Any:
    from muster.base.regexes import re2

    if re2.__name__ != "re2":  # the substitute would search once for each mark, and more slowly
        return None
    marks = re2.Set.SearchSet()
    for mark in MARKS:
        marks.Add(f"(?i){_NARROWER.get(mark) or re2.escape(mark)}".encode())
    marks.Compile()
    return marks
