"""Taking in the hook log, so that it stays small."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from muster.base import hook_log
from muster.base.database import writing
from muster.base.home import Home
from muster.base.redact import redact
from muster.guard import firings
from muster.history import hook_runs
from muster.history.store import history_db
from muster.ledger import carry_log

Record = Mapping[str, Any]

_GUARDS = ("evaluation", "send-back")


def take_in(home: Home, wanted: Callable[[Record], bool] = lambda record: True) -> int:
    """The number of records taken. The caller holds the import lock.

    Of an evaluation that is not `wanted`, only the time is kept: it shows that the hook is alive.
    """

    def store(records: Sequence[Record]) -> None:
        kept = [_redacted(record) for record in records if wanted(record)]
        with (
            history_db(home, firings.SCHEMA, carry_log.SCHEMA, hook_runs.SCHEMA) as db,
            writing(db),
        ):
            firings.take_in(db, [record for record in kept if record["kind"] in _GUARDS])
            carry_log.take_in(db, [record for record in kept if record["kind"] == "carry"])
            hook_runs.take_in(db, records)

    # A hook that cannot write to the data folder writes to the cache.
    return sum(hook_log.drain(str(folder), store) for folder in (home.data, home.cache))


def _redacted(record: Record) -> Record:
    """The hook that wrote it may have run before an upgrade."""
    command = record.get("command")
    return {**record, "command": redact(command)} if isinstance(command, str) else record
