from support.clients import MODEL, Client


class AgentClient(Client):
    package = "@anthropic-ai/claude-code@2.1.358"
    program_glob = "@anthropic-ai/claude-code-linux-*/claude"
    shell_tool = "Bash"

    def arguments(self, prompt):
        session = ["--resume" if self.begun else "--session-id", self.session]
        output = ["--output-format", "stream-json", "--verbose"]
        return ["-p", prompt, *session, *output, "--permission-mode=manual", "--allowedTools=Bash"]

    def delegate(self, brief):
        given = {"description": "Fix", "prompt": brief, "run_in_background": False}
        return {"tool": "Agent", "input": given}

    def environment(self):
        return {
            "ANTHROPIC_API_KEY": "dummy",
            "ANTHROPIC_BASE_URL": MODEL,
            "CLAUDE_CODE_TMPDIR": str(self.scratch),
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
            "DISABLE_AUTOUPDATER": "1",
        }
