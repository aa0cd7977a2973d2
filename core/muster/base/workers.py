"""Worker processes, for work that is long enough to repay starting them.

`multiprocessing` leaves its workers behind when the parent is killed, and cannot start them from
a full-screen app. These read tasks from a pipe, and end when it closes.
"""

import gc
import os
import pickle
import subprocess
import sys
from collections import deque
from collections.abc import Callable, Iterable
from contextlib import suppress
from importlib import import_module
from queue import Empty, Queue
from threading import Thread
from typing import IO, Any, Self, TypeVar

from muster.base.child_processes import NO_WINDOW

MOST = 4
"""One process stores what they all find, and each takes memory."""

_TASKS_AHEAD = 32
_PARTS_AHEAD = 8
_DONE, _FAILED = "done", "failed"

Task = TypeVar("Task")
Part = TypeVar("Part")
Work = Callable[[Task, Callable[[Part], None]], None]
"""A module's function that does a task and gives its result in parts. Repeating it is harmless."""
_Orders = Queue[tuple[bytes, Queue[Any]] | None]


def cores() -> int:
    usable = getattr(os, "sched_getaffinity", None)
    return len(usable(0)) if usable else os.cpu_count() or 1


class Workers:
    """Until `start` is called, or where it cannot start any, tasks are done in this process."""

    def __init__(self) -> None:
        self._processes: list[subprocess.Popen[bytes]] = []
        self._orders: _Orders = Queue()
        self._sent: deque[tuple[Any, Queue[Any]]] = deque()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    @property
    def running(self) -> bool:
        return bool(self._processes)

    def start(self) -> None:
        if self.running or cores() < 2:
            return
        # With -P, a `muster` folder where the person happens to stand is not imported.
        command, pipe = [sys.executable, "-P", "-m", __name__], subprocess.PIPE
        with suppress(OSError):
            for _ in range(min(cores(), MOST)):
                process = subprocess.Popen(
                    command,
                    stdin=pipe,
                    stdout=pipe,
                    stderr=subprocess.DEVNULL,
                    creationflags=NO_WINDOW,
                )
                self._processes.append(process)
                Thread(target=_attend, args=[process, self._orders], daemon=True).start()

    def load(self, *modules: str) -> None:
        """Have the workers import what they will soon need, while this process is busy."""
        for _ in self._processes:
            self._orders.put((pickle.dumps((_import, modules)), Queue()))

    def stop(self) -> None:
        for process in self._processes:
            process.kill()
            process.wait()
            self._orders.put(None)
        for _task, parts in self._sent:  # a thread may be waiting for room there
            with suppress(Empty):
                while True:
                    parts.get_nowait()
        self._processes, self._orders, self._sent = [], Queue(), deque()

    def run(
        self, work: Work[Task, Part], tasks: Iterable[Task], take: Callable[[Part], None]
    ) -> None:
        """`take` gets every part in this thread, in order. After a failure, a part may repeat."""
        try:
            for task in tasks:
                if self.running:
                    self._send(work, task)
                else:
                    work(task, take)
                if len(self._sent) > _TASKS_AHEAD:
                    self._take_oldest(work, take)
            while self._sent:
                self._take_oldest(work, take)
        finally:
            if self._sent:  # their parts must not reach a later run
                self.stop()

    def _send(self, work: Work[Task, Part], task: Task) -> None:
        parts: Queue[Any] = Queue(_PARTS_AHEAD)
        self._sent.append((task, parts))
        self._orders.put((pickle.dumps((work, task)), parts))

    def _take_oldest(self, work: Work[Task, Part], take: Callable[[Part], None]) -> None:
        task, parts = self._sent[0]
        while not isinstance(part := parts.get(), str):
            take(part[0])
        self._sent.popleft()
        if part == _FAILED:
            work(task, take)  # here, an error can reach the person


def _attend(process: "subprocess.Popen[bytes]", orders: _Orders) -> None:
    assert process.stdin
    assert process.stdout
    with suppress(OSError), process.stdout as answers, process.stdin as asking:
        while job := orders.get():
            order, parts = job
            try:
                asking.write(order)
                asking.flush()
                while not isinstance(part := pickle.load(answers), str):
                    parts.put(part)
            except Exception:  # it died, or wrote something that is no answer
                process.kill()
                part = _FAILED
            parts.put(part)


def _import(modules: Iterable[str], give: object) -> None:
    for module in modules:
        import_module(module)


def _serve(orders: IO[bytes], answers: IO[bytes]) -> None:
    def send(answer: object) -> None:
        pickle.dump(answer, answers, pickle.HIGHEST_PROTOCOL)
        answers.flush()

    gc.set_threshold(200_000)  # reading makes millions of objects and hardly a cycle
    while True:
        work, task = pickle.load(orders)
        try:
            work(task, lambda part: send([part]))
        except Exception:
            send(_FAILED)
        else:
            send(_DONE)


if __name__ == "__main__":
    _serve(sys.stdin.buffer, sys.stdout.buffer)
