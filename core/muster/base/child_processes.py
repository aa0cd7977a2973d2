"""Starting other programs: with no window of their own, and ending them with their children."""

import os
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any

NO_WINDOW: int = getattr(subprocess, "CREATE_NO_WINDOW", 0)
"""For `creationflags`. The night has no console on Windows, so each child would open one."""

_SUSPENDED = 0x4
_ALL_ACCESS = 0x1FFFFF


@contextmanager
def process_tree(command: Sequence[str], **options: Any) -> Iterator[subprocess.Popen[bytes]]:
    """A process that, if it still runs at the end, is killed with all that it started."""
    if sys.platform == "win32":
        # A program from npm is a .cmd file, and killing only that leaves the real one running.
        # A job holds them all, and the process waits to start until it is in the job.
        import ctypes

        kernel, handle = ctypes.WinDLL("kernel32"), ctypes.c_void_p
        kernel.CreateJobObjectW.restype = kernel.OpenProcess.restype = handle
        process = subprocess.Popen(command, creationflags=NO_WINDOW | _SUSPENDED, **options)
        job = handle(kernel.CreateJobObjectW(None, None))
        child = handle(kernel.OpenProcess(_ALL_ACCESS, False, process.pid))
        try:
            kernel.AssignProcessToJobObject(job, child)
            ctypes.WinDLL("ntdll").NtResumeProcess(child)
            yield process
        finally:
            if process.poll() is None:
                kernel.TerminateJobObject(job, 1)
                process.kill()
                process.wait()
            kernel.CloseHandle(child)
            kernel.CloseHandle(job)
    else:
        process = subprocess.Popen(command, start_new_session=True, **options)
        try:
            yield process
        finally:
            if process.poll() is None:
                with suppress(OSError):
                    os.killpg(process.pid, 9)
                process.kill()
                process.wait()
