from support.clients import MODEL, Client


class AgentClient(Client):
    """Each `ask` is a new session: resuming one needs a terminal."""

    package = "@cline/cli-linux-x64@3.0.76"
    program_glob = "@cline/cli-linux-x64/bin/cline"
    prints_notices = reports_compaction = judges_claims = sends_back = resumes = False
    asides = True

    def configure(self):
        self.run(["auth", "-p", "openai-compatible", "-k", "dummy", "-m", "m", "-b", f"{MODEL}/v1"])

    def arguments(self, prompt):
        return ["--act", prompt]

    def environment(self):
        return {
            "CLINE_NO_AUTO_UPDATE": "1",
            "CLINE_SESSION_BACKEND_MODE": "local",
            "CLINE_PLUGIN_IMPORT_TIMEOUT_MS": "60000",  # its own 4 seconds fail on a busy machine
        }

    def shell(self, command):
        return {"tool": "run_commands", "input": {"commands": [command]}}

    def delegate(self, brief):
        return {"tool": "spawn_agent", "input": {"systemPrompt": "Look.", "task": brief}}
