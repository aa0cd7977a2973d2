"""Taking secrets out of text before it is stored or sent to a model.

The pre-tool hook calls this, so a pattern is compiled only once one of its marks is in the text.
Every pattern is linear: a run that it scans is either consumed or bounded.
"""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from re import Match

REDACTED = "[redacted]"

_START = r"(?:(?<![A-Za-z0-9])|(?<=\\[nt])|(?<=%..))"
_PREFIXES = (
    *("github_pat_", "glpat-", "dckr_pat_", "dop_v1_"),
    *("shpat_", "lin_api_", "sb_secret_", "tskey-"),
)
_SHORT_PREFIXES = ("npm_", "hf_", "gsk_", "sbp_", "ntn_", "r8_", "xai-", "pplx-")
_NAMES = ("passw", "passphrase", "_pwd", "_pass", "secret", "token", "_key", "-key", "apikey")
_NAME = (
    r"(?:passw(?:or)?d|passphrase|_pwd|_pass|secret|token"
    r"|(?:api|access|secret|private|account|auth|signing|encryption|master|role)[_-]?key"
    r"(?:_base)?)"
)
_VALUE = r"""(?:(?<=")[^"\n\\]{1,500}|(?<=')[^'\n]{1,500}|[^\s"'`;&|,<>\\]+)"""

# (marks in lower case, pattern). The group named `secret` goes; a `guess` goes if it looks secret
# after the words before it, a `random` if it does by itself, and a `spoken` if it is no word.
_KINDS = (
    (
        ("private key",),
        r"(?P<secret>-----BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----"
        r"(?:(?:[^-]|-(?!----)){0,8000}+-----END [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----"
        r"|(?:(?:\\[nr]|[^A-Za-z]){0,40}+(?:[A-Za-z0-9+/=]{16,}|(?:Proc|DEK)-[^\n\\]*))*+))",
    ),
    (
        ("sk-",),
        _START + r"(?P<secret>sk-(?:(?:ant|proj|svcacct|admin|or)-[\w-]{16,}|[A-Za-z0-9]{20,}))",
    ),
    (("k_live_", "k_test_", "whsec_"), r"(?P<secret>(?:[sr]k_(?:live|test)|whsec)_\w{10,})"),
    (("ghp_", "gho_", "ghu_", "ghs_", "ghr_"), r"(?P<secret>gh[pousr]_[A-Za-z0-9]{20,})"),
    (_PREFIXES, rf"(?P<secret>(?:{'|'.join(_PREFIXES)})[\w-]{{20,}})"),
    (("age-secret-key-",), r"(?P<secret>AGE-SECRET-KEY-\w{20,})"),
    (("akia", "asia"), _START + r"(?P<secret>A[KS]IA[A-Z0-9]{16,})"),
    (("aiza", "gocspx-", "ya29."), r"(?P<secret>(?:AIza|GOCSPX-|ya29\.)[\w-]{24,})"),
    (("xox", "xapp-"), r"(?P<secret>(?:xox[abeoprs]|xapp)-[\w-]{10,})"),
    (("hooks.slack.com/",), r"hooks\.slack\.com/\w{1,20}/(?P<secret>[\w/]{20,})"),
    (("/api/webhooks/",), r"/api/webhooks/\d{1,20}/(?P<secret>[\w-]{30,})"),
    ((":aa",), r"(?<=\d{8}:)(?P<secret>AA[\w-]{30,})"),
    (("hvs.",), _START + r"(?P<secret>hvs\.[\w-]{24,})"),
    (_SHORT_PREFIXES, rf"{_START}(?P<secret>(?:{'|'.join(_SHORT_PREFIXES)})[A-Za-z0-9]{{30,}})"),
    (("pypi-age",), r"(?P<secret>pypi-AgE[\w-]{30,})"),
    (("sg.",), _START + r"(?P<secret>SG\.[\w-]{16,32}\.[\w-]{30,})"),
    (("eyj",), r"(?:(?<![\w-])|(?<=\\n))(?P<secret>eyJ[\w-]{8,}+\.[\w-]{8,}+\.[\w-]*)"),
    (
        ("://",),
        r"""://(?:[^\s/:@"']{0,200}+:(?P<secret>[^\s/"']{1,500}|(?!\d*/)[\w+/=]{1,99})"""
        r"|(?P<random>\w{24,200}))@",
    ),
    (
        ("?key=", "&key=", "sig=", "signature="),
        r"(?i)[?&-](?:key|sig|signature)=(?P<random>[\w%+/=-]+)",
    ),
    (("cookie: ",), r"""(?i)cookie: [\w.-]{1,99}+=(?P<secret>[\w%][^\n"'\\]{11,2000})"""),
    (
        ("bearer ", "authorization"),
        r"""(?i:bearer |authorization["']?: ?["']?(?:basic |token |apikey )?)"""
        r"(?P<guess>[\w.~+/=-]{12,})",
    ),
    (
        ("curl ",),
        r"""curl [^\n|;]{0,300}?(?<= )(?:-u|--user)[ =]["']?[^\s:]{1,99}+:(?P<secret>[^\s"']+)""",
    ),
    (("mysql",), r"""mysql\w{0,8} [^\n|;]{0,200}?(?<= )-p["']?(?P<secret>[^\s"']+)"""),
    (("sshpass",), r"""sshpass -p ?["']?(?P<secret>[^\s"']+)"""),
    (("docker login",), r"""docker login[^\n|;&]{0,200}? -p ["']?(?P<secret>[^\s"']+)"""),
    (("redis-cli",), r"""redis-cli[^\n|;&]{0,200}? -a ["']?(?P<secret>[^\s"']+)"""),
    (("gh secret",), r"""gh secret[^\n|;&]{0,200}? (?:-b|--body) ["']?(?P<secret>[^\s"']+)"""),
    (
        ("password '", "identified by '", "<password>"),
        r"(?i)(?:(?:with|encrypted|login|(?:user|role) \S{1,99}+) password '|identified by '"
        r"|<password>)(?P<secret>[^\s'<]+)",
    ),
    (("password ",), r"machine \S{1,255}+\s++login \S{1,255}+\s++password (?P<secret>\S+)"),
    (
        ("pass=", "pwd="),
        rf"""(?:(?<![A-Za-z])(?:DB|PG)?PASS|;(?i:pwd))=["']?(?P<guess>{_VALUE})""",
    ),
    (
        ("password is", "passphrase is"),
        r"""(?i)pass(?:word|phrase) is:? (?:now )?[`"'*]{0,3}(?P<spoken>[^\s`"'*]*[^\s`"'*.,;)])""",
    ),
    (
        (*_NAMES, "accountkey", "accesskey", "secretkey", "privatekey"),
        rf"""(?i)(?:{_NAME}\\?["']?[ \t]{{0,20}}(?:=>|:=|[:=](?!=))"""
        rf"""|(?<!-)--(?:[a-z]{{1,12}}-)?{_NAME} )[ \t]{{0,20}}\\?["'`]?(?P<guess>{_VALUE})""",
    ),
    (
        (*_NAMES, "api key", "_auth", '"auth"', "credential"),
        r"(?i)(?:[\W_]key|apikey|token|secret|password|auth|credential)\w{0,12}+"
        r"(?: is|: str\w{0,3})?[^\w@]{1,9}(?P<random>[\w+/=-]{24,})",
    ),
)

