import json

from support.clients import MODEL, NODE_22, Client

SETTINGS = {
    "general": {"enableAutoUpdate": False},
    "model": {"skipStartupContext": True},  # it would name the files that tests look for
    "privacy": {"usageStatisticsEnabled": False},
    "security": {"auth": {"selectedType": "openai"}},
    "memory": {"enableManagedAutoMemory": False, "enableManagedAutoDream": False},
}


class AgentClient(Client):
    package = f"@qwen-code/qwen-code@0.24.4 {NODE_22}"
    program_glob = ".bin/qwen"
    shell_tool = "run_shell_command"
    speaks_at_start = False
    asides = True

    def configure(self):
        (self.own / "settings.json").write_text("// A comment\n" + json.dumps(SETTINGS, indent=2))

    def arguments(self, prompt):
        return ["--approval-mode", "yolo", *["-c"] * self.begun, "-p", prompt]

    def environment(self):
        return {"OPENAI_API_KEY": "dummy", "OPENAI_BASE_URL": f"{MODEL}/v1", "OPENAI_MODEL": "m"}

    def delegate(self, brief):
        given = {"description": "Look", "prompt": brief, "subagent_type": "general-purpose"}
        return {"tool": "agent", "input": given | {"run_in_background": False}}

    def compact(self):
        self.ask("/compress")
