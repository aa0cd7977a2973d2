"""For an agent that takes no context with a prompt: it waits for the next event that is heard."""

import os

from muster.context.already_sent import AlreadySent
from muster.hooks.event import Event

_NAME = "context"


def pass_on(event: Event) -> None:
    held = AlreadySent(event.cache, event.session, f"{event.subagent}held")
    path = os.path.join(held.folder, _NAME)
    if event.context and not event.heard:
        text, event.context = event.context, ""
        held.mark(_NAME)
        with open(path, "a", encoding="utf-8", errors="replace") as file:
            file.write(f"{text}\n\n")
    elif event.heard:
        try:
            os.rename(path, taken := f"{path}.{os.getpid()}")  # of parallel hooks, one gets it
        except OSError:
            return
        with open(taken, encoding="utf-8") as file:
            text = file.read()
        os.unlink(taken)
        event.tell(text.strip())
