"""The value that belongs to a secret's name, however the two are written.

Code and prose are full of `token = next_token()` and `password: required`. So the less a form says
that a literal value follows, the less like a word that value must be.
"""

from muster.base.secrets.secret_names import PASSWORD, VAGUE, sort_of, word_set, words_of
from muster.base.secrets.secret_values import (
    DIGITS,
    Spans,
    compiled,
    jumbled,
    looks_random,
    no_word,
    stands_in,
    typed_password,
)

_JUDGED = 100  # characters of a value
_CLOSE = r"""(?:\\?["'`]|[*\]]){0,4}+"""
_JOINS = (
    rf"(?P<apart>{_CLOSE}(?:</\w+>)?(?:[\s,;+{{]|\\n){{1,60}}+"
    r"(?:(?:type|description|sensitive) *[:=][^\n]{0,200}\s{1,40}){0,3}"
    rf"(?:--|\\?[\"'<])?"
    r"(?i:(?:parameter)?value|default)(?:\\?[\"'])?(?:[ \t]*[:=>]|(?<=--value) )[ \t]*"
    r"|</key>\s{0,40}<string>)",
    r"(?P<typed>\??: ?(?:str|string|String|&str|SecretStr) ?= ?| string = )",
    r"(?P<html>:?</t[dh]>\s{0,40}<td>)",
    r"(?P<block>: [|>][+-]?\r?\n[ \t]+)",
    rf"(?P<given>{_CLOSE}[ \t]{{0,40}}+(?:=>|[:?]=|:-(?=\w)|[:：=](?![=:]))"
    rf"(?:\*\*|__|</\w+>)?[ \t]{{0,40}}+)",
    r"""(?P<element>(?:["'])?>(?=[^<\n]{1,200}</))""",
    rf"(?P<cell>{_CLOSE}[ \t]{{0,60}}+[|│](?!\|)[ \t]{{0,60}}+)",
    r"""(?P<argument>(?:\\?["'](?:, ?|\)\.(?:fill|type|send_?[kK]eys)\("""
    r"""|\) (?:or|\|\||\?\?) )|\("""
    r"""| (?:\|\||\?\?|[=!]==?) )(?=\\?["']))""",
    rf"(?P<spoken>{_CLOSE}(?: (?:for|of)(?: [\w.@-]{{1,40}}){{1,3}}?)?"
    r"(?: (?:is|was|to|[-–—]):?|:)(?: now)? )",
    rf"(?P<spaced>{_CLOSE}[ \t]{{1,60}}+|(?<=[A-Z]),)",
)
_JOIN = "|".join(_JOINS)
_BOLD = r"(?:\*\*(?=[^*\s]{1,999}+\*\*))?"
_QUOTED = (
    rf"""{_BOLD}[bfr@]?\\?(?P<quote>["'`])"""
    r"""(?P<value>(?:[^\n"'`\\]{1,4000}+|(?!\\?(?P=quote)|\\n)[^\n]){1,40}+)(?=\\?(?P=quote))"""
)
# A bare value runs on through punctuation, up to the next command or the next `name=`.
_BARE = (
    rf"""{_BOLD}["']?(?P<value>(?:[^\s"'`&|;,<\\*]++"""
    r"""|(?!&&|\|\||[;&,][A-Za-z_][\w .-]{0,30}=|</|\\[nrt"]|\*\*(?!\w))[&|;,<\\*]){1,20}+)"""
)
_CODE = (
    r"[&*!(\[]*+[A-Za-z_]\w*(?:(?:\??\.|::|->)[A-Za-z_]\w*)*+(?:!?[(\[<{]|(?<=\D))"
    r"(?:(?<=[(\[<{])|$)"
)
_IN_A_SENTENCE = (
    r"""(?:[ ,:(]{1,3}+[\w'’.]{1,16}+\)?){0,10}?[,:]?\s{1,9}+["'`*]{0,2}+"""
    r"([\w+/-]{24,999}+=*)(?![.:@(]\w)"
)
_MEMBER = r"[&*]?[A-Za-z_]\w{0,30}(?:(?:\??\.|::|->)[A-Za-z_]\w{0,40})+!?$"
_FILE = r"\.(?:[cm]?[jt]sx?|py|go|rs|rb|java|kt|cs|cpp|php|sh|md|txt|json|ya?ml|toml|sql|pem)$"
_UUID = r"[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}$"
_TECHNICAL = (
    r"(?i)(?:sha-?\d+|base64|argon2|pbkdf2|utf-?8|u?int\d+|oauth2|[ehr]s256|ed25519|aes-?\d+"
    r"|varchar|x509|x-[a-z]+-[a-z]{3}|v\d|\d+(?:\.\d+)+|\d+-(?:char|bit|byte|digit|second|minute|hour|day)"
    r"|[\w.-]+\.[a-z]{1,4}:\d+(?:-\d+)?$)"
)
_SETTINGS = word_set("requirepass REQUIREPASS masterauth rootpw bindpw wpa-psk wifi-sec.psk")
_PLAIN_WORDS = word_set(
    "true false none null nil undefined string str text bool boolean number integer bytes any"
    " required optional missing empty unset hidden masked default enabled disabled invalid valid"
    " incorrect wrong expired changed unchanged correct present provided configured generated"
    " encrypted hashed unknown error failed value description username user email name await new"
    " include omit prompt input from the not yes write read secretstr varchar"
)


