from support.clients import MODEL, Client


class AgentClient(Client):
    package = "@github/copilot@1.0.102"
    program_glob = "@github/copilot-linux-*/copilot"
    shell_tool = "bash"

    def arguments(self, prompt):
        return ["-p", prompt, "--allow-all-tools", "--session-id", self.session]

    def environment(self):
        return {
            "COPILOT_OFFLINE": "true",
            "COPILOT_AUTO_UPDATE": "false",
            "COPILOT_PROVIDER_BASE_URL": f"{MODEL}/v1",
            "COPILOT_PROVIDER_API_KEY": "dummy",
            "COPILOT_MODEL": "mock-model",
            # It unpacks 235 MB at its first start, so all tests share one copy.
            "COPILOT_CACHE_HOME": str(self.program.parent / "unpacked"),
        }
