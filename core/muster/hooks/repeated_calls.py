"""One call that arrives through two settings files, as in an agent that runs another's hooks."""

import os

from muster.base import hook_results
from muster.context.already_sent import AlreadySent
from muster.hooks.event import Event


def is_repeat(event: Event, installed_for: str) -> bool:
    """The file that gets a call first handles it. One with no id goes by its event, for a turn."""
    marks = AlreadySent(event.cache, event.session, "calls")
    key = f"{event.name}-{''.join(filter(str.isalnum, event.call))[-100:]}"
    if not marks.mark(key):
        return not os.path.exists(os.path.join(marks.folder, f"{key}.{installed_for}"))
    marks.mark(f"{key}.{installed_for}")
    if event.shell:
        hook_results.begin(event.cache, event.session)
    if event.name in ("prompt", "stop"):
        marks.forget([old for old in marks.so_far() if not old.startswith(key)])
    return False
