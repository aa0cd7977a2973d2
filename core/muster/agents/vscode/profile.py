"""Where VS Code keeps its chats."""

from collections.abc import Iterator
from pathlib import Path

from muster.agents.editor_folders import VARIABLES, user_folders
from muster.agents.spec import Profile
from muster.base.home import Home

_PRODUCTS = ("Code", "Code - Insiders", "Code - OSS", "VSCodium")
_SERVERS = (".vscode-server/data", ".vscode-server-insiders/data", ".local/share/code-server")


def installs(home: Home) -> list[Path]:
    """Those that exist, or else the usual one."""
    known = [one for product in _PRODUCTS for one in user_folders(home, product)]
    known += (home.user / server / "User" for server in _SERVERS)
    return [one for one in known if one.is_dir()] or known[:1]


def _logs(home: Home) -> Iterator[Path]:
    """Not all of `workspaceStorage`, where every extension keeps files."""
    for user in installs(home):
        yield user / "globalStorage" / "emptyWindowChatSessions"
        yield from sorted(user.glob("workspaceStorage/*/chatSessions"))
        yield from sorted(user.glob("workspaceStorage/*/GitHub.copilot-chat/transcripts"))


PROFILE = Profile(
    title="VS Code",
    folder=lambda home: installs(home)[0],
    variables=VARIABLES,
    logs=_logs,
    readers=("transcript_reader", "reader"),
)
