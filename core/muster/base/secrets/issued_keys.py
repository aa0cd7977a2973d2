"""Keys that are known by their shape alone, as the services that issue them write them."""

# What follows a prefix, and the prefixes. Letter case counts.
PREFIXES = {
    r"[\w-]{16,}": "sk-ant- sk-proj- sk-svcacct- sk-admin- sk-or- sk-lf- github_pat_ dckr_pat_"
    " dckr_oat_ dop_v1_ doo_v1_ dor_v1_ shpat_ shpca_ shppa_ shpss_ lin_api_ lin_oauth_ sb_secret_"
    " tskey- AGE-SECRET-KEY- GOCSPX- pypi-AgE glcbt- gldt- glffct- glft- glimt- glagent- gloas-"
    " glptt- glsoat- GR1348941 glsa_ duffel_test_ duffel_live_ fio-u- HRKU- PMAK- NRAK- NRII- NRJS-"
    " sm_aat_ sm_pat_ sm_sat_ shippo_live_ shippo_test_ sq0atp- sq0csp- xkeysib- xsmtpsib- dnkey-"
    " s-s4t2ud- s-s4t2af- sha256~ tk-us- lsv2_pt_ lsv2_sk_ nvapi- CCIPAT_ dp.pt. dp.st. dp.sa.",
    r"[\w.=-]{20,}": "glpat- glrt- pscale_tkn_ pscale_oauth_ pscale_pw_ dt0c01. ya29. hvs. hvb."
    " ATATT3 ATCTT3 tfp_",
    r"\w{10,}": "sk_live_ sk_test_ sk_prod_ rk_live_ rk_test_ rk_prod_ whsec_",
    r"[\w.-]{10,}": "xoxa- xoxb- xoxc- xoxe- xoxe. xoxo- xoxp- xoxr- xoxs- xapp- FLWSECK_TEST-"
    " FLWSECK-",
    r"[A-Za-z0-9]{20,}": "sk- ghp_ gho_ ghu_ ghs_ ghr_ LTAI",
    r"[A-Za-z0-9]{30,}": "npm_ hf_ api_org_ gsk_ sbp_ ntn_ r8_ xai- pplx- p8e- AKCp cmVmd CLOJARS_"
    " EZAK EZTK ico- pnu_ pul- rdme_ rubygems_ sntryu_ squ_ sqp_ sqa_ nfp_ phx_ tvly- ZXlK",
    r"[\w-]{30,}": "AIza AQVN fo1_ sgp_ figd_",
    r"[A-Za-z0-9+/_=-]{32,}": "ops_eyJ glc_ sntrys_ eyJrIjoi fm1a_ fm1r_ fm2_ bedrock-api-key-",
    r"[A-Za-z0-9+/=]{100,}": "ABSK EAAM EAAC LS0tLS1CRUdJTiBSU0EgUFJJ LS0tLS1CRUdJTiBQUklW",
    r"[\w-]{60}(?![\w+/=-])": "EAAA",
    r"[A-Z0-9]{16,}": "AKIA ASIA ABIA ACCA A3T",
    r"[a-f0-9]{32}(?:-\d)?\b": "dapi",
    r"[A-Z0-9]{26,32}\b": "API-",
    r"[A-Za-z0-9]{38}(?<![a-f0-9]{38})\b": "4b1d",
    r"[A-Z0-9]{6}(?:-[A-Z0-9]{5,11}){4,5}": "A3-",
    r"[a-f0-9]{24}-[a-f0-9]{100,}": "v1.0-",
    r"[\w-]{16,32}\.[\w-]{30,}": "SG.",
    r"[\w-]{22}\.\w{24}\.\w{20}": "pat. sat.",
    r"[\w-]{8,4000}+\.[\w-]{8,}+\.[\w-]*": "eyJ",
}

_KEY = r"[A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----"

