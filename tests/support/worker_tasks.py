"""Tasks for worker processes, which must be able to import them."""

import os

from muster.base.errors import MusterError


def count_up(task, give):
    for number in range(task):
        give((task, number, os.getpid()))


def die_elsewhere(task, give):
    if os.getpid() != task:
        os._exit(1)
    give("done here")


def refuse(task, give):
    raise MusterError(f"no {task}")
