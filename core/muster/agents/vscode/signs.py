"""Telling VS Code from the agents whose hooks it runs. On the pre-tool path."""

from muster.agents.wire import first_text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping

TERMINALS = ("run_in_terminal", "runterminalcommand")
_ADDED_TO_IDS = "__vscode-"


def own_id(call: str) -> str:
    """The model's id for a call, without what VS Code adds in some places."""
    return call.partition(_ADDED_TO_IDS)[0]


def is_vscode(payload: "Mapping[str, object]") -> bool:
    return (
        "github.copilot-chat" in first_text(payload, "transcript_path").lower()
        or _ADDED_TO_IDS in first_text(payload, "tool_use_id")
        or first_text(payload, "tool_name").lower() in TERMINALS
    )
