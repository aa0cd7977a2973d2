"""Before a tool runs: the guard, then whatever its path or command cues."""

import os

from muster.base import hook_log
from muster.base.redact import redact
from muster.base.shell import Unreadable, split
from muster.context import cues
from muster.hooks.event import Event

LOGGED_CHARACTERS = 4_000
_MOST_CUES = 5
_MOST_WORDS = 500
_CLIENT_CAP = 10_000


def tool(event: Event) -> None:
    if event.shell:
        _guard(event)
    if not event.denial and (event.command or event.paths):
        _carry(event)


def _guard(event: Event) -> None:
    from muster.guard.live import judge

    verdict = judge(event.config, event.cache, event.command, event.shell, event.folder)
    event.denial = verdict.denial
    if event.session == hook_log.PROOF:
        event.log(hook_log.PROOF, call=event.call)
        return
    event.log(
        "evaluation",
        call=event.call,
        shell=event.shell,
        command=redact(event.command)[:LOGGED_CHARACTERS],
        rules=[{"rule": rule.id, "mode": rule.mode} for rule in verdict.rules],
        denied=verdict.denied.id if verdict.denied else None,
        bypassed=verdict.bypassed,
        unparsed=verdict.unparsed,
    )
    if verdict.error:
        event.fail(f"the last good guard rules were used: {verdict.error}")


def _carry(event: Event) -> None:
    root = cues.root_of(event.folder)
    if not (waiting := _cues(event, root)):
        return
    paths, commands = _touched(event, root)
    texts: list[str] = []
    for cue in waiting:
        room = (
            len(texts) < _MOST_CUES and len("\n\n".join([*texts, cue.text]).encode()) <= _CLIENT_CAP
        )
        if room and cue.set_off_by(paths, commands) and event.given.claim(cue.key):
            texts.append(cue.text)
            if cue.clause:
                event.log("carry", clause=cue.clause, event=event.name)
    event.context = "\n\n".join(texts)


def _cues(event: Event, root: str) -> list[cues.Cue]:
    if (found := cues.prepared(event.data, event.cache, root)) is None:
        from pathlib import Path

        from muster.context.sources import Sources

        Sources(event.home, Path(event.folder)).prepare_cues()
        found = cues.prepared(event.data, event.cache, root)
    return found or []


def _touched(event: Event, root: str) -> tuple[list[str], list[str]]:
    """Paths from the repository's root, and simple commands. Quoted prose is neither."""
    try:
        commands = split(event.command, event.shell)[:_MOST_WORDS]
    except Unreadable:
        commands = []
    spoken = [[word for word in one.words if len(word.split()) == 1] for one in commands]
    named = [
        word for words in spoken for word in words if "/" in word or "." in word or "\\" in word
    ]
    named += [target for one in commands for target in one.writes]
    inside = root.rstrip(os.sep) + os.sep
    paths = (os.path.normpath(os.path.join(event.folder, p)) for p in (*event.paths, *named))
    return [p.removeprefix(inside) for p in paths][:_MOST_WORDS], [" ".join(w) for w in spoken]
