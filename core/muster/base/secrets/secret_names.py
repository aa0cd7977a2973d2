"""Which names say that their value is a secret. No pattern is needed to tell."""

PASSWORD, TOKEN, VAGUE = "password", "token", "vague"
"""A password may be any word, a token is no word, and after a vague name a value must be random."""


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


_PASSWORDS = (
    *("password", "passwd", "passphrase", "passcode", "passwort", "contraseña", "contrasena"),
    *("dbpass", "pgpass", "storepass", "keypass", "sshpass", "requirepass", "masterauth"),
    *("rootpw", "bindpw", "adminpw", "userpw", "dbpw", "pgpw", "senha"),
)
_SECRET_KEYS = (
    "api access secret private priv account auth signing encryption master role license app"
    " application client service subscription shared session admin deploy db database hmac"
    " preshared"
)
_KEYS = frozenset(f"{kind}key" for kind in _SECRET_KEYS.split())
_OPEN_KEYS = word_set(
    "cache primary foreign public pub publishable idempotency sort partition host gpg restore"
    " object s3 row unique dedup lock storage"
)
_NO_LOGIN = word_set(
    "all test tests check checks should must first second last single one two render old"
)
# After the telling word, these make it a name for something about the secret.
_ABOUT = word_set(
    "through file path dir url uri endpoint name names id ids arn ref type kind length len limit"
    " count size min max ttl expiry expires expiration timeout lifetime age days header field"
    " param env var prefix suffix pattern regex format policy reset error message label prompt"
    " hint placeholder text title input stdin command cmd helper provider method mode source store"
    " manager enabled required rate usage budget version algorithm at changed authentication auth"
    " encryption selector scope scopes issuer audience status fd"
)


_BETWEEN_WORDS = dict.fromkeys(b"0123456789_.-", " ")
_SORTS: dict[str, str] = {}  # the pre-tool hook has no time to load `functools`


def sort_of(name: str) -> str:
    """PASSWORD, TOKEN, VAGUE, or nothing."""
    if (sort := _SORTS.get(name)) is None:
        if len(_SORTS) > 20_000:
            _SORTS.clear()
        sort = _SORTS[name] = _sort_of(name)
    return sort


def _sort_of(name: str) -> str:
    words, sort = words_of(name), ""
    for before, word in zip(["", *words], words, strict=False):
        short = word in ("pass", "pwd", "psk") or (word == "pw" and before)
        if word.endswith(_PASSWORDS) or (short and before not in _NO_LOGIN):
            sort = PASSWORD
        elif sort and word in _ABOUT:
            sort = VAGUE if word in ("header", "input", "text", "auth") else ""
        elif sort == PASSWORD:
            continue
        elif word.endswith(("secret", "token", "apikey")) or {word, before + word} & _KEYS:
            sort = TOKEN
        elif word == "key" and before in _OPEN_KEYS:
            sort = ""
        elif word in ("key", "auth", "credential", "credentials", "creds", "salt", "secrets"):
            sort = sort or VAGUE
    return sort


def words_of(name: str) -> list[str]:
    if not name.islower() and not name.isupper():
        pairs = zip(f" {name}", name, strict=False)
        name = "".join([f" {b}" if a.islower() and b.isupper() else b for a, b in pairs])
    return name.translate(_BETWEEN_WORDS).lower().split()
