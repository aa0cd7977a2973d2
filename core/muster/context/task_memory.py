"""Task memory: what is already done, in `.agent-memory/session.json` beside the work."""

import json
import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

from muster.base import clock
from muster.base.document import Document
from muster.base.errors import MusterError
from muster.base.inside import MAX_BYTES, read_inside
from muster.base.redact import redact
from muster.base.typed_file import parse_json, plain_key, problem
from muster.context.briefing import MOST_ENTRIES, ContextTier, Piece

FOLDER = ".agent-memory"
MEMORY = f"{FOLDER}/session.json"
DESCRIPTION = f"{FOLDER}/task.md"
MAX_ENTRY = 2_000

STEPS, DECISIONS, FILES = "completed_steps", "decisions", "files_modified"
_LISTS = {STEPS: "Done", DECISIONS: "Decided", FILES: "Changed"}
_FINISHED = ("done", "finished", "complete", "completed", "closed")


class TaskMemory(NamedTuple):
    document: Document
    fields: dict[str, Any]
    """As the file has them, other tools' keys included."""

    def spelling(self, key: str) -> str:
        """Another tool may have written `completedSteps`."""
        bare = key.replace("_", "")
        return next((k for k in self.fields if plain_key(k).replace("_", "") == bare), key)

    def get(self, key: str) -> Any:
        return self.fields.get(self.spelling(key))

    def set(self, key: str, value: object) -> None:
        self.fields[self.spelling(key)] = value

    def entries(self, key: str) -> list[Any]:
        value = self.get(key)
        if isinstance(value, list):
            return value
        return [] if value in (None, "") else [value]

    @property
    def title(self) -> str:
        issue = self.get("issue_number")
        return "This task" if issue in (None, "") else f"Issue {issue}"

    @property
    def finished(self) -> bool:
        return bool(self.get("finished_at")) or str(self.get("status")).strip().lower() in _FINISHED

    @property
    def touched(self) -> datetime:
        """The file's own time is the last resort: a download or a checkout resets it."""
        for key in ("updated_at", "started_at"):
            with suppress(ValueError, OverflowError):
                written = datetime.fromisoformat(str(self.get(key)).strip()).astimezone()
                if clock.has_come(written.date()):
                    return written
        return datetime.fromtimestamp(self.document.path.stat().st_mtime, UTC)

    def closed(self, days: int) -> str:
        """Why the task no longer loads; empty while it does."""
        if self.finished:
            return "the task is finished"
        if not clock.has_come(self.touched.date()):
            return "the task is dated in the future"
        idle = (clock.now() - self.touched).days
        return f"the task was last written {idle} days ago" if idle >= days else ""

    def lines(self) -> Iterator[tuple[int, str]]:
        """Each entry in words, after its distance from the end of its list."""
        for key, label in _LISTS.items():
            entries = self.entries(key)
            for place, entry in enumerate(entries):
                yield len(entries) - place, f"{label}: {_plain(entry)}"


def read_task(root: Path) -> TaskMemory:
    """With no fields when there is no task."""
    document = read_inside(root, root / MEMORY)
    fields = parse_json(document) if document.text.strip() else {}
    if not isinstance(fields, dict):
        raise problem(document, (), "task memory must be a JSON object", "Mend or delete the file.")
    return TaskMemory(document, fields)


def read_description(file: BinaryIO) -> str:
    """The prompt or issue body, from a file or a pipe."""
    path, raw = Path(getattr(file, "name", "stdin")), file.read(MAX_BYTES + 1)
    if len(raw) > MAX_BYTES:
        hint = "Give the request itself, and name the files that hold the rest."
        raise MusterError(f"{path} is over the limit of {MAX_BYTES:,} bytes", hint=hint)
    return Document.of(path, raw).text


def start_task(
    root: Path, *, days: int, issue: int | None = None, session: str = "", description: str = ""
) -> TaskMemory:
    """Starting the same issue again carries it on, which is what a later CI run does."""

    def begin(task: TaskMemory) -> None:
        if not _carries_on(task, issue, days):
            if any(task.lines()) and not task.closed(days):
                raise MusterError(
                    f"{task.document.path}: {task.title.lower()} is still open",
                    hint="Close it with `muster task finish`, then start the next.",
                )
            _reset(task, issue)
            (root / DESCRIPTION).unlink(missing_ok=True)
        task.set("session_id", session or task.get("session_id") or os.urandom(8).hex())
        if description:
            read_inside(root, root / DESCRIPTION).edited(redact(description)).apply()

    return _updated(root, begin)


