import os

import pytest

from muster.base import workers
from muster.base.errors import MusterError
from muster.base.workers import Workers
from support.worker_tasks import count_up, die_elsewhere, refuse


@pytest.fixture
def started(monkeypatch, request):
    monkeypatch.setattr(workers, "cores", lambda: 2)
    monkeypatch.setenv("PYTHONPATH", str(request.config.rootpath / "tests"))
    with Workers() as running:
        running.start()
        yield running


def test_parts_come_from_other_processes_in_the_order_of_the_tasks(started):
    tasks, parts = [30, *[1, 2] * 40], []
    started.run(count_up, tasks, parts.append)
    assert [part[:2] for part in parts] == [(task, n) for task in tasks for n in range(task)]
    assert os.getpid() not in {part[2] for part in parts}


def test_the_tasks_of_workers_that_died_are_done_here(started):
    parts = []
    started.run(die_elsewhere, [os.getpid()] * 5, parts.append)
    assert parts == ["done here"] * 5


def test_an_error_in_a_worker_reaches_the_caller(started):
    with pytest.raises(MusterError, match="no way"):
        started.run(refuse, ["way"], print)


@pytest.mark.skipif(os.name == "nt", reason="signal 0 would end the process there")
def test_no_worker_outlives_an_interrupted_run(started):
    seen = []

    def interrupt(part):
        seen.append(part[2])
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt), started:
        started.run(count_up, [100_000] * 4, interrupt)
    with pytest.raises(ProcessLookupError):
        os.kill(seen[0], 0)


def test_a_run_that_was_given_up_leaves_nothing_for_the_next(started):
    with pytest.raises(ZeroDivisionError):
        started.run(count_up, [3, 3, 3], lambda part: 1 / 0)
    parts = []
    started.run(count_up, [1], parts.append)
    assert [part[:2] for part in parts] == [(1, 0)]
