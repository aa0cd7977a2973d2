"""Before a tool runs: the guard, then the reminders that its path or command sets off."""

import os
import sys

from muster.base import hook_log
from muster.base.redact import redact
from muster.base.shells.splitting import UnreadableCommand, split
from muster.base.trigger_places import TRIGGER_PLACES
from muster.context import reminders
from muster.context.already_sent import CLIENT_CAP
from muster.hooks.event import Event

TYPE_CHECKING = False
if TYPE_CHECKING:
    from muster.guard.live import Findings
    from muster.guard.rulebook import RuleMatch

LOGGED_CHARACTERS = 4_000
_REDACTED_CHARACTERS = 100_000
"""Far more than is logged, so that a secret which begins in the logged part is seen whole."""
_MOST_REMINDERS = 5
_MOST_WORDS = 500
_PATH_MARKS = frozenset("/\\.")


def tool(event: Event) -> None:
    if event.shell:
        _guard(event)
    result(event)


def result(event: Event) -> None:
    """After the tool. It is installed only for an agent that listens to nothing before one."""
    if event.heard and not event.denial and (event.command or event.paths):
        _carry(event)


def _guard(event: Event) -> None:
    from muster.guard.live import judge

    def unmet(matches: "list[RuleMatch]") -> "Findings":
        import site

        if sys.flags.no_site:
            site.main()  # the libraries that -S left out
        from muster.hooks.unmet_checks import unmet_checks

        return unmet_checks(event, matches)

    answer = judge(
        event.config, event.cache, event.command, event.shell, event.folder, unmet, event.data
    )
    event.denial = answer.denial
    if event.session == hook_log.PROOF:
        event.log(hook_log.PROOF)
        return
    event.log(
        "evaluation",
        call=event.call,
        shell=event.shell,
        command=redact(event.command[:_REDACTED_CHARACTERS])[:LOGGED_CHARACTERS],
        rules=[
            {"rule": rule.id, "mode": rule.mode}
            | dict(zip(("gist", "why"), answer.findings.get(rule.id, ()), strict=False))
            for rule in answer.rules
        ],
        denied=answer.denied.id if answer.denied else None,
        bypassed=answer.bypassed,
        unparsed=answer.unparsed,
    )
    if answer.error:
        event.fail(f"the last good guard rules were used: {answer.error}")


def _carry(event: Event) -> None:
    root = reminders.root_of(event.folder)
    if not (waiting := _reminders(event, root)):
        return
    paths, commands = _touched(event, root)
    told = 0
    for reminder in waiting:
        fits = len(f"{event.context}\n\n{reminder.text}".encode(errors="replace")) <= CLIENT_CAP
        if fits and reminder.set_off_by(paths, commands) and event.sent.mark(reminder.key):
            event.tell(reminder.text)
            if reminder.clause:
                event.log("carry", clause=reminder.clause, event=event.name)
            if (told := told + 1) == _MOST_REMINDERS:
                return


def _reminders(event: Event, root: str) -> list[reminders.Reminder]:
    ready = reminders.prepared(event.cache, root)
    if ready is None and _worth_preparing(event, root):
        from pathlib import Path

        from muster.context.sources import Sources

        Sources(event.home, Path(event.folder)).prepare_reminders()
        ready = reminders.prepared(event.cache, root)
    return ready.all if ready else []


def _worth_preparing(event: Event, root: str) -> bool:
    """It is slow, and an agent passes through many folders that are no project."""

    def has(folder: str, *names: str) -> bool:
        return any(os.path.exists(os.path.join(folder, name)) for name in names)

    if os.path.exists(event.cache) and not os.access(event.cache, os.W_OK):
        return False
    if has(root, *TRIGGER_PLACES) or reminders.ever_prepared(event.cache, root):
        return True
    return has(root, ".git", "Atlas.md") and has(event.data, "decisions.db")


def _touched(event: Event, root: str) -> tuple[list[str], list[str]]:
    """Paths from the repository's root, and simple commands. Quoted prose is neither."""
    try:
        commands = split(event.command, event.shell)[:_MOST_WORDS]
    except UnreadableCommand:
        commands = []
    spoken = [[word for word in one.words if len(word.split()) == 1] for one in commands]
    named = [word for words in spoken for word in words if not _PATH_MARKS.isdisjoint(word)]
    written = [target for one in commands for target in one.writes]
    paths = [
        os.path.normpath(os.path.join(event.folder, path)).removeprefix(os.path.join(root, ""))
        for path in [*event.paths, *named, *written][:_MOST_WORDS]
    ]
    return paths, [" ".join(words) for words in spoken]
