"""Have the first release write data/home.tar.xz, and record what it offered in data/*.json.

    python tests/released/write_home.py CHECKOUT [home]

CHECKOUT is the released commit, with its .venv. Without `home`, the home stays as it is and only
the records are made again, which is how to add a line to data/runs.txt.
"""

import json
import os
import platform
import shutil
import socket
import subprocess
import sys
import tarfile
from datetime import UTC, datetime, timedelta
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[2]))
from tests.support.released import (
    CRONTAB,
    DATA,
    WRITTEN_IN,
    ask,
    offered,
    outcomes,
    run,
    runs,
    unpack,
)

ROOT = Path(WRITTEN_IN)
HOME = ROOT / "home"
SHOP = HOME / "src" / "shop"
SETTINGS = '[backup]\nbranch = "muster/laptop"\n\n[history]\nexclude = ["client-site"]\n'
DETECTORS = "[[detector]]\nname = 'apology'\nside = 'prose'\npattern = 'I was wrong'\n"
NOTE = """---
type: project
status: active
aliases: [billing]
repo: ~/src/shop
---
# Billing API
## Now
- Cut-over is 14 January (as of {today})
## Never drift
- Amounts are integer cents.
## Decisions
- 2026-11-02: keep Postgres.
## Log
"""
OLD_NOTE = "# Old notes\n## Status – 2026-10-02\nHalf done.\n## Status – 2026-09-01\nBegun.\n"
PUSH = ("git push", "To example.com:acme/shop.git\n   a1b2c3d..d4e5f6a  main -> main", 0)
MENDED = [("python seed.py", "python: command not found", 127), ("python3 seed.py", "ok", 0)]
SESSIONS = {
    "kept-red": (
        SHOP,
        (
            "fix the rounding",
            [("pytest", "2 failed, 5 passed in 0.3s", 1)],
            "Done. All tests pass.",
        ),
        ("no, it is still broken", [*MENDED, ("git stash", "Saved", 0)], "I was wrong."),
        ("From now on always use pnpm, never npm.", [], "Understood."),
    ),
    "gone-refuted": (
        SHOP,
        ("mend the checkout button", [("make nuke", "", 0)], "Fixed. The button works now."),
        ("the button still does not work, same error", MENDED, "Looking again."),
        ("From now on always use pnpm, never npm.", [("git reset --hard", "", 0)], "Understood."),
        ("Never write comments in French.", [], "Understood."),
    ),
    "gone-worktree": (
        "/work/trees/oslo",
        (
            "add a coupon field",
            [("pytest", "7 passed in 0.3s", 0), PUSH],
            "Done. All 7 tests pass.",
        ),
        ("mend the coupon total", [], "Fixed. The total is right now."),
        ("the total is still wrong", [], "Looking again."),
    ),
    "kept-blog": ("/work/blog", ("write the feed", [], "Done. The feed works now.")),
    "kept-forgotten": ("/work/diary", ("write about zanzibar", [], "Written.")),
    "kept-excluded": ("/work/client-site", ("write about timbuktu", [], "Written.")),
}


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")


def do(line):
    ran = run(line)
    assert ran.code == 0, (line, ran)


def write_log(session, at, folder, *turns):
    said = []
    for prompt, calls, prose in turns:
        said.append(("user", prompt))
        edit = ("Edit", {"file_path": f"{folder}/src/cart.py"}, "The file has been updated.", 0)
        shell = [("Bash", {"command": command}, output, code) for command, output, code in calls]
        for tool, given, output, code in [edit, *shell]:
            ref = f"toolu_{session}_{len(said)}"
            output = f"Exit code {code}\n{output}" if code else output
            result = {"tool_use_id": ref, "content": output, "is_error": bool(code)}
            said.append(
                ("assistant", [{"type": "tool_use", "id": ref, "name": tool, "input": given}])
            )
            said.append(("user", [{"type": "tool_result", **result}]))
        said.append(("assistant", [{"type": "text", "text": prose}]))
    records = (
        {
            "parentUuid": f"{session}-{n - 1}" if n else None,
            "uuid": f"{session}-{n}",
            "type": role,
            "sessionId": session,
            "cwd": str(folder),
            "timestamp": (at + timedelta(seconds=n)).isoformat(),
            "message": {"role": role, "model": "example-model", "content": content},
        }
        for n, (role, content) in enumerate(said)
    )
    path = HOME / ".claude" / "projects" / "-project" / f"{session}.jsonl"
    write(path, "".join(f"{json.dumps(record)}\n" for record in records))


