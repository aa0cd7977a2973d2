"""A prompt. Where there is nothing to tell, this finds that out before much is imported."""

from muster.context import reminders
from muster.context.already_sent import COMPACTED, UNOPENED
from muster.hooks.event import Event


def prompt(event: Event) -> None:
    if event.prompt.lstrip().startswith("<task-notification>"):
        return  # the client's own words
    if not event.typed and not event.prompt:
        return
    facts: list[str] = []
    if "remember" in event.prompt.lower() and event.typed and not event.subagent:
        from muster.hooks.remember import facts_in

        facts = facts_in(event.prompt)
    ready = reminders.prepared(event.cache, reminders.root_of(event.folder))
    owed = {COMPACTED, UNOPENED}.intersection(event.sent.so_far())
    if facts or owed or not (ready and ready.idle):
        from muster.hooks.session import answer_prompt

        answer_prompt(event, facts)
