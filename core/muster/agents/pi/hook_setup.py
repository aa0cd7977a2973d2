"""Pi loads every extension in a folder, so Muster has one of its own."""

from collections.abc import Mapping

from muster.agents.hook_setup import PluginSetup


class AgentHooks(PluginSetup):
    file = "extensions/muster.js"
    shell_tool = "bash"
    events: Mapping[str, str] = {
        "start": "session_start",
        "prompt": "input",
        "tool": "tool_call",
        "stop": "agent_before_settle",
        "compact": "session_compact",
    }
    after_install = "Restart Pi, or type /reload in it."
