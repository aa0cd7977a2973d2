"""What sort of message a refuting reply is: a pasted error, a routine order, a new complaint."""

import re

from muster.base.words import is_cjk, overlap, terms
from muster.detect.exchange import Exchange

_READ = 20_000
_FEW_TERMS, _SAME_SUBJECT = 5, 0.25

# The most telling first. "Build failed" and a traceback's first line say nothing of the cause.
_ERRORS = (
    r"--- FAIL: \S+|\bFAILED \S+::.*",
    r"(\b[A-Z]\w*)?(Error|Exception|\berror|\bfatal|\bpanic)( ?\[?[A-Z]{1,4}\d+\]?)?"
    r": +(?!`?Error:)\S.{11,}",
    r"(?i)\b(failed to|unable to|cannot|could not) \w+ .{8,}",
    r"(?i)(?<!\S)(\S{1,60} ){1,5}(not found|is not defined|no such file|permission denied).*",
)
_ORDER = (
    r"(?i)\W*((ok|okay|now|please|then|also|and),? )*"
    r"(address|fix|resolve|handle|check|review|watch|monitor|babysit|go through)\b"
)
_CONDITION = r"(?i)\bif (there (is|are) )?any\b|\bif (needed|necessary)\b|\bany (\w+ )?fail"
_PERSISTS = r"(?i)\b(still|again|same|persists?)\b"
_ANOTHER = r"(?i)\b(also|another|separately|unrelated)\b"


def is_pasted(exchange: Exchange) -> bool:
    return exchange.hits["refuted"].reason == "pastes an error"


def pasted_error(exchange: Exchange) -> str:
    """The message that names the cause; empty if the reply pastes none."""
    if not exchange.refuted or not is_pasted(exchange):
        return ""
    reply = (exchange.reply or "")[:_READ]
    found = next(filter(None, (re.search(pattern, reply) for pattern in _ERRORS)), None)
    return found[0].strip("`- \r")[:200] if found else ""


def is_order(exchange: Exchange) -> bool:
    """ "Address the failing checks" is sent without looking; a link or an error shows a look."""
    reply = (exchange.reply or "").strip()
    looked = is_pasted(exchange) or re.search(rf"{_PERSISTS}|://|\n|[.!:,;] \w", reply[:_READ])
    return not looked and re.match(_ORDER, reply) is not None


def is_conditional(exchange: Exchange) -> bool:
    """The words of failure stand in a sentence with "if any"."""
    reply, hit = exchange.reply or "", exchange.hits["refuted"]
    before = re.split(r"[.!?\n]", reply[max(hit.start - 100, 0) : hit.start])[-1]
    after = re.split(r"[.!?\n]|,(?! if any)", reply[hit.start : hit.end + 100])[0]
    said = before + after
    return bool(re.search(_CONDITION, said)) and not re.search(_PERSISTS, said)


def changes_subject(earlier: Exchange, later: Exchange) -> bool:
    """The later complaint is about another fault. One error after another is one struggle."""
    if not later.refuted or is_pasted(later) or is_pasted(earlier):
        return False
    reply = (later.reply or "").strip()[:300]
    if re.search(_PERSISTS, reply) or "still" in later.hits["refuted"].reason:
        return False
    if re.search(_ANOTHER, re.split(r"[.!?\n]", reply)[0]):
        return True
    named = {term for term in terms(reply) if not is_cjk(term)}
    problem = (earlier.reply or "").strip()[:1000]
    if len(terms(problem)) < _FEW_TERMS:
        problem += f" {earlier.turn.prompt[:1000]}"
    return len(named) >= _FEW_TERMS and overlap(reply, problem) < _SAME_SUBJECT