# Marks, what must follow soon if anything, and a pattern that starts at the mark. The group named
# `secret` goes. So does a `guess` that is no word, a `typed` that is like a password, a `random`
# that looks so, and a `jumble` that is random and no checksum.
SHAPES: tuple[tuple[tuple[str, ...], tuple[str, ...], str], ...] = (
    (
        ("-----begin ",),
        (),
        rf"(?P<secret>-----BEGIN {_KEY}(?:(?:[^-]|-(?!----)){{0,8000}}+-----END {_KEY}"
        r"|(?:(?:\\[nr]|[^A-Za-z]){0,40}+(?:[A-Za-z0-9+/=]{16,}|(?:Proc|DEK)-[^\n\\]*))*+))",
    ),
    (("private-lines: ",), (), r"Private-Lines: \d+\s+(?P<secret>(?:\s*[\w+/=]{16,})+)"),
    (("hooks.slack.com/",), (), r"hooks\.slack\.com/\w{1,20}/(?P<secret>[\w/]{20,})"),
    (("/api/webhooks/",), (), r"/api/webhooks/\d{1,20}/(?P<secret>[\w-]{30,})"),
    (("/webhookb2/",), (), r"/webhookb2/(?P<secret>[\w@/-]{60,})"),
    (("softlayer.com/soap/",), (), r"softlayer\.com/soap/v[\d.]+/(?P<secret>\w{64})"),
    (("infura.io/",), (), r"infura\.io/(?:ws/)?v3/(?P<secret>[a-f0-9]{32})"),
    ((":aa",), (), r"(?<=\d{8}):(?P<secret>AA[\w-]{30,})"),  # Telegram
    ((".atlasv1.",), (), r"\.atlasv1\.(?P<secret>[\w=-]{40,})"),  # Terraform
    (("q~",), (), r"(?<=\w\d)Q~(?P<secret>[\w~.-]{31,34})"),  # Microsoft Entra
    (("_mmk",), (), r"(?<=_(?P<secret>[A-Za-z0-9]{29}))_mmk"),  # MaxMind
    (("-us1", "-us2"), (), r"(?<=\b(?P<secret>[a-f0-9]{32}))-us\d"),  # Mailchimp
    ((".acc_", ".acc-"), (), r"\.acc[_-][a-z0-9-]{10,32}\.(?P<random>[\w+/=-]{30,})"),  # Authress
    (("contribsys__com",), (), r"(?i)contribsys__com\W{1,4}(?P<secret>\w{8}:\w{8})"),  # Sidekiq
    (("sig=", "signature="), (), r"(?i)(?<=[?&;-])sig(?:nature)?=(?P<random>[\w%+/=-]{1,999})"),
    (
        ("/hooks/", "/webhook", "alchemy.com/v2/"),
        (),
        r"[\w./-]{0,80}/(?P<jumble>[\w-]{24,999})(?![\w.-])",
    ),
    (
        ("?code=", "&code=", "jwt=", "appid=", "app_id=", "sid=", "_session=", "sessionid="),
        (),
        r"[?&]?\w+=(?P<random>[\w%+/=-]{1,999})",
    ),
    (("_pat=", "_bearer=", "_seed=", "_cookie="), (), r"""\w+=["']?(?P<random>[\w+/=-]{1,999})"""),
    (
        ('client("', "client('", ".sign("),
        (),
        r"""\.?\w+\((?:[^\n(),]{1,60}, )?["'](?P<jumble>[\w+/=-]{24,999})["']""",
    ),
    (
        ("login: ", "login is ", "creds: ", "creds are ", "credentials: ", "credentials are "),
        ("/", ":"),
        r"\w+(?::| is| are) `?[\w.@+-]{1,60}+(?:`? / `?|[:/])(?P<typed>[^\s`]{5,99}[^\s`.,)])",
    ),
    (
        ("pw: ", "pwd: ", "pw is "),
        (),
        r"(?i)(?<![a-z])pwd?(?::| is) (?P<guess>[^\s/\\]{6,99})(?!\S)",
    ),
    (
        ("- value: ",),  # a manifest whose keys are the other way round
        ("name: ",),
        r"""- value: ["']?(?P<secret>[^\s"']{4,999})["']?\s+name: """
        r"\w{0,60}(?:PASSWORD|SECRET|TOKEN|API_KEY)\b",
    ),
    (
        ("login(", "auth(", "auth=(", "credential(", "credentials("),  # a user and a password
        ('", ', "', "),
        r"""\w+=?\(["'][^"'\s]{1,99}["'], ["'](?P<secret>[^"'\s]{4,200})["']\)""",
    ),
    (
        ("login(", "auth(", "connect(", "connection(", "pdo(", "mysqli("),  # after other arguments
        (", '", ', "'),
        r"""\w+\((?:[^\n(),]{1,200}, ){1,2}["'](?P<typed>[^"'\s]{6,200})["'][,)]""",
    ),
    (("set password ",), ("'",), r"(?i)set password [^=\n]{0,99}= ?'(?P<secret>[^\s']+)'"),
    (("cookie: ",), (), r"""(?i)cookie: [\w.-]{1,99}+=(?P<secret>[\w%][^\n"'\\]{11,2000})"""),
    (
        ("bearer ", "authorization"),
        (),
        r"""(?i:bearer |authorization\\?["']?(?:: ?|, ?|\] = | = )\\?["'`]?"""
        r"(?:basic |token |apikey |bot |key |ssws )?)(?P<guess>[\w.~+/=%-]{12,4000})",
    ),
    (
        ("machine ",),
        ("password ",),
        r"machine \S{1,255}+\s++login \S{1,255}+\s++password (?P<secret>\S+)",
    ),
    (
        (":5432:",),  # .pgpass
        (),
        r":5432:[A-Za-z*][\w*-]{0,63}:[A-Za-z*][\w*.-]{0,63}:(?P<secret>[^\s\"']+)",
    ),
    (
        ("password '", "identified by ", "identified with "),
        ("'", '"'),
        r"""(?i)(?:(?<![^\s])password|identified (?:with \w+ )?by) ['"](?P<secret>[^\s'"]+)['"]""",
    ),
    (
        ("kind: secret",),
        ("ata:",),
        r"kind: Secret\s(?:(?!\n---).|\n(?!---)){0,400}?(?:stringD|\bd)ata:[ \t\r]*+"
        r"(?P<values>(?:\n[ \t]+[\w.-]+: [^\n]+){1,99})",
    ),
)
