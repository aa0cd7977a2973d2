from support.clients import MODEL, Client

CONFIG = f"""\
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


class AgentClient(Client):
    package = "@openai/codex@0.177.3"
    program_glob = "@openai/codex-linux-*/vendor/*/bin/codex"
    prints_notices = False
    trusting = True

    def configure(self):
        (self.own / "config.toml").write_text(CONFIG)

    def arguments(self, prompt):
        trust = ["--dangerously-bypass-hook-trust"] * self.trusting
        return ["exec", *["resume", "--last"] * self.begun, *trust, prompt]

    def environment(self):
        return {"MOCK_KEY": "dummy"}

    def shell(self, command):
        return {"tool": "exec_command", "input": {"cmd": command}}

    def compact(self):
        """It does so by itself, once the model has reported a full window."""

    def skip_hooks(self):
        self.trusting = False
