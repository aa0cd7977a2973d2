"""The last turns of a live transcript, at a cost that does not grow with it. For the hooks."""

from datetime import datetime
from pathlib import Path

from muster.agents.profiles import profile, reader
from muster.logs.log import Log, UnreadableLog
from muster.logs.open_turns import Batch, DraftCall, DraftTurn
from muster.logs.transcript import Transcript
from muster.logs.turn import Action, Call, Origin, Turn

WINDOW = 1_500_000
"""Bytes read from the end."""


def last_turns(
    path: Path, agent: str, window: int = WINDOW, session: str = "", cache: str = ""
) -> list[Turn]:
    """In order, the open turn last; none if it cannot be read. A database needs the `session`."""
    try:
        if not path.is_file():
            return []
        talk = Transcript(Log(path, offset=_first_whole_line(path, window), brief=True), agent)
        cut, talk.session = talk.log.offset > 0, session
        talk.cache = cache
        reader(agent, profile(agent).readers[0]).read(talk)
    except (OSError, UnreadableLog):
        return []
    batch = talk.batch()
    # The check may lie before the window; but if an edit is inside it, that check is stale anyway.
    edited = any(call.action is Action.EDIT for call in batch.calls)
    batch = batch._replace(lossy=batch.lossy or (cut and not edited))
    calls: dict[str | None, list[Call]] = {}
    for call in batch.calls:
        calls.setdefault(call.turn, []).append(_call(call))
    if batch.calls and not batch.turns:  # a subagent's own log
        first = batch.calls[0]
        own = DraftTurn("", first.session, Origin.MACHINE, "", first.at, None, first.folder, "")
        return [_turn(own, 1, batch, calls.get(None, []))]
    numbered = enumerate((turn for turn in batch.turns if not turn.idle), start=1)
    return [_turn(turn, position, batch, calls.get(turn.id, [])) for position, turn in numbered]


def _first_whole_line(path: Path, window: int) -> int:
    with path.open("rb") as file:
        # A database, or one JSON document, can only be read whole.
        if (start := path.stat().st_size - window) <= 0 or path.suffix in (".db", ".json"):
            return 0
        file.seek(start)
        return start + len(file.readline(window))


def _turn(draft: DraftTurn, position: int, batch: Batch, calls: list[Call]) -> Turn:
    return Turn(
        id=draft.id,
        agent=batch.agent,
        session=draft.session,
        position=position,
        origin=draft.origin,
        prompt=draft.prompt,
        prose=draft.prose,
        at=datetime.fromisoformat(draft.at),
        ended=datetime.fromisoformat(draft.ended),
        previous=draft.previous,
        folder=draft.folder,
        model=draft.model,
        calls=tuple(calls),
        lossy=batch.lossy,
    )


def _call(draft: DraftCall) -> Call:
    return Call(
        id=draft.id,
        tool=draft.tool,
        action=draft.action,
        outcome=draft.outcome,
        command=draft.command,
        shell=draft.shell,
        paths=tuple(draft.paths.splitlines()),
        folder=draft.folder,
        exit_code=draft.exit_code,
        output=draft.output,
        cut=draft.cut,
        subagent=draft.subagent,
        at=datetime.fromisoformat(draft.at),
        remark=draft.remark,
        assertions=draft.assertions,
        cosmetic=draft.cosmetic,
    )
