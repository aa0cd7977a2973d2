"""Commands that take a password by its place, by a one-letter option, or from a pipe.

Options that name it, such as `--password`, are found like any other name.
"""

_ARGUMENTS = r"(?:[^\n|;&`]|\\\r?\n){0,300}?"
_VALUE = r"""(?:\\?["'])?(?P<secret>(?<=")[^"\n\\]{1,200}(?=\\?")|(?<=')[^'\n]{1,200}(?=')"""
_VALUE += r"""|(?!-)[^\s"'`\\]{0,200}[^\s"'`\\;,)])"""
_USER = r"""["']?[^\s:%"']{0,99}+"""


def _option(tools: str, *options: str, gap: str = "[ =]+") -> "_Command":
    """A dot in a tool's name stands for a space."""
    marks = tuple(tool.replace(".", " ") for tool in tools.split())
    option = "|".join(options)
    return marks, options, rf"{_ARGUMENTS}(?<=\s)(?:{option}){gap}{_VALUE}"


_Command = tuple[tuple[str, ...], tuple[str, ...], str]

# As `SHAPES` in `issued_keys.py`.
COMMANDS: tuple[_Command, ...] = (
    (
        (" login ",),  # docker, podman, az, oc, cf, helm and the like; not `ssh login -p 22`
        ("-p",),
        rf" login (?:-|\S+ +-|\S+ \\){_ARGUMENTS}(?:(?<=\s)-p|(?<= -)p)"
        rf"(?:[ =]++|(?![a-z]+\s))(?!\d{{1,5}}\b){_VALUE}",
    ),
    _option("mysql mariadb", "-p", gap=r"(?!\d{1,5}:)"),
    _option("7z. 7za. unrar.", "-p", gap=""),
    (("sshpass ",), ("-p",), rf"sshpass +-p *{_VALUE}"),
    _option(
        "mongo. mongosh. mongodump mongorestore mongoexport mongoimport cqlsh cypher-shell"
        " influx. iscsiadm twine.upload",
        "-p",
        gap=r" +(?![\d.:]+\s)",
    ),
    _option("sqlcmd bcp. isql. mosquitto_ ipmitool zip.", "-P"),
    _option("ldapsearch ldapadd ldapmodify ldapdelete ldapwhoami", "-w"),
    _option("add-generic-password add-internet-password", "-w"),
    _option("unlock-keychain create-keychain", "-p"),
    _option("redis-cli valkey-cli", "-a"),
    _option("gh.secret", "-b", "--body"),
    _option("keyvault.secret put-parameter", "--value"),
    _option("security.import", "-P"),
    _option("snmpwalk snmpget snmpset", "-A", "-X"),
    _option("signtool", "/p"),
    _option("xfreerdp cmdkey", "/p:", "/pass:", gap=""),
    _option("plink. pscp. putty.", "-pw"),
    _option("ssh-keygen", "-N", "-P"),
    _option("openssl.", "pass:", "-k ", gap=""),
    _option("curl. lftp. etcdctl", "-u", "--user", "--proxy-user", gap=rf"[ =]*{_USER}[:,]"),
    (("-creds ", "-creds="), (":",), rf"-creds[ =]{_USER}:{_VALUE}"),  # podman, skopeo
    _option("smbclient rpcclient", "-U", gap=rf" *{_USER}%"),
    _option("http. https.", "-a ", "--auth ", gap=f"{_USER}:"),
    (("htpasswd ",), (" -",), rf"htpasswd -(?:\w*n\w*b\w*|\w*b\w*n\w*|\w*b\w* \S+) \S+ {_VALUE}"),
    (("rabbitmqctl ",), (), rf"rabbitmqctl (?:add_user|change_password) \S+ {_VALUE}"),
    (("cf auth ", "mc alias set "), (), rf"(?:cf auth|mc alias set \S+ \S+) \w\S* {_VALUE}"),
    (("redis-cli",), ("AUTH ", "auth "), rf"{_ARGUMENTS} (?:AUTH|auth) {_VALUE}"),
    (("vault login ",), (), r"vault login (?P<guess>[\w.-]{8,200})(?![\w.=-])"),
    (("convertto-securestring ",), (), rf"""(?i)\S+ (?:-\w+ ){{0,3}}(?=["']){_VALUE}"""),
    (("wpa_passphrase ",), (), rf"""\w+ (?:"[^"\n]{{1,32}}"|\S{{1,32}}) (?![<>|]){_VALUE}"""),
    (("net user ",), ("/add", "/ADD"), rf"net user \S{{1,99}} (?![/*]){_VALUE}"),
    (("enable secret ", "snmp-server community "), (), r"\S+ \w+ (?:\d )?(?P<guess>\S{4,200})"),
    (("/user:",), (), rf"(?<=\s)/user:\S{{1,99}} (?![/*]){_VALUE}"),  # net use
    (
        ("sqlplus ", "expdp ", "impdp ", "rman target ", ":thin:"),
        ("/",),
        r"""(?:\w+ (?:-\w+ |target )*["']?|:thin:)\w{1,99}/(?P<secret>[^\s@"']{1,99})""",
    ),
)

READS_A_PIPE = (
    *("-stdin", "--with-token", " login", "sudo -s", "chpasswd", "kinit ", "--passphrase-fd"),
    *(" secret put", " secret set", " secret create", " secrets create", "vercel env add"),
)
