"""Cline gets a plugin: a denial from one of its hook files ends the turn, and gives no reason."""

from collections.abc import Mapping

from muster.agents.hook_setup import PluginSetup


class AgentHooks(PluginSetup):
    file = "plugins/muster.js"
    shell_tool = "run_commands"
    # No hook at stop: a plugin cannot show the person a line.
    events: Mapping[str, str] = {"start": "setup", "prompt": "beforeRun", "tool": "beforeTool"}
    after_install = (
        "Restart Cline. It gets the guard and the context, but cannot show a line at stop."
    )

    def tool_input(self, command: str) -> dict[str, object]:
        return {"commands": [command]}
