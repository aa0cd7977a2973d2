"""Where Codex keeps things, and how it shows itself."""

import os
from pathlib import Path

from muster.agents.spec import Instructions, Profile
from muster.base.home import Home


def folder(home: Home) -> Path:
    return home.expand(home.env.get("CODEX_HOME") or ".codex")


def _instructions_in(place: Path) -> Path:
    override = place / "AGENTS.override.md"
    return override if os.path.isfile(override) else place / "AGENTS.md"


PROFILE = Profile(
    title="Codex",
    folder=folder,
    variables=("CODEX_HOME",),
    logs=lambda home: [folder(home) / "sessions", folder(home) / "archived_sessions"],
    instructions=Instructions(
        user_file=lambda home: _instructions_in(folder(home)),
        project_files=lambda home, root: [_instructions_in(root)],
        stems=("agents",),
    ),
    skills="skills",
    reads=("AGENTS.md", "AGENTS.override.md", ".agents/skills/**/*.md", ".codex/skills/**/*.md"),
    config_tree=".codex",
    preset="codex exec --ephemeral --skip-git-repo-check -s read-only --disable hooks"
    " --disable shell_tool --disable view_image --disable goals --disable sleep_tool"
    " --disable apps --disable plugins --disable multi_agent --disable image_generation"
    " -c web_search=disabled -c agents.enabled=false -c project_doc_max_bytes=0 -",
    provider="OpenAI, or the provider that it is set to use",
    marks=("CODEX_THREAD_ID", "CODEX_SANDBOX", "CODEX_SANDBOX_NETWORK_DISABLED", "CODEX_CI"),
    session_variable="CODEX_THREAD_ID",
)
