"""Each installed hook command, shell and log line included, against a bare interpreter.

The home is a full one: 15 clauses with cues, 25 triggers, task and lasting memory, a vault of
6,000 notes and a 50 MB transcript. cc-safety-net is fetched from npm, or found under
MUSTER_TEST_CLIENTS.
"""

import itertools
import json
import os
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from measure import PYTHON, Cost, Result, clean_env, cost, ratio, report, side_by_side

from vault import Writer, make_vault

sys.path.append(str(Path(__file__).parents[1] / "tests"))

from muster.base.home import Home
from muster.context.task_memory import STEPS, add_to_task
from muster.vault.catalog import read_catalog
from muster.vault.folder import open_vault
from support import hooks
from support.logs import Log

ROUNDS = 31
TRANSCRIPT_BYTES = 50_000_000
PEER = "cc-safety-net@2.4.5"
COMMAND = "cd src && git status --short && python -m pytest -q tests/test_cart.py | tail -n 20"
WITH_SECRET = f'curl -H "Authorization: Bearer {"a1" * 12}" https://example.com/api'
CLAIM = "Fixed. The total is correct now, and all tests pass."


def furnish(home: Home) -> Path:
    shop, writer = home.user / "shop", Writer()
    subprocess.run(["git", "init", "--quiet", shop], check=True, env=home.env)
    for number in range(15):
        lesson = (writer.sentence(12) for _ in range(3))
        cues = {"paths": (f"area{number}/**",), "commands": (f"tool{number} apply",)}
        hooks.confirm_clause(home, shop, number, *lesson, always=number == 0, **cues)
        add_to_task(shop, STEPS, writer.sentence(10))
    for number in range(25):
        hooks.write(shop / "docs" / f"{number}.md", "A document.\n")
    rows = (f"- topic{n}, path: part{n}/** -> docs/{n}.md\n" for n in range(25))
    hooks.write(shop / "triggers.md", "".join(rows))
    lessons = "".join(f"- {writer.sentence(15)}\n" for _ in range(100))
    hooks.write(shop / "docs" / "agent-memory" / "learned-patterns.md", lessons)
    make_vault(vault := home.user / "vault", writer)
    hooks.write(vault / "Shop.md", "---\ntype: project\nrepo: ~/shop\n---\n## Now\n- Totals\n")
    hooks.write(home.settings_file, '[vault]\nfolder = "~/vault"\n')
    read_catalog(open_vault(home))
    return shop


def transcript(home: Home, shop: Path) -> Path:
    log = Log(home, folder=shop)
    while log.path.stat().st_size < TRANSCRIPT_BYTES:
        log.user("Mend the total in the cart")
        for _ in range(3):
            log.call("Read", {"file_path": f"{shop}/cart.py"}, "total = sum(prices)\n" * 600)
            log.edit("cart.py").run("pytest -q", "tests/test_cart.py .F.\n" * 99 + "1 failed", 1)
        log.say(CLAIM)
    return log.path


def peer(scratch: Path) -> list[str | Path]:
    prefix = Path(os.environ.get("MUSTER_TEST_CLIENTS", scratch)) / "peer"
    script = prefix / "node_modules" / "cc-safety-net" / "dist" / "bin" / "cc-safety-net.js"
    if not script.exists():
        options = ["--silent", "--ignore-scripts", "--no-audit", "--prefix", str(prefix)]
        subprocess.run(["npm", "install", *options, PEER], check=True)
    return ["env", "CC_SAFETY_NET_NO_UPDATE_CHECK=1", "node", script, "hook", "--coding-cli"]


def run(scratch: Path) -> Iterator[Result]:
    home = Home.find(clean_env(scratch / "home"))
    shop = furnish(home)
    commands, log, sessions = (
        hooks.install(home, "claude"),
        transcript(home, shop),
        itertools.count(),
    )

    def sent(event: str, **fields: str) -> str:
        """Always a new session, so that no hook is spared by having said it already."""
        fields |= {"session": f"s{next(sessions)}", "transcript_path": str(log)}
        return json.dumps(hooks.payload("claude", event, shop, **fields))

    def ours(event: str, speaks: bool, **fields: str) -> Callable[[], Cost]:
        said = hooks.through_shell(commands[event], home.env, sent(event, **fields))
        if bool(said) != speaks:
            raise SystemExit(f"The {event} hook said {said!r}, so this would time the wrong thing.")
        return lambda: cost(["sh", "-c", commands[event]], home.user, stdin=sent(event, **fields))

    def theirs(command: str) -> Callable[[], Cost]:
        program = peer(scratch)
        return lambda: cost(program, home.user, stdin=sent("tool", command=command))

    full_prompt = ours("prompt", True, prompt=f"Mend topic3: {CLAIM * 4}")
    others = {
        "session-start hook": ours("start", True),
        "prompt hook, a full prompt": full_prompt,
        "prompt hook, a short one (reads the transcript)": ours("prompt", True, prompt="yes"),
        "prompt hook, capturing a fact": ours("prompt", True, prompt="remember: use port 8443"),
        "stop hook, no claim": ours("stop", False, last_assistant_message="Which file is it in?"),
        "stop hook, a contradicted claim": ours("stop", True, last_assistant_message=CLAIM),
    }
    tools = {
        "pre-tool hook, no opinion": ours("tool", False, command=COMMAND),
        "pre-tool hook, denying": ours("tool", True, command=hooks.ROOT_DELETE),
        "pre-tool hook, with a secret to redact": ours("tool", False, command=WITH_SECRET),
        "pre-tool hook, carrying a cued clause": ours("tool", True, command="tool7 apply"),
    }

    def first(run: Callable[[], Cost]) -> Cost:
        shutil.rmtree(home.cache / "reminders")
        return run()

    rebuilding = {"prompt hook, the first after a change": partial(first, full_prompt)}
    peers = {"no opinion": theirs(COMMAND), "denying": theirs(hooks.ROOT_DELETE)}
    bare = {"bare": lambda: cost([PYTHON, "-c", "pass"], home.user)}
    runs = bare | tools | others | rebuilding | peers
    cpu = {name: c.cpu for name, c in side_by_side(runs, ROUNDS).items()}
    if failed := hooks.logged(home, "failure"):
        raise SystemExit(f"A hook failed: {failed[0]['error']}")

    for name in tools:
        yield ratio(f"{name} / python -c pass", cpu[name], cpu["bare"], 2)
    for name in peers:
        yield ratio(
            f"pre-tool hook, {name} / cc-safety-net",
            cpu[f"pre-tool hook, {name}"],
            cpu[name],
            1 / 3,
        )
    for name in others | rebuilding:
        yield ratio(f"{name} / python -c pass", cpu[name], cpu["bare"], 12)


if __name__ == "__main__":
    report(run)
