"""Where Codex keeps things, and how it shows itself."""

import os
from contextlib import AbstractContextManager
from pathlib import Path

from muster.agents.spec import Instructions, Profile, Seclusion
from muster.base.home import Home

_FEATURES_OFF = (
    "hooks shell_tool shell_snapshot view_image goals sleep_tool apps plugins multi_agent memories"
    " image_generation browser_use computer_use daemon_auto_start"
)


def folder(home: Home) -> Path:
    return home.expand(home.env.get("CODEX_HOME") or ".codex")


def _instructions_in(place: Path) -> Path:
    override = place / "AGENTS.override.md"
    return override if os.path.isfile(override) else place / "AGENTS.md"


def _seclusion(home: Home) -> AbstractContextManager[Seclusion]:
    from muster.agents.codex.bare_home import bare_home

    return bare_home(folder(home))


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
    # `--disable` refuses a feature that this version lacks, and `-c` passes over it.
    preset="codex exec --ephemeral --skip-git-repo-check -s read-only"
    + "".join(f" -c features.{feature}=false" for feature in _FEATURES_OFF.split())
    + " -c web_search=disabled -c agents.enabled=false -c project_doc_max_bytes=0 -c notify=[]"
    " -c developer_instructions= -c skills.include_instructions=false"
    " -c include_environment_context=false -",
    seclusion=_seclusion,
    provider="OpenAI, or the provider that it is set to use",
    marks=("CODEX_THREAD_ID", "CODEX_SANDBOX", "CODEX_SANDBOX_NETWORK_DISABLED", "CODEX_CI"),
    session_variable="CODEX_THREAD_ID",
)