def value_of(text: str, start: int, end: int, sort: str) -> Spans:
    name = text[start:end]
    if not (join := compiled(_JOIN).match(text, end)):
        return []
    form = join.lastgroup or ""
    if _names_something_else(name, form, join[0], text[max(start - 2, 0) : start]):
        return []
    if form == "cell" and (column := _column(text, start, end, sort)):
        return column
    reach = join.end() + 2 * _JUDGED  # only a secret is followed to its end
    quoted = compiled(_QUOTED).match(text, join.end())
    if not (found := quoted or compiled(_BARE).match(text, join.end(), reach)):
        return []
    value, at = found["value"], found.start("value")
    wordlike = len(value) < 20 and DIGITS.isdisjoint(value)
    if len(value) < 4 or (wordlike and sort != PASSWORD and not name.isupper()):
        return []  # most code and prose
    if value.endswith("...") or (found[0].startswith('"+') and not quoted):  # joined in code
        return []
    value = value if quoted else _unpunctuated(value)
    if len(value) < 4 or value[0] == " " or stands_in(value) or value.lower() in _PLAIN_WORDS:
        return []
    before, after = text[max(start - 12, 0) : start], text[at + len(value) : at + len(value) + 40]
    if sort == VAGUE:
        secret = _vague_secret(name, form, value[:_JUDGED])
    else:
        literal = _is_literal(name, form, join[0], before, after, quoted=bool(quoted))
        literal = literal and not (form == "spoken" and "/" in value)
        secret = _secret(name, sort, form, value[:_JUDGED], quoted=bool(quoted), literal=literal)
    if secret and not quoted and (whole := compiled(_BARE).match(text, join.end())):
        value = _unpunctuated(whole["value"])
    return [(at, at + len(value))] if secret else []


def spoken_of(text: str, start: int, end: int) -> Spans:
    """A key in a sentence that has `token` or the like, however that is worded."""
    if text[max(start - 7, 0) : start].lower().endswith(("public ", "host ", "cache ", "ssh ")):
        return []
    found = compiled(_IN_A_SENTENCE).match(text, end)
    if not found or found[1].count("-") > 2 or stands_in(found[1]):  # a cache's has many parts
        return []
    return [found.span(1)] if jumbled(found[1]) else []


def _unpunctuated(value: str) -> str:
    value = value.rstrip(";,&|\\")
    if compiled(_CODE).match(value):
        return value
    return value.rstrip(".:" + "".join(b for a, b in ("()", "[]", "{}") if a not in value))


def _names_something_else(name: str, form: str, join: str, before: str) -> bool:
    """A test's verdict, a file before its line number, or a variable that is being sliced."""
    if name.lower() in ("pass", "pwd") or name == "-Pass":
        return form not in ("given", "apart", "element") or (":" in join and name.isupper())
    in_a_path = before[-1:] == "/" and before[:1] not in " /" and join == ":"
    sliced = before == "${" and join == ":"
    return in_a_path or sliced or ("." in name and compiled(_FILE).search(name) is not None)


