"""Telling a secret from what only stands where one might: a variable, a placeholder, a word."""

import re
from functools import cache

Spans = list[tuple[int, int]]

DIGITS = frozenset("0123456789")
_STAND_IN = (
    r"\$(?:[({]|env:|[A-Za-z_]\w*(?:$|[/:.\[$-])|\d?$)|%(?:\w+%|[a-z(]\b|\(\w+\))"
    r"|[#@]?\{|<[\w -]+>?$"
    r"|\W+$|(?:\.{1,2}|~)/|/[a-z]+(?:/|$)|[A-Z]:\\|\w+://|arn:|\[\w+\]?$"
    r"|(?i:.*(?:(?<![a-z])your[_ -]|[_-]here$))"
)
_MASKS = ("redacted", "***", "xxxx", "...", "…", "•", "placeholder")
_ADDRESS = (
    r"""(?:.*?://(?:[^\s/:@]{0,200}+:(?P<secret>[^/]+|(?!\d*/)[\w+/=]{1,99})|(?P<random>\w{24,}))"""
    r"|(?:.*[=(])?(?!mailto:|npm:|sip:|xmpp:|acct:|jsr:)[\w.-]{1,99}:(?P<bare>[^/:]{3,}))$"
)
_HOST = (
    r"@(?:(?:tcp|unix)\(|/\w|\(?[A-Za-z][\w.-]*(?<!sha256)(?<!sha512)(?::\d{2,5}\b|/\w)"
    r"|\d+(?:\.\d+){3}|localhost\b|(?P<mail>[A-Za-z][\w-]*(?:\.[A-Za-z][\w-]*)+))"
)
_ORACLE = r"(?:.*[=(])?\w{1,99}/([^/]{3,})$"
_SERVICE = (
    r"@(?://)?(?:(?!v?\d|sha\d)[\w.-]{1,255}|\d+(?:\.\d+){3})(?:(?P<port>:\d{4}\b)|/\w+(?![\w/.-]))"
)
_FED = r"""(?:"(?P<secret>[^"\n]+)"|'(?P<single>[^'\n]+)'|(?P<bare>[^\s"'|;&]+))"""
_ECHOED = (
    rf"""\b(?:echo(?: -[ne]+)?|printf(?: ["']?%s(?:\\n)?["']?)?) +{_FED} *\|(?P<to>[^|;&]*)$"""
)


@cache
def compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern)


def stands_in(value: str) -> bool:
    """A variable, a template's slot, a path, or a mask that someone has put there already."""
    lower = value[:200].partition("\n")[0].lower()
    if any(mask in lower for mask in _MASKS):
        return True
    # Most secrets are letters and digits, and the pre-tool hook pays for each pattern it compiles.
    return not value.isalnum() and compiled(_STAND_IN).match(value, 0, 200) is not None


def no_word(value: str) -> bool:
    lettered = any(map(str.isalpha, value))
    return " " not in value and lettered and any(map(str.isdigit, value))


def typed_password(value: str) -> bool:
    """Among words: `hunter2` or `p@ssword`, and not `file2.py`, `#1234` or `base64-encoded`."""
    odd = no_word(value) or compiled(r"\w[!@#$%^&]+\w").search(value) is not None
    return odd and not compiled(r"[/:=(\[]|\.[a-z]{1,4}$|[a-z]ed$|^\d+[a-z]{1,5}$").search(value)


def looks_random(value: str, least: int = 20) -> bool:
    """Paths, names and UUIDs are short parts, or have no digits among their letters."""
    if len(value) < least or (value.islower() and DIGITS.isdisjoint(value)):
        return False
    if value != value.lower() and _word_share(value) > 0.7:
        return False
    if any(len(p) >= least and _mixed(p) for p in compiled(r"[/_.:-]").split(value)):
        return True
    pairs = compiled(r"[a-z][A-Z0-9]|[0-9][A-Za-z]").findall(value)
    choppy = len(pairs) * 5 > len(value) and _word_share(value) < 0.45
    return len(value) >= 24 and choppy and value != value.lower()


def jumbled(value: str) -> bool:
    """Random, and no checksum: it has letters of both cases, and they make few words."""
    both_cases = value.lower() != value != value.upper()
    return both_cases and looks_random(value, 24) and _word_share(value) < 0.55


def _word_share(value: str) -> float:
    """Most of `TestRetry403CallsReject` is words."""
    words = compiled(r"[A-Z]?(?=[a-z]{0,2}[aeiouy])[a-z]{3,}").findall(value)
    return sum(map(len, words)) / len(value)


def _mixed(part: str) -> bool:
    return sum(map(str.isdigit, part)) >= 2 and not part.isdigit()


def issued(prefix: str, rest: str, text: str, at: int) -> Spans:
    before = text[max(at - 3, 0) : at]
    escaped = before.endswith(("\\n", "\\t")) or before[:1] == "%"
    inside_a_word = before[-1:].isalnum() and not escaped
    if inside_a_word and not (prefix.endswith("_") and prefix.startswith(("gh", "git", "sk_"))):
        return []
    found = compiled(rest).match(text, at + len(prefix))
    return [(at, found.end())] if found and len(set(found[0])) > 2 else []


def matched(pattern: str, text: str, at: int) -> Spans:
    if not (found := compiled(pattern).match(text, at)):
        return []
    group = found.lastgroup or 0
    value = found[group]
    if group == "values":
        lines = compiled(r": +[\"']?([^\s\"']{4,})").finditer(text, *found.span(group))
        return [line.span(1) for line in lines if not stands_in(line[1])]
    if (
        (stands_in(value) and not value.startswith("-----"))
        or (group == "guess" and not (no_word(value) or len(value) >= 24 or value[-1] == "="))
        or (group == "random" and not looks_random(value))
        or (group == "jumble" and not jumbled(value))
        or (group == "typed" and not typed_password(value))
    ):
        return []
    return [found.span(group)]


def in_address(text: str, start: int, at: int) -> Spans:
    if ":" not in text[start:at]:  # `user/password@host`, which `owner/package@tag` is like
        found, host = compiled(_ORACLE).match(text, start, at), compiled(_SERVICE).match(text, at)
        if not found or not host or stands_in(found[1]):
            return []
        return [found.span(1)] if host["port"] or typed_password(found[1]) else []
    if not (found := compiled(_ADDRESS).match(text, start, at)):
        return []
    group = found.lastgroup or 0
    value = found[group]
    if stands_in(value) or (group == "random" and not looks_random(value)):
        return []
    if group == "bare":  # with no scheme, `author:ann@example.com` has the same form
        host = compiled(_HOST).match(text, at)
        if not host or "://" in found[0] or (host["mail"] and not _unlike_a_mailbox(value)):
            return []
    return [found.span(group)]


def _unlike_a_mailbox(value: str) -> bool:
    return no_word(value) and "+" not in value and "." not in value


def piped(text: str, start: int, at: int) -> Spans:
    """What `echo`, `printf` or `<<<` feeds to the command that is marked."""
    found = compiled(_ECHOED).search(text, start, at + 1)
    if found and compiled(r"\s*(?:grep|rg|jq|tee|sed|awk|claude|git)\b").match(found["to"]):
        return []
    if text.startswith("sudo -s", at):  # a shell; `-S` reads the password
        return []
    if not (found := found or compiled(rf"[^\n|;&]{{0,200}}<<< *{_FED}").match(text, at)):
        return []
    group = next(name for name in ("secret", "single", "bare") if found[name])
    return [] if stands_in(found[group]) or len(found[group]) < 4 else [found.span(group)]
