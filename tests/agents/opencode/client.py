import json

from support.clients import MODEL, Client

MOCK = {
    "npm": "@ai-sdk/openai-compatible",
    "options": {"baseURL": f"{MODEL}/v1", "apiKey": "dummy"},
    "models": {"m": {"limit": {"context": 200_000, "output": 4_000}}},
}
SETTINGS = {
    "model": "mock/m",
    "share": "disabled",
    "autoupdate": False,
    "enabled_providers": ["mock"],
    "permission": {"*": "allow"},
    "compaction": {"tail_turns": 0, "preserve_recent_tokens": 0},
    "provider": {"mock": MOCK},
}


class AgentClient(Client):
    package = "opencode-linux-x64@1.19.5"
    program_glob = "opencode-linux-x64/bin/opencode"
    shell_tool = "bash"
    prints_notices = sends_back = False
    asides = True

    def configure(self):
        (self.own / "opencode.json").write_text(json.dumps(SETTINGS))

    def arguments(self, prompt):
        return ["run", *["-c"] * self.begun, prompt]

    def environment(self):
        return {
            "OPENCODE_DISABLE_MODELS_FETCH": "1",
            "OPENCODE_DISABLE_DEFAULT_PLUGINS": "1",
            "npm_config_offline": "true",
        }

    def compact(self):
        self.ask("Say more", {"text": "More.", "fills": 199_000})

    def delegate(self, brief):
        given = {"description": "Look", "prompt": brief, "subagent_type": "general"}
        return {"tool": "task", "input": given}