_ALSO_NEEDS = {"://": "@", "curl ": "-u", "password ": "machine "}

MARKS = tuple(mark for marks, _ in _KINDS for mark in marks)
"""Text that holds none of these, in any letter case, holds no secret that is known here."""


def redact(text: str) -> str:
    lower = text.lower()
    for marks, pattern in _KINDS:
        for mark in marks:
            if mark in lower and _ALSO_NEEDS.get(mark, "") in lower:
                import re

                text = re.sub(pattern, _hide, text)
                break
    return text


def _hide(found: "Match[str]") -> str:
    group = found.lastgroup or 0
    before, value = found.string[found.start() : found.start(group)], found[group]
    if (
        value.startswith(("$", REDACTED))
        or (group == "guess" and not _looks_secret(before, value))
        or (group == "random" and not _looks_random(value))
        or (group == "spoken" and not _no_word(value))
    ):
        return found[0]
    return before + REDACTED + found.string[found.end(group) : found.end()]


def _looks_secret(before: str, value: str) -> bool:
    """Code and prose are full of `token = next_token()` and `password: required`."""
    if len(value) < 6 or value.startswith(("{", "<", "%", "*", "/", "./", "~/", "-")):
        return False
    quoted = before.endswith(("'", '"'))
    if not quoted and any(sign in value for sign in ("(", "[", "env.", "self.", "config.")):
        return False
    variable = before.endswith("=") and before[:-1].isupper()
    password = "pass" in before.lower() or "pwd" in before.lower()
    if variable or (password and (quoted or before.endswith(("=", "word ")))):
        return True
    lettered = any(letter.isalpha() for letter in value)
    return " " not in value and lettered and (len(value) >= 24 or any(map(str.isdigit, value)))


def _no_word(value: str) -> bool:
    """A password "is hunter2"; it also "is wrong", "is 8 characters" and "is base64-encoded"."""
    return len(value) >= 6 and any(map(str.isdigit, value)) and not value.endswith("ed")


def _looks_random(value: str) -> bool:
    """Paths, names and UUIDs are short parts, or have no digits among their letters."""
    parts = value.replace("/", " ").replace("-", " ").replace("_", " ").split()
    return any(len(part) >= 20 and sum(map(str.isdigit, part)) >= 2 for part in parts)
