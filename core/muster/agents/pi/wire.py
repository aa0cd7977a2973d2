"""What Muster's extension sends from Pi."""

from muster.agents.wire import PLUGIN_HEARD, HookCall, Wire

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping


class AgentWire(Wire):
    shell_tools = ("bash", "powershell")
    heard = PLUGIN_HEARD
    _has_screen = False

    def read(self, call: HookCall, payload: "Mapping[str, object]") -> None:
        self._has_screen = payload.get("attended") is True
        super().read(call, payload)

    def attended(self, call: HookCall, env: "Mapping[str, str]") -> bool:
        return self._has_screen
