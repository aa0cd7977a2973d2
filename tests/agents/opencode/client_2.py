from support.clients import client_class


class AgentClient(client_class("opencode")):
    package = "@opencode/cli-linux-x64@2.2.5"
    program_glob = "@opencode/cli-linux-x64/bin/opencode"
    judges_claims = False

    def arguments(self, prompt):
        return ["run", "--standalone", "--auto", *["-c"] * self.begun, prompt]

    def shell(self, command):
        return {"tool": "shell", "input": {"command": command}}

    def delegate(self, brief):
        given = {"description": "Look", "prompt": brief, "agent": "general"}
        return {"tool": "subagent", "input": given}

    def compact(self):
        """It compacts before the next request, and wants a summary with its own headings."""
        super().compact()
        self.ask("Go on", "## Objective\n- We talked.", "Going.")
