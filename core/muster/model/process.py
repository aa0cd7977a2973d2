"""Running the model's command once, within a time and a size."""

import os
import subprocess
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from tempfile import TemporaryDirectory, TemporaryFile

from muster.base.child_processes import process_tree

MAX_REPLY_BYTES = 1_000_000


class Stopped(Exception):
    """The command had to be killed. The message says why."""


def run(
    command: Sequence[str], prompt: str, env: Mapping[str, str], timeout: float
) -> subprocess.CompletedProcess[str]:
    """In an empty folder, so that it finds no project's instructions."""
    # Files, not pipes: a command that never reads, or leaves a child behind, cannot block us.
    with (
        TemporaryDirectory(prefix="muster-model-", ignore_cleanup_errors=True) as empty,
        TemporaryFile() as given,
        TemporaryFile() as out,
        TemporaryFile() as errors,
    ):
        given.write(prompt.encode("utf-8", "replace"))
        given.seek(0)
        files = {"stdin": given, "stdout": out, "stderr": errors}
        with process_tree(command, cwd=empty, env=env, **files) as process:
            _wait(process, timeout, out.fileno(), errors.fileno())
        out.seek(0)
        errors.seek(0)
        printed, said = (file.read().decode("utf-8", "replace") for file in (out, errors))
    return subprocess.CompletedProcess(command, process.returncode, printed, said)


def _wait(process: subprocess.Popen[bytes], timeout: float, *outputs: int) -> None:
    deadline = time.monotonic() + timeout
    while process.returncode is None:
        if time.monotonic() >= deadline:
            raise Stopped(f"no reply in {timeout:g} s")
        with suppress(subprocess.TimeoutExpired):
            process.wait(min(0.1, timeout))
        if any(os.fstat(output).st_size > MAX_REPLY_BYTES for output in outputs):
            raise Stopped(f"it printed over {MAX_REPLY_BYTES:,} bytes")
