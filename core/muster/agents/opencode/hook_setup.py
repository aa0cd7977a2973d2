"""OpenCode loads every plugin in a folder. Muster's one file serves versions 1 and 2."""

from collections.abc import Mapping

from muster.agents.hook_setup import PluginSetup


class AgentHooks(PluginSetup):
    file = "plugins/muster.js"
    shell_tool = "bash"
    events: Mapping[str, str] = {
        "start": "chat.message",  # the first of a session
        "prompt": "chat.message",
        "tool": "tool.execute.before",
        "stop": "session.idle",
        "compact": "session.compacted",
    }
    after_install = "Restart OpenCode. Only its version 1 can show a line at stop."
