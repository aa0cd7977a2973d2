"""Calling hooks with the payloads that the real clients sent, and giving them things to say."""

import json
import subprocess
import tomllib
from functools import reduce
from pathlib import Path

from muster.agents.hook_setup import hook_setups
from muster.base import clock, hook_log
from muster.base.document import Document
from muster.base.project import project_key
from muster.decisions.record import decide
from muster.hooks.dispatch import respond
from muster.hooks.event import Event
from muster.ledger.confirmations import Confirmed
from muster.ledger.entry import Cues, EntryState, Lesson
from muster.ledger.ledger_id import LedgerId, LedgerScope
from muster.setup.hooks import installing as setup
from muster.setup.hooks.settings_file import hook_path, installed_commands

AGENTS = tuple(hook_setups())
ROOT_DELETE = "rm -rf /"
"""Only ever a string in a payload."""


def recorded(agent):
    return Path(__file__).parents[1] / "agents" / agent / "payloads"


def about(agent):
    """Which recording is which event, and where the real client looks in an answer."""
    return tomllib.loads((recorded(agent) / "wire.toml").read_text(encoding="utf-8"))


SHOW_A_LINE = [agent for agent in AGENTS if about(agent)["reads"]["notice"]]
TOLD_AT_THE_PROMPT = [agent for agent in AGENTS if "prompt_context_at" not in about(agent)]
"""The others are told at a later event, which the contract test follows."""


def payload(agent, event, folder, *, recording=None, session="s1", command=None, **fields):
    name = recording or about(agent)["events"][event]
    text = (recorded(agent) / f"{name}.json").read_text(encoding="utf-8")
    sent = json.loads(text.replace("/home/dev/shop", Path(folder).as_posix()))
    key = next(key for key in ("parentAgentId", "sessionId", "session_id") if key in sent)
    sent[key] = session
    if "submitted_prompt" in sent:
        sent["submitted_prompt"] = fields.get("prompt", sent["prompt"])
    if command is not None and "commands" in sent.get("tool_input", ()):
        sent["tool_input"] = {"commands": [command]}
    elif command is not None:
        sent["toolArgs" if "toolArgs" in sent else "tool_input"] = {"command": command}
    return sent | fields


class Answer:
    """A hook's output, read as that agent reads it."""

    def __init__(self, agent, output):
        self.output = output
        lines = [json.loads(line) for line in output.splitlines()]
        merged = {key: value for line in lines for key, value in line.items()}
        assert '"allow"' not in output

        def at(trail):
            *outer, last = trail.split(".")
            return reduce(lambda inner, key: inner.get(key, {}), outer, merged).get(last, "")

        reads = about(agent)["reads"]
        self.denial, self.context = at(reads["denial"]), at(reads["context"])
        self.notice = at(reads["notice"])


class Agent:
    """One session of one agent, whose hooks run in this process."""

    def __init__(self, home, folder, name="claude", session="s1"):
        self.home, self.folder, self.name, self.session = home, folder, name, session

    def send(self, event, **fields):
        sent = payload(self.name, event, self.folder, session=self.session, **fields)
        output = respond(Event(self.name, event, self.home.env), json.dumps(sent).encode())
        return Answer(self.name, output)

    def start(self, source="startup"):
        return self.send("start", source=source)

    def prompt(self, text):
        return self.send("prompt", prompt=text)

    def run(self, command):
        return self.send("tool", command=command)


def install(home, agent):
    """The commands that end up in the agent's settings, by event."""
    setup.install(home, agent, setup.plan(home, agent))
    return installed_commands(Document.read(hook_path(home, agent)), agent)


def through_shell(command, env, stdin):
    text = stdin if isinstance(stdin, str) else json.dumps(stdin)
    done = subprocess.run(
        ["sh", "-c", command], input=text, env=env, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


def logged(home, kind):
    records = [r for folder in (home.data, home.cache) for r in hook_log.waiting(str(folder))]
    return [record for record in records if record["kind"] == kind]


def repository(home, name="shop"):
    (home.user / name / ".git").mkdir(parents=True, exist_ok=True)
    return home.user / name


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")
    return path


def confirm_clause(home, folder, number, when, dont, instead, state=EntryState.CLAUSE, **cues):
    ledger = LedgerId(LedgerScope.REPOSITORY, project_key(folder), folder / "Atlas.md")
    lesson = Lesson(when, dont, instead)
    clause = Confirmed(ledger, f"L{number}", state, lesson, clock.now(), Cues(**cues), ())
    decide(home, "Confirmed a clause", clause.answer())
    return clause.ref