def _vague_secret(name: str, form: str, value: str) -> bool:
    if not compiled(r"[\w+/=.%-]+$").match(value) or compiled(_MEMBER).match(value):
        return False
    if name.lower() == "key" and value.count("-") > 2:
        return False  # a cache's
    if name.isupper() and form in ("given", "apart") and "_" in name:
        return looks_random(value, 14) or compiled(_UUID).match(value) is not None
    return looks_random(value, 24 if form in ("spaced", "spoken") else 20)


def _is_literal(name: str, form: str, join: str, before: str, after: str, *, quoted: bool) -> bool:
    """Whether the form leaves no doubt that what follows is the value itself."""
    own = name.rpartition(".")[2]
    variable, last = own.isupper() and "_" in own, not after.partition("\n")[0].strip(" \r*")
    if join != "=" and not own.isupper() and not sort_of("_".join(words_of(name)[-1:])):
        return False  # `passwordStrength`
    if name.lower() in ("pass", "pwd"):  # a test's verdict, and a folder
        return join == "=" or (quoted and not after.startswith("`"))
    if form == "spaced":
        option = name.startswith("-") and (quoted or last or after[:2] in (" -", " \\", " &"))
        setting = before.endswith(("ENV ", "setx ", "setenv ", "set -x ", "set -gx "))
        return option or setting or (name in _SETTINGS and (quoted or last or "psk" not in name))
    if form == "argument":
        called = compiled(r"""\w\(\\?["']$""").search(before) is not None
        return (variable and (called or "," not in join)) or own.lower().startswith("set")
    if form == "cell":
        return variable and after.lstrip("`* ")[:1] in ("|", "│")
    if form == "given" and not quoted:
        return join == "=" or (last and (variable or "=" not in join))
    return form not in ("spoken", "html") or quoted


def _secret(name: str, sort: str, form: str, value: str, *, quoted: bool, literal: bool) -> bool:
    if value.startswith("-") and not quoted:
        return False
    random = " " not in value and looks_random(value)
    exported = literal and name.isupper() and form in ("given", "apart", "spaced")
    if not quoted and compiled(_CODE).match(value) and any(sign in value for sign in "([<{"):
        return exported and no_word(value.partition("(")[0]) and "." not in value
    if compiled(_MEMBER).match(value) and not (random or (quoted and literal and sort == PASSWORD)):
        return exported and no_word(value) and "env." not in value
    if name.lower() in ("pass", "pwd") and (" " in value or not literal or value.isdigit()):
        return False
    if random or (compiled(_UUID).match(value) and form not in ("spaced", "cell")):
        return True
    if compiled(r"[A-Za-z_.-]+$").match(value) and sort_of(value) and not exported:
        # Another name: `password=db_password`.
        return literal and quoted and sort == PASSWORD and value.islower() and form == "given"
    if compiled(r"[A-Z]+(?:_[A-Z0-9]+)+$").match(value) or compiled(_TECHNICAL).match(value):
        return False
    if literal and sort == PASSWORD:
        sentence = " " in value and (value[0].isupper() or "passw" in value) and not exported
        return not sentence and (len(value) >= 6 or not value.isdigit() or exported)
    if len(value) < 6 or " " in value:
        return False
    if exported and not value.isdigit():
        return True
    if form == "spaced" and not name.startswith("-") and not name.isupper():
        return typed_password(value) and (sort == PASSWORD or ("_" in name and len(value) >= 10))
    if form in ("argument", "spaced") and not literal and value.isupper():
        return False  # a list of names
    if form in ("spaced", "spoken", "cell", "html", "argument") and not literal:
        return typed_password(value)
    return no_word(value) or (sort == PASSWORD and typed_password(value))


def _column(text: str, start: int, end: int, sort: str) -> Spans:
    """The cells under a Markdown table's heading."""
    if sort == VAGUE or not (rows := compiled(_ROWS).match(text, end)):
        return []
    heading = text[max(start - 300, 0) : start].rpartition("\n")[2]
    cell = compiled(rf"\n(?:[^|\n]*\|){{{heading.count('|')}}}[ `*]*([^\s|`*]{{6,}})[ `*]*\|")
    judge = typed_password if sort == PASSWORD else looks_random
    cells = cell.finditer(text, *rows.span(1))
    return [found.span(1) for found in cells if judge(found[1]) and not stands_in(found[1])]


_ROWS = r"[^\n]{0,300}\n[ |:]*--[ |:\r-]{0,400}((?:\n[^\n|]{0,40}\|[^\n]{0,400}){1,50})"
