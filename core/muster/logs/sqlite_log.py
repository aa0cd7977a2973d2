"""An agent's own SQLite database, read while the agent may be using it, and never changed."""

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


@contextmanager
def opened(path: Path) -> Iterator["sqlite3.Connection"]:
    """Query only the tables of conversations: others may hold credentials."""
    import sqlite3

    try:
        with _address(path) as uri, closing(sqlite3.connect(uri, timeout=10, uri=True)) as db:
            db.text_factory = decoded
            yield db
    except sqlite3.DatabaseError as error:
        raise UnreadableLog(f"the database cannot be read ({error})") from None


@contextmanager
def _address(store: Path) -> Iterator[str]:
    """A way to read all of it that creates no file beside it, as SQLite otherwise would."""
    import shutil
    import tempfile

    if not Path(f"{store}-wal").exists():
        yield f"{store.absolute().as_uri()}?immutable=1"
    elif Path(f"{store}-shm").exists():
        yield f"{store.absolute().as_uri()}?mode=ro"
    else:
        with tempfile.TemporaryDirectory(prefix="muster-") as private:
            for suffix in ("", "-wal"):
                shutil.copyfile(f"{store}{suffix}", Path(private, f"store{suffix}"))
            yield Path(private, "store").as_uri()
