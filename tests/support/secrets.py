"""Made-up secrets, put together here so that no scanner takes this file for a leak."""

_BODY = "q7Zx4Lm9Rt2Vb8Nc5Kd3Hs6Wf1Jy0Pg4Ue7A"

_BARE = [
    "sk-" + "ant-api03-" + _BODY,
    "sk-" + "proj-" + _BODY,
    "gh" + "p_" + _BODY,
    "github" + "_pat_" + _BODY,
    "AK" + "IA" + "Q7ZX4LM9RT2VB8NC",
    "AI" + "za" + _BODY[:35],
    "xo" + "xb-1234567890-" + _BODY,
    "sk_" + "live_" + _BODY,
    "np" + "m_" + _BODY,
    "xa" + "i-" + _BODY,
    "dckr" + "_pat_" + _BODY,
    "ey" + "JhbGciOiJIUzI1NiJ9.ey" + "JzdWIiOiIxMjM0In0." + _BODY,
]

SECRETS = {secret: secret for secret in _BARE} | {
    "-----BEGIN " + f"RSA PRIVATE KEY-----\nMIIE{_BODY}\n-----END RSA PRIVATE KEY-----": _BODY,
    "postgres://app:" + "plum@orchard@db.example.com/shop": "orchard",
    "DB_PASSWORD=" + "walnutgrove": "walnutgrove",
    '{"api_key": "' + 'f00dfeed42cafe"}': "f00dfeed42cafe",
    "deploy --token " + "t0psecret99": "t0psecret99",
    "Authorization: Bearer " + "b3arertokenvalue": "b3arertokenvalue",
    "curl -u admin:" + "mapleleaf example.com": "mapleleaf",
    "mysql -u root -p" + "cedarbark shop": "cedarbark",
    "aws_secret_access_key = " + "wJ/alrXUtnF3MI+K7MDENG": "alrXUtnF3MI",
    f"https://{_BODY}@github.com/team/shop": _BODY,
    "postgres://app:" + "ab/birchsap@db/shop": "birchsap",
    f"https://example.com/a?sig={_BODY}&b=1": _BODY,
    f"-H 'Cookie: session={_BODY}; a=b'": _BODY,
    f"STRIPE_KEY_LIVE={_BODY}": _BODY,
    f'os.environ["API_KEY"] = "{_BODY}"': _BODY,
    f"**API key:** `{_BODY}`": _BODY,
    f"aws configure set aws_secret_access_key {_BODY}": _BODY,
    "'password' => '" + "elmshade'": "elmshade",
    "docker login -u me -p " + "larchcone": "larchcone",
    "CREATE USER app WITH PASSWORD '" + "aspenbud'": "aspenbud",
    "create role app password '" + "alderwood'": "alderwood",
    "machine example.com\n  login me\n  password " + "hazeltwig": "hazeltwig",
    "PASS=" + "rowanberry": "rowanberry",
    "Server=db;Uid=app;Pwd=" + "willowreed;": "willowreed",
    "the admin password is " + "hollyleaf7.": "hollyleaf",
    "My password is: `" + "firneedle2!`": "firneedle",
}
"""Each as it might be written, and the part of it that must never be stored."""
