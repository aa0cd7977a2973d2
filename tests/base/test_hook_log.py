import os
from concurrent.futures import ThreadPoolExecutor

import pytest

from muster.base import hook_log


def add(data, number):
    hook_log.append(str(data), "evaluation", "claude", "s1", "/shop", number=number, text="é\u2028")


def drained(data):
    taken = []
    hook_log.drain(str(data), taken.extend)
    return taken


def test_no_record_is_lost_when_hooks_write_while_an_import_drains(home):
    taken = []
    with ThreadPoolExecutor(8) as pool:
        writers = [pool.submit(add, home.data, number) for number in range(400)]
        while not all(writer.done() for writer in writers):
            taken += drained(home.data)
    taken += drained(home.data)

    assert sorted({r["id"]: r["number"] for r in taken}.values()) == list(range(400))
    assert list(home.data.iterdir()) == []


def test_a_drain_that_fails_keeps_its_records_for_the_next(home):
    add(home.data, 1)
    with pytest.raises(ZeroDivisionError):
        hook_log.drain(str(home.data), lambda records: 1 / 0)
    add(home.data, 2)

    assert [record["number"] for record in hook_log.waiting(str(home.data))] == [1, 2]
    assert [record["number"] for record in drained(home.data)] == [1, 2]


def test_half_a_record_and_stray_lines_cost_no_other_record(home):
    add(home.data, 1)
    log = home.data / hook_log.NAME
    log.write_bytes(log.read_bytes() + b'\xff\n[]\n{"id":"x"}\n' + log.read_bytes()[:50])
    add(home.data, 2)

    assert log.stat().st_mode & 0o077 == 0 or os.name == "nt"  # which has no such bits
    assert [record["number"] for record in drained(home.data)] == [1, 2]
