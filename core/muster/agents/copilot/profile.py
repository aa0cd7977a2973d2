"""Where Copilot CLI keeps things, and how it shows itself."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, nullcontext, suppress
from pathlib import Path

from muster.agents.spec import Instructions, Profile, Seclusion
from muster.base.home import Home


def folder(home: Home) -> Path:
    return home.expand(home.env.get("COPILOT_HOME") or ".copilot")


def _project_files(home: Home, root: Path) -> Iterator[Path]:
    names = (".github/copilot-instructions.md", "AGENTS.md", "CLAUDE.md", "GEMINI.md")
    yield from (root / name for name in names)
    yield from sorted((root / ".claude" / "rules").rglob("*.md"))


def _seclusion(home: Home) -> AbstractContextManager[Seclusion]:
    """No flag stops every MCP server, so each is named."""
    import json

    from muster.base.document import Document
    from muster.base.json_text import uncommented

    servers: tuple[str, ...] = ()
    with suppress(ValueError, LookupError, TypeError):
        config = json.loads(uncommented(Document.read(folder(home) / "mcp-config.json").text))
        servers = tuple(f"--disable-mcp-server={name}" for name in config["mcpServers"])
    return nullcontext(Seclusion(servers, {}))


def _only_vscode(shared: Path) -> bool:
    """It leaves a lock in `ide`, and reads its hooks from here too."""
    names = {path.name for pattern in ("*", "hooks/*") for path in shared.glob(pattern)}
    return bool(names) and names <= {"ide", "hooks", "muster-vscode.json"}


PROFILE = Profile(
    title="Copilot CLI",
    folder=folder,
    only_others=_only_vscode,
    variables=("COPILOT_HOME",),
    logs=lambda home: [folder(home) / "session-state", folder(home) / "session-store.db"],
    readers=("reader", "store_reader"),
    instructions=Instructions(
        user_file=lambda home: folder(home) / "copilot-instructions.md",
        project_files=_project_files,
        follows_imports=True,
        rule_files=(".github/copilot-instructions.md", "AGENTS.md"),
        project_folders=(".github",),
        stems=("copilot-",),
    ),
    skills="skills",
    reads=(
        ".github/copilot-instructions.md",
        ".github/instructions/**/*.md",
        ".github/skills/**/*.md",
        ".github/agents/*.md",
        ".github/prompts/*.md",
    ),
    config_tree=".copilot",
    preset="copilot -s --available-tools=none --no-custom-instructions"
    " --disable-builtin-mcps --no-ask-user --no-remote-export",
    seclusion=_seclusion,
    provider="GitHub and the maker of the model that it uses",
    marks=("COPILOT_CLI", "COPILOT_AGENT_SESSION_ID"),
    session_variable="COPILOT_AGENT_SESSION_ID",
)