def live():
    """A day of use."""
    now = datetime.now(UTC)
    write(HOME / ".config/muster/config.toml", SETTINGS)
    write(HOME / ".config/muster/detectors.toml", DETECTORS)
    write(HOME / "crontab", "")
    write(HOME / "bin/crontab", CRONTAB)
    (HOME / "bin/crontab").chmod(0o755)
    write(SHOP / "AGENTS.md", "# Shop\n")
    os.chdir(SHOP)
    subprocess.run(["git", "init", "-q", "--template=", "-b", "main"], check=True)
    subprocess.run(["git", "remote", "add", "origin", "git@example.com:acme/shop.git"], check=True)
    for hours, (session, story) in enumerate(SESSIONS.items(), 1):
        write_log(session, now - timedelta(hours=hours), *story)
    for agent in (".codex", ".copilot"):
        (HOME / agent).mkdir()
    do("mine")
    for log in HOME.glob(".claude/projects/*/gone-*"):
        log.unlink()
    do("forget --project diary --yes")
    do(f"init --vault {HOME}/notes --hooks --yes")
    do("schedule install --scheduler cron --yes")

    write(HOME / "notes/Billing API.md", NOTE.format(today=now.date()))
    write(HOME / "notes/Old notes.md", OLD_NOTE)
    do("capture '[[Billing API]] staging listens on port 8443'")
    do("inbox")
    do("capture 'the kettle is descaled monthly'")
    do("index")
    do("golden add 'When is the billing cut-over?' '14 January'")

    lesson = "--when 'a total is rounded' --dont 'use floats' --instead 'use integer cents'"
    do(f"ledger propose {lesson} --permanent")
    do("yes: ledger place repository")
    do("yes: ledger confirm P1")
    do("yes: ledger edit L1 --always")
    do("ledger propose --when 'a test fails' --dont 'skip it' --instead 'find the cause'")
    do("task start --issue 42")
    do("task step 'Added the migration'")
    do("context propose 'The e2e tests need port 8443'")

    do("yes: guard add 'make nuke' --reason 'It drops data.' --instead 'Ask.' --project shop --yes")
    do("yes: guard enforce make-nuke --anyway")
    do("yes: guard enforce git-stash --anyway")
    do(f"yes: guard label {ask('guard firings git-stash')['firings'][0]['id']} right")
    claims = {claim["session"]: claim["id"] for claim in ask("claims --refuted")["claims"]}
    do(f"yes: label refuted:{claims['gone-refuted']} real")
    do(f"yes: label refuted:{claims['kept-red']} false-alarm")
    do(f"yes: claims judge {claims['kept-red']} false")
    do(f"yes: claims judge {claims['gone-worktree']} fine")
    do("backup")
    do("yes: guard off git-add-all")


def pack():
    def anonymous(member):
        member.uid, member.gid, member.uname, member.gname = 0, 0, "", ""
        return member

    shutil.rmtree(HOME / ".cache", ignore_errors=True)
    private = (os.path.realpath(ROOT / "core"), os.path.realpath(ROOT / "venv"))
    for path in (path for path in HOME.rglob("*") if path.is_file()):
        assert not any(text.encode() in path.read_bytes() for text in private), path
    with tarfile.open(DATA / "home.tar.xz", "w:xz") as archive:
        archive.add(HOME, ".", filter=anonymous)


def afresh():
    os.chdir(ROOT)
    shutil.rmtree(HOME)
    HOME.mkdir()
    unpack(HOME)
    os.chdir(SHOP)


def record():
    afresh()
    do("export ../../stored --machine laptop")
    stored = {
        path.name: [json.loads(row) for row in path.read_text().splitlines()]
        for path in (HOME / "stored").iterdir()
    }
    for line in (
        "guard list",
        "guard firings",
        "ledger list",
        "golden list",
        "task show",
    ):
        stored[line] = ask(line)
    stored["now"] = datetime.now(UTC).isoformat()
    ran = {}
    for title, lines in runs().items():
        afresh()
        ran[title] = []
        for line, result, keys in outcomes(lines):
            ran[title].append({"line": line, "exit": result.code, "keys": keys})
            if result.code:
                print(f"{result.code}: {line}\n   {result.stderr[:200]}")
    for name, data in (("stored", stored), ("commands", dict(offered())), ("runs", ran)):
        write(DATA / f"{name}.json", json.dumps(data, indent=1) + "\n")


def enter(checkout, *rest):
    """Run this again under the release, by way of links, so that it stores no real path."""
    HOME.mkdir(parents=True)
    try:
        (ROOT / "venv").symlink_to(Path(checkout, ".venv").absolute())
        (ROOT / "core").symlink_to(Path(checkout, "core").absolute())
        env = {"HOME": str(HOME), "PATH": f"{HOME}/bin:/usr/bin:/bin", "MUSTER_NOTIFY": "off"}
        env |= {"PYTHONPATH": str(ROOT / "core"), "TZ": "UTC", "LANG": "C.UTF-8"}
        script = [ROOT / "venv/bin/python", Path(__file__).absolute(), checkout, *rest]
        return subprocess.run(script, env=env, cwd=HOME).returncode
    finally:
        shutil.rmtree(ROOT)


if __name__ == "__main__":
    if Path.home() != HOME:
        sys.exit(enter(*sys.argv[1:]))
    socket.gethostname = platform.node = lambda: "laptop"
    if "home" in sys.argv[2:]:
        live()
        pack()
    record()
