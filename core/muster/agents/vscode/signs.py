"""Telling VS Code from the agents whose hooks it runs. On the pre-tool path."""

from muster.agents.wire import first_text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping

TERMINALS = ("run_in_terminal", "runterminalcommand")


def is_vscode(payload: "Mapping[str, object]") -> bool:
    return (
        "github.copilot-chat" in first_text(payload, "transcript_path").lower()
        or "__vscode-" in first_text(payload, "tool_use_id")
        or first_text(payload, "tool_name").lower() in TERMINALS
    )
