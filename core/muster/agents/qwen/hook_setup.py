"""Qwen Code's hooks go into the person's settings."""

from collections.abc import Mapping

from muster.agents.hook_setup import HookSetup


class AgentHooks(HookSetup):
    file = "settings.json"
    comments = True
    shell_tool = "run_shell_command"
    events: Mapping[str, str] = {**HookSetup.events, "result": "PostToolUse"}
    more_events = (("result", "PostToolUseFailure"),)
    after_install = "Restart Qwen Code, so that open sessions get their start-up context."
