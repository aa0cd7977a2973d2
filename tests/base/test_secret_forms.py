"""Each way that a secret is written, with several invented values, and what must be left alone."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from muster.base.redact import REDACTED, redact, redact_lines
from muster.base.secrets.issued_keys import PREFIXES
from muster.logs.trimming import without_secrets

RANDOM = "q7Zx4Lm9Rt2V" + "b8Nc5Kd3Hs6W" + "f1Jy0Pg4Ue7A"
WORD, TYPED, PUNCTUATED = "walnut" + "grove", "Plum" + "tree42", "ab&" + "Fig7#x!z"

# In these, any word is the secret. § stands for it.
CERTAIN = [
    "DB_PASSWORD_STAGING=§ make run",
    "export SECRET_KEY_PROD=§",
    "GITHUB_TOKEN_2='§'",
    "db.password.primary=§",
    "POSTGRES_PASSWORD: §\nports:",
    "  password: §\n  host: db",
    "password: |\n  §\n",
    "- name: DB_PASSWORD\n  value: §\n- name: PORT\n  value: 5432",
    '- name: API_TOKEN\n  value: "§"',
    '{"name": "DB_PASSWORD", "value": "§"}',
    '{\\"name\\": \\"DB_PASSWORD\\", \\"value\\": \\"§\\"}',
    '<add key="ClearTextPassword" value="§" />',
    "<password>§</password>",
    "<key>Password</key>\n<string>§</string>",
    "ParameterKey=DBPassword,ParameterValue=§ --region eu",
    "| DB_PASSWORD | § |",
    "| `DB_PASSWORD` | `§` | for staging |",
    'os.environ.setdefault("DB_PASSWORD", "§")',
    "define('DB_PASSWORD', '§');",
    'source.setPassword("§")',
    'password: str = "§"',
    "process.env.DB_PASSWORD || '§'",
    '$env:DB_PASSWORD = "§"',
    "ENV DB_PASSWORD §",
    "**Password:** §",
    "- **Password**: `§`",
    "`DB_PASSWORD`: `§`",
    "auth: { user: 'me', pass: '§' }",
    "Server=db;User Id=app;Password=§;Database=shop",
    "host=db user=app password=§ dbname=shop",
    "app:§@tcp(db:3306)/shop",
    "DSN=app:§@db.example.com:5432/shop",
    "db:5432:shop:app:§",
    "sqlplus app/§@db",
    "az login -u app -p § --tenant t",
    "az login --service-principal \\\n  -u app \\\n  -p § \\\n  --tenant t",
    "podman login -p § quay.io",
    "oc login https://c.example.com -u me -p '§'",
    "helm registry login r.example.com -u me --password §",
    "echo '§' | docker login -u me --password-stdin",
    "printf '%s' \"§\" | gh auth login --with-token",
    "docker login --password-stdin <<< '§'",
    "echo '§' | sudo -S make install",
    "mongosh -u app -p § shop",
    "sqlcmd -S db -U sa -P '§'",
    "ldapsearch -x -D cn=me -w § uid=a",
    "keytool -list -storepass § -v",
    "openssl pkcs12 -export -passout pass:§ -in a.pem",
    "htpasswd -bc users me §",
    "smbclient //nas/a -U me%§",
    "unzip -P § a.zip",
    'ConvertTo-SecureString "§" -AsPlainText',
    "<b>Password:</b> §",
    'smtp.login("me@example.com", "§")',
    "get(url, auth=('admin', '§'))",
    'variable "db_password" {\n  type = string\n  default = "§"\n}',
    "- value: §\n  name: DB_PASSWORD",
    "root:§@/shop",
    "twine upload -u me -p § dist",
    "app/§@db.example.com:1521/shop",
    "ORACLE_URL=app/§@10.0.0.4:1521/XE",
    "rman target sys/§@prod",
    "  wpa-psk §\n",
    'psk="§"',
    "nmcli con modify home wifi-sec.psk §",
    "wpa_passphrase Home §",
    "rootpw §",
    "xfreerdp /u:me /p:§ /v:host",
    "net user me § /add",
    "plink -ssh host -pw §",
    "signtool sign /f a.pfx /p § a.exe",
    "skopeo copy --src-creds me:§ a b",
    "kind: Secret\nmetadata:\n  name: a\nstringData:\n  url: §\n",
]
# In these, a plain word would more likely be prose.
LIKELY = [
    "| user | password |\n|---|---|\n| ann | § |",
    "| Password | § |",
    "<td>Password</td><td>§</td>",
    "Password - §",
    "DB_PASSWORD,§",
    "login: admin, pw: §",
    "docker login ghcr.io -u me -p§",
    "the password for staging is § now",
    "log in with password § please",
    "await page.fill('#password', '§')",
    "dbPasswordProd = '§'",
    'connect("app/§@db/shop")',
    'mysqli_connect("db", "root", "§", "shop");',
    "new PDO($dsn, 'root', '§');",
    'find_element(By.ID, "password").send_keys("§")',
    "login: admin / §",
    "enable secret §",
]
# In these, only a random value is a secret.
UNNAMED = [
    "The token (valid for a week) is §.",
    "I made a new secret, §, can you set it up",
    "Your new access token:\n\n    §",
    "https://shop.example/back?state=1&code=§",
    "https://shop.example/hooks/catch/12/§/",
    "GITHUB_PAT=§",
    'curl -b "sid=§" https://shop.example',
    'jwt.sign(payload, "§")',
    'new Client("§")',
    "headers: { Authorization: `Bot §` }",
]
HARMLESS = [
    "`refreshToken` — `token-helpers.ts:75-128`, and `tokenRefresh` — 5-minute cron",
    "uses: team/act@v4 team/tool2@1.2.3/bin team/app2@sha256:1234abcd team/app@main/docs",
    "key_mgmt=WPA-PSK proto=RSN, and set wpa-psk there too",
    "the token check broke in 9f3c1a7e5b2d4086af19c3e7d5b20a649f3c1a7e",
    "the key case is TestResolveConvertSHA256Args",
    f"the public key of this machine reads {RANDOM}",
    'assert.Contains(t, out, "password="+expectedToken)',
    "export GAME_DEBUG_DIR=/tmp/debug KEYBOARD_LAYOUT=colemak AUTHOR=someone1",
    "--- PASS: TestRetry403CallsRejectWithNoHelper (0.00s)",
    "tests/test_password.py::test_token_reset2 PASSED",
    "PASS src/token.test.ts",
    "- [x] Tests pass: `pnpm test`; all checks pass: `lint`",
    "# pass 1234\nPASS=1234 FAIL=0 ALL_PASS=maybe",
    "src/token-vault.ts:12:import { db } from 'db'",
    'SHORT="${TOKEN_VALID:0:50}"',
    "PASSWORD_MIN_LENGTH=12 TOKEN_URL=https://a.example/t SECRET_NAME=shop-db-2",
    "DB_PASSWORD_FILE=/run/secrets/db",
    "- name: DB_PASSWORD\n  valueFrom:\n    secretKeyRef:\n      key: password",
    "- name: API_TOKEN\n  value: ${{ secrets.API_TOKEN }}",
    '["API_KEY", "DB_PASSWORD", "S3_BUCKET2"]',
    'form.get("password", "")',
    "| password | string | required |",
    "| `API_TOKEN` | The token to use |",
    "**Password:** must be long",
    "password: z.string().min(8),",
    "connect(password=db_password, token=args.token2)",
    "DB_PASSWORD=os.getenv('X')",
    "API_KEY=your-api-key-here TOKEN=<token> PASSWORD=*** SECRET=REDACTED",
    "echo $TOKEN | docker login -u me --password-stdin",
    "echo testing | grep login",
    "ssh login -p 2222 && mkdir -p login && docker run -p 3306:3306 mysql",
    "git clone git@github.com:team/shop.git && npm i shop@npm:other@1.2.3",
    "docker pull node:22-slim@sha256:0123456789abcdef",
    "mailto:ann@example.com author:ann@example.com uses: team/act@v4",
    "Cache restored from key: setup-go-Linux-0123456789abcdef0123456789abcdef",
    "-Pass `coverage_floor` in, and git asks `Password:` before it calls `reject`",
    "Add `DB_PASSWORD` to `apps/web/.env.local`, and API_TOKEN=shop_key_...",
    "API_TOKEN,S3_BUCKET2,REGION",
    "cache-key: 0123456789abcdef0123456789abcdef01234567",
    "task-management-dashboard npm_config_registry ASIAN",
]


@pytest.mark.parametrize("form", CERTAIN + LIKELY)
def test_the_value_goes_whole_and_all_else_stays(form):
    values = [TYPED, RANDOM, PUNCTUATED] + [WORD] * (form in CERTAIN)
    for value in values:
        written, expected = form.replace("§", value), form.replace("§", REDACTED)
        assert redact(written) == without_secrets(written) == expected
        assert redact(expected) == expected


@pytest.mark.parametrize("form", UNNAMED)
def test_a_random_value_needs_no_name_beside_it(form):
    written = form.replace("§", RANDOM)
    assert redact(written) == without_secrets(written) == form.replace("§", REDACTED)
    assert REDACTED not in redact(form.replace("§", "SomeNameInTheCode"))


def test_the_word_after_an_address_stays():
    assert redact(f"go http://user:{TYPED}@a:80 open") == f"go http://user:{REDACTED}@a:80 open"


@pytest.mark.parametrize("text", HARMLESS)
def test_evidence_is_not_mangled(text):
    assert redact(text) == text


@pytest.mark.parametrize("rest", ["&&make", "; make", "&user=me", " | tee log"])
def test_a_value_ends_where_the_next_thing_starts(rest):
    assert redact(f"PASSWORD={TYPED}{rest}") == f"PASSWORD={REDACTED}{rest}"


def test_keys_are_known_by_their_prefix():
    for prefix in PREFIXES[r"[\w-]{16,}"].split() + PREFIXES[r"[A-Za-z0-9]{30,}"].split():
        assert without_secrets(f"İ use {prefix}{RANDOM} here") == f"İ use {REDACTED} here"


def test_a_file_keeps_its_line_numbers():
    key = f"- key\n  -----BEGIN {'PRIVATE'} KEY-----\n  {RANDOM}\n  -----END PRIVATE KEY-----\n- b"
    assert redact_lines(key) == f"- key\n  {REDACTED}\n  {REDACTED}\n  {REDACTED}\n- b"


@settings(max_examples=40, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from([*CERTAIN, *LIKELY, *HARMLESS, "-", "_pw", "@", "é"]), max_size=6))
def test_the_import_s_shortcut_finds_all_that_there_is(parts):
    text = "\n".join(parts).replace("§", TYPED)
    assert without_secrets(text) == redact(text)
