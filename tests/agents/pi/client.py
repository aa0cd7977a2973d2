import json

from support.clients import MODEL, NODE_22, Client

MOCK = {"baseUrl": f"{MODEL}/v1", "api": "openai-completions", "apiKey": "dummy"}


class AgentClient(Client):
    package = f"@earendil-works/pi-coding-agent@1.10.0 {NODE_22}"
    program_glob = ".bin/pi"
    shell_tool = "bash"
    prints_notices = False
    asides = True

    def configure(self):
        models = {"providers": {"mock": MOCK | {"models": [{"id": "m"}]}}}
        (self.own / "models.json").write_text(json.dumps(models))

    def arguments(self, prompt):
        return ["--provider", "mock", "--model", "m", *["-c"] * self.begun, "-p", prompt]

    def environment(self):
        return {"PI_OFFLINE": "1"}

    def shell(self, command):
        return {"tool": "bash", "input": {"command": command}}

    def compact(self):
        """Only an extension can ask for it in a headless run."""
        (self.own / "settings.json").write_text('{"compaction": {"keepRecentTokens": 1}}')
        (self.own / "extensions" / "squeeze.js").write_text(
            "export default (pi) => pi.registerCommand('squeeze', {handler: (_, ctx) =>"
            " new Promise((onComplete, onError) => ctx.compact({onComplete, onError}))})"
        )
        self.ask("/squeeze")
