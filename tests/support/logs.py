"""Writing a small Claude Code log from a few lines of Python."""

import json
from datetime import timedelta

from muster.base import clock
from muster.history import store
from muster.history.importer import import_logs


class Log:
    """`Log(home).user("fix it").run("pytest", "1 failed", code=1).say("Fixed.").mine()`"""

    def __init__(self, home, session="s1", folder="/work/shop", at=None):
        self.home, self.session, self.folder = home, session, str(folder)
        self.at = at or clock.now() - timedelta(hours=1)
        self.path = home.user / ".claude" / "projects" / "-project" / f"{session}.jsonl"
        self.path.parent.mkdir(parents=True, exist_ok=True)
        self.path.touch()
        self.count = len(self.path.read_bytes().splitlines())
        self.parent = None

    def user(self, text, **fields):
        return self.record("user", message={"role": "user", "content": text}, **fields)

    def say(self, text, **fields):
        return self._assistant({"type": "text", "text": text}, **fields)

    def run(self, command, output="", code=0, **fields):
        output = f"Exit code {code}\n{output}" if code else output
        return self.call("Bash", {"command": command}, output, error=bool(code), **fields)

    def edit(self, path):
        path = str(path) if str(path).startswith("/") else f"{self.folder}/{path}"
        return self.call("Edit", {"file_path": path}, "The file has been updated.")

    def call(self, tool, arguments, output="", error=False, **fields):
        """An output of None leaves the call without a result. Its id is then in `self.ref`."""
        self.ref = f"toolu_{self.session}_{self.count}"
        self._assistant({"type": "tool_use", "id": self.ref, "name": tool, "input": arguments})
        if output is None:
            return self
        result = {"type": "tool_result", "tool_use_id": self.ref, "content": output}
        return self.user([result | {"is_error": error}], **fields)

    def record(self, kind, **fields):
        uuid = f"{self.session}-{self.count}"
        envelope = {"parentUuid": self.parent, "type": kind, "uuid": uuid, "cwd": self.folder}
        envelope |= {"sessionId": self.session, "timestamp": self.at.isoformat()}
        self.count, self.parent, self.at = self.count + 1, uuid, self.at + timedelta(seconds=1)
        return self.raw(json.dumps(envelope | fields).encode() + b"\n")

    def raw(self, data):
        with self.path.open("ab") as file:
            file.write(data)
        return self

    def store(self):
        """Import this log alone, without detecting or replaying."""
        with store.history_db(self.home) as db:
            import_logs(self.home, db, [self.path])
        return self.turns()

    def mine(self):
        from muster.mine.mining import mine

        mine(self.home)
        return self.turns()

    def turns(self):
        with store.history_db(self.home) as db:
            return store.session_turns(db, self.session)

    def _assistant(self, block, **fields):
        message = {"id": f"msg_{self.count}", "model": "example-model", "content": [block]}
        return self.record("assistant", message=message, **fields)


def imported(home, *paths):
    """Import these paths, or else the usual places. Gives the run's record and every turn."""
    with store.history_db(home) as db:
        run = import_logs(home, db, paths)
        sessions = sorted(session.session for session in store.sessions(db))
        return run, [turn for session in sessions for turn in store.session_turns(db, session)]


def write_records(path, *records):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(f"{json.dumps(record)}\n" for record in records), encoding="utf-8")
    return path


def files_holding(home, word):
    """The files that Muster wrote in which these bytes occur."""
    written = (p for folder in (home.data, home.cache, home.config) for p in folder.rglob("*"))
    return [path.name for path in written if path.is_file() and word.encode() in path.read_bytes()]
