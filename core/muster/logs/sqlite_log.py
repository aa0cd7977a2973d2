"""An agent's own SQLite database, read while the agent may be using it, and never changed."""

import os
import re
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from muster.logs.log import UnreadableLog
from muster.logs.salvage import decoded

if TYPE_CHECKING:
    import sqlite3

SQLITE_START = b"SQLite format 3\0"
"""The first bytes of every such file. Its tables' definitions usually follow soon after."""

_CREDENTIALS = r"(?i)credential|account|secret|token|auth|share"


@contextmanager
def opened(path: Path) -> Iterator["sqlite3.Connection"]:
    """One moment of it, write-ahead log included. A table of credentials cannot be queried."""
    import sqlite3

    from muster.base.database import sqlite_address

    def allows(action: int, table: str | None, *_: str | None) -> int:
        secret = action == sqlite3.SQLITE_READ and re.search(_CREDENTIALS, table or "")
        return sqlite3.SQLITE_DENY if secret else sqlite3.SQLITE_OK

    # SQLite would otherwise create the missing files beside it.
    logged, shared = (Path(f"{path}-{suffix}").exists() for suffix in ("wal", "shm"))
    mode = "mode=ro" if logged else "immutable=1"
    if abandoned := logged and not shared:
        mode += f"&vfs={'win32' if os.name == 'nt' else 'unix'}-none"
    try:
        address = sqlite_address(path, mode)
        with closing(sqlite3.connect(address, timeout=10, uri=True)) as db:
            if abandoned:
                db.execute("PRAGMA locking_mode=EXCLUSIVE")  # keeps the log's index in memory
            db.text_factory = decoded
            db.set_authorizer(allows)
            db.execute("BEGIN")
            yield db
    except sqlite3.DatabaseError as error:
        raise UnreadableLog(f"the database cannot be read ({error})") from None
