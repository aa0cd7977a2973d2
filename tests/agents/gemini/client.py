import json

from support.clients import MODEL, Client

SETTINGS = {
    "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
    "context": {"includeDirectoryTree": False},  # it would name the files that tests look for
    "privacy": {"usageStatisticsEnabled": False},
    "telemetry": {"enabled": False},
    "tools": {"useRipgrep": False},
    "security": {"auth": {"selectedType": "gemini-api-key"}},
}


class AgentClient(Client):
    package = "@google/gemini-cli@0.72.0"
    program_glob = ".bin/gemini"
    shell_tool = "run_shell_command"
    reports_compaction = False

    def configure(self):
        (self.own / "settings.json").write_text("// A comment\n" + json.dumps(SETTINGS, indent=2))

    def arguments(self, prompt):
        resume = ["--resume", "latest"] * self.begun
        return ["-m", "gemini-2.5-flash", "--approval-mode", "yolo", *resume, "-p", prompt]

    def environment(self):
        return {
            "GEMINI_API_KEY": "dummy",
            "GOOGLE_GEMINI_BASE_URL": MODEL,
            "GEMINI_CLI_TRUST_WORKSPACE": "true",
            "GEMINI_CLI_NO_RELAUNCH": "true",
        }