def _carries_on(task: TaskMemory, issue: int | None, days: int) -> bool:
    """An issue's number names its task however old it is. Without one, only a recent task does."""
    if not task.fields or task.finished or str(task.get("issue_number")) != str(issue):
        return False
    return issue is not None or not task.closed(days)


def add_to_task(root: Path, key: str, text: str, files: Sequence[Path] = ()) -> TaskMemory:
    """Add a step or a decision. With no task under way, this starts one."""
    if not 0 < len(text.strip()) <= MAX_ENTRY:
        hint = "Say it in a line or two."
        raise MusterError(f"An entry needs 1 to {MAX_ENTRY:,} characters", hint=hint)

    def add(task: TaskMemory) -> None:
        if task.finished:
            hint = "Begin the next with `muster task start`."
            raise MusterError(f"{task.document.path}: the task is finished", hint=hint)
        if not task.fields:
            _reset(task, None)
        added = {key: [redact(text.strip())], FILES: [_relative(root, file) for file in files]}
        for name, new in added.items():
            old = task.entries(name)
            task.set(name, old + [entry for entry in dict.fromkeys(new) if entry not in old])

    return _updated(root, add)


def finish_task(root: Path) -> TaskMemory:
    if not read_task(root).fields:
        raise MusterError(f"No task is under way in {root}", hint="`muster task start` begins one.")
    return _updated(root, lambda task: task.set("finished_at", clock.stamp()))


def task_pieces(task: TaskMemory) -> list[Piece]:
    """The newest entries get room first."""
    why = f"an open task, last written {clock.ago(task.touched)}"
    entries = list(task.lines())
    lines = [(0, f"{task.title} is under way."), *(e for e in entries if e[0] <= MOST_ENTRIES)]
    if len(lines) <= len(entries):
        lines.append((0, ""))  # the agent is told that the file holds more
    return [
        Piece(ContextTier.TASK_MEMORY, "Task memory", MEMORY, t, why, rank) for rank, t in lines
    ]


def _reset(task: TaskMemory, issue: int | None) -> None:
    for key in ("finished_at", "status") if task.finished else ():
        task.fields.pop(task.spelling(key), None)
    task.set("session_id", os.urandom(8).hex())
    task.set("issue_number", issue)
    task.set("started_at", clock.stamp())
    for key in _LISTS:
        task.set(key, [])


def _updated(root: Path, edit: Callable[[TaskMemory], None]) -> TaskMemory:
    from filelock import FileLock, Timeout

    ignore = read_inside(root, root / FOLDER / ".gitignore")
    lock = read_inside(root, root / FOLDER / ".lock").path
    (root / FOLDER).mkdir(exist_ok=True)
    try:
        # The lock lies beside the file: an agent's sandbox may let it write nowhere else.
        with FileLock(lock, timeout=30):
            if not ignore.path.exists():
                ignore.edited("*\n").apply()
            task = read_task(root)
            edit(task)
            task.set("updated_at", clock.stamp())
            change = task.document.edited(_json(task.fields))
            if len(change.after or b"") > MAX_BYTES and not task.finished:
                hint = "Finish this task and start another."
                raise MusterError(f"{change.path} would pass {MAX_BYTES:,} bytes", hint=hint)
            change.apply()
    except Timeout:
        raise MusterError(f"{root / MEMORY} is being written", hint="Try again.") from None
    return task


def _json(fields: dict[str, Any]) -> str:
    text = json.dumps(fields, indent=2, ensure_ascii=False)
    return text.encode(errors="backslashreplace").decode() + "\n"  # a lone surrogate is escaped


def _relative(root: Path, file: Path) -> str:
    path = Path(os.path.abspath(file))
    return (path.relative_to(root) if path.is_relative_to(root) else path).as_posix()


def _plain(entry: object) -> str:
    return entry if isinstance(entry, str) else json.dumps(entry, ensure_ascii=False)
