"""Telling a subagent's brief from the person's prompt, where an agent sends both alike."""

import os
import time

from muster.context.already_sent import AlreadySent
from muster.hooks.event import Event

_PATIENCE_SECONDS = 10


def subagent(event: Event) -> None:
    """One is starting, so the next prompt is its brief."""
    _awaited(event).mark("".join(filter(str.isalnum, event.subagent))[:100] or "subagent")


def mark_if_brief(event: Event) -> None:
    awaited = _awaited(event)
    for name in reversed(awaited.so_far()):
        try:
            began = os.path.getmtime(mark := os.path.join(awaited.folder, name))
            os.unlink(mark)  # of parallel hooks, one gets it
        except OSError:
            continue
        if abs(time.time() - began) < _PATIENCE_SECONDS:
            event.subagent = name
            return
    if event.wire.is_brief(event):
        event.subagent = os.urandom(8).hex()


def _awaited(event: Event) -> AlreadySent:
    return AlreadySent(event.cache, event.session, "briefs")
