"""The real clients, from npm, each told to talk to the scripted model in `clients/stage.py`."""

import json
import os
import shutil
import subprocess
import sys
import uuid
from dataclasses import dataclass
from pathlib import Path

PACKAGES = {
    "claude": "@anthropic-ai/claude-code@2.1.358",
    "codex": "@openai/codex@0.177.3",
    "copilot": "@github/copilot@1.0.102",
}
PROGRAMS = {
    "claude": "@anthropic-ai/claude-code-linux-*/claude",
    "codex": "@openai/codex-linux-*/vendor/*/bin/codex",
    "copilot": "@github/copilot-linux-*/copilot",
}
STAGE = Path(__file__).parents[1] / "clients" / "stage.py"
MODEL = "http://127.0.0.1:8642"

CODEX_CONFIG = f"""\
model = "gpt-5.5"
model_provider = "mock"
model_auto_compact_token_limit = 50000
sandbox_mode = "danger-full-access"
approval_policy = "never"
check_for_update_on_startup = false
analytics.enabled = false
feedback.enabled = false
features = {{ plugins = false, apps = false, daemon_auto_start = false }}
[model_providers.mock]
name = "mock"
base_url = "{MODEL}/v1"
env_key = "MOCK_KEY"
wire_api = "responses"
request_max_retries = 0
stream_max_retries = 0
"""


def fetch(folder, agent):
    """The client's program, installed under this folder unless it is there already."""
    prefix = folder / agent
    if not (prefix / "node_modules").is_dir():
        options = ["--ignore-scripts", "--no-audit", "--no-fund", "--prefix", str(prefix)]
        subprocess.run(["npm", "install", *options, PACKAGES[agent]], check=True)
    return sorted((prefix / "node_modules").glob(PROGRAMS[agent]), key=lambda p: len(str(p)))[0]


@dataclass
class Turn:
    printed: str
    requests: list[str]
    """What the model was sent, as JSON text."""


class Client:
    """One session. Each `ask` is a headless run that resumes it."""

    def __init__(self, agent, program, home, folder):
        self.agent, self.program, self.home, self.folder = agent, program, home, folder
        self.session, self.begun, self.trusting = str(uuid.uuid4()), False, True
        self.scratch = home.user / "scratch"
        self.scratch.mkdir()
        (home.user / f".{agent}").mkdir()
        if agent == "codex":
            (home.user / ".codex" / "config.toml").write_text(CODEX_CONFIG)

    def shell(self, command):
        """A step in which the model runs this. The client really does."""
        if self.agent == "codex":
            return {"tool": "exec_command", "input": {"cmd": command}}
        tool = "Bash" if self.agent == "claude" else "bash"
        return {"tool": tool, "input": {"command": command, "description": "Run it"}}

    def ask(self, prompt, *steps):
        scene = {
            "command": [str(self.program), *self._arguments(prompt)],
            "env": self._environment(),
            "folder": str(self.folder),
            "steps": [{"text": step} if isinstance(step, str) else step for step in steps],
        }
        (self.scratch / "scene.json").write_text(json.dumps(scene))
        unshare = ["unshare", "--net", *(["--map-root-user"] if os.getuid() else [])]
        command = [*unshare, sys.executable, STAGE, self.scratch / "scene.json"]
        done = json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)
        assert done["code"] == 0, done["printed"]
        self.begun = True
        return Turn(done["printed"], done["requests"])

    def _arguments(self, prompt):
        if self.agent == "claude":
            session = ["--resume" if self.begun else "--session-id", self.session]
            output = ["--output-format", "stream-json", "--verbose"]
            return [
                "-p",
                prompt,
                *session,
                *output,
                "--permission-mode=manual",
                "--allowedTools=Bash",
            ]
        if self.agent == "copilot":
            return ["-p", prompt, "--allow-all-tools", "--session-id", self.session]
        trust = ["--dangerously-bypass-hook-trust"] * self.trusting
        return ["exec", *["resume", "--last"] * self.begun, *trust, prompt]

    def _environment(self):
        common = {
            "HOME": str(self.home.user),
            "PATH": os.pathsep.join([str(Path(shutil.which("git")).parent), "/usr/bin", "/bin"]),
            "TMPDIR": str(self.scratch),
            "MUSTER_NOTIFY": "off",
        }
        return (
            common
            | {
                "claude": {
                    "ANTHROPIC_API_KEY": "dummy",
                    "ANTHROPIC_BASE_URL": MODEL,
                    "CLAUDE_CODE_TMPDIR": str(self.scratch),
                    "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
                    "DISABLE_AUTOUPDATER": "1",
                },
                "codex": {"MOCK_KEY": "dummy"},
                "copilot": {
                    "COPILOT_OFFLINE": "true",
                    "COPILOT_AUTO_UPDATE": "false",
                    "COPILOT_PROVIDER_BASE_URL": f"{MODEL}/v1",
                    "COPILOT_PROVIDER_API_KEY": "dummy",
                    "COPILOT_MODEL": "mock-model",
                    # It unpacks 235 MB at its first start, so all tests share one copy.
                    "COPILOT_CACHE_HOME": str(self.program.parent / "unpacked"),
                },
            }[self.agent]
        )
