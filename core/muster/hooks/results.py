"""After a tool: keeping how it ended, for an agent whose log will not say."""

import os

from muster.base import hook_log, hook_results
from muster.base.redact import redact
from muster.hooks.event import Event

_KEPT_CHARACTERS = 4_000
_REDACTED_CHARACTERS = 50_000
"""Far more than is kept, so that a secret which reaches into the kept part is seen whole."""


def keep(event: Event) -> None:
    if not (event.command or event.paths):
        return
    os.makedirs(event.cache, mode=0o700, exist_ok=True)
    hook_log.append(
        hook_results.folder(event.cache, event.session),
        *("result", event.agent, event.session, event.folder),
        call=event.call,
        command=redact(event.command.strip()[:_REDACTED_CHARACTERS])[:_KEPT_CHARACTERS],
        path=redact("".join(event.paths[:1])),
        outcome=event.outcome,
        exit_code=event.exit_code,
        output=redact(event.output[-_REDACTED_CHARACTERS:])[-_KEPT_CHARACTERS:],
    )
