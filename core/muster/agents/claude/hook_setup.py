"""Claude Code's hooks go into the person's settings."""

import os
import shutil
from pathlib import Path

from muster.agents.hook_setup import HookSetup, json_in
from muster.agents.wire import system_shell


class AgentHooks(HookSetup):
    file = "settings.json"
    logs = "projects/*/*.jsonl"
    after_install = "Restart open Claude Code sessions, so that they get their start-up context."

    def shell(self) -> str:
        return "bash" if self.bash() else "powershell"

    def bash(self) -> str | None:
        return super().bash() if system_shell() == "bash" else _git_bash()

    def shell_choice(self) -> dict[str, str]:
        """Named on Windows, so that the hooks work on if Git Bash is installed later."""
        return {} if system_shell() == "bash" else {"shell": self.shell()}

    def package_record(self, folder: Path) -> Path | None:
        plugins = json_in(folder / self.file).get("enabledPlugins")
        listed = plugins.items() if isinstance(plugins, dict) else ()
        enabled = any(on and name.startswith("muster@") for name, on in listed)
        return folder / "plugins" / "installed_plugins.json" if enabled else None


def _git_bash() -> str | None:
    """The `bash` on a Windows PATH is usually WSL's, so look beside git."""
    git = shutil.which("git")
    beside = [folder / "bin" / "bash.exe" for folder in Path(git).parents] if git else []
    places = [Path(os.environ.get("CLAUDE_CODE_GIT_BASH_PATH", "")), *beside]
    return next((str(bash) for bash in places if bash.is_file()), None)
