"""`muster-hook AGENT EVENT`: what a plugin or extension runs, as it cannot know where Muster is."""

import os
import sys

from muster.agents.wire import wire_of
from muster.hooks import dispatch

_SCRIPT = "muster/hooks/run.py"


def main() -> None:
    if len(sys.argv) < 3:
        sys.exit("Muster's plugins call this, with an agent and an event. See `muster hooks -h`.")
    wire = wire_of(sys.argv[1])
    if wire and _has_hooks(wire.user_settings(os.environ)):
        sys.stdin.buffer.read()  # or the agent would write to a closed pipe
    else:
        dispatch.main(sys.argv[1:])


def _has_hooks(settings_file: str) -> bool:
    """Whether `muster hooks install` wrote there. The agent would run both, so those answer."""
    try:
        with open(settings_file, encoding="utf-8", errors="replace") as file:
            text = file.read()
    except OSError:
        return False
    if _SCRIPT not in text:
        return False
    from muster.base.json_text import uncommented
    from muster.base.lean_json import dumps, loads

    try:
        return _SCRIPT in dumps(loads(uncommented(text.removeprefix("\ufeff")))["hooks"])
    except (ValueError, LookupError, TypeError):
        return False  # the agent finds no hook there either
