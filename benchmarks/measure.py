"""Timing whole processes side by side. Only ratios from one run mean anything.

Each benchmark module has `run(scratch: Path) -> Iterator[Result]`, and ends with
`if __name__ == "__main__": report(run)`.
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

PYTHON = sys.executable
MUSTER = str(Path(PYTHON).with_name("muster"))


@dataclass(frozen=True)
class Cost:
    cpu: float
    wall: float
    megabytes: float


@dataclass(frozen=True)
class Result:
    measure: str
    value: float
    target: float | None
    """The most that `value` may be."""
    basis: str = ""
    """The two costs behind a ratio."""


def ratio(measure: str, ours: float, theirs: float, target: float | None) -> Result:
    return Result(measure, ours / theirs, target, f"{ours * 1000:,.1f} / {theirs * 1000:,.1f} ms")


def clean_env(home: Path) -> dict[str, str]:
    home.mkdir(parents=True, exist_ok=True)
    return {"HOME": str(home), "PATH": os.environ["PATH"], "LANG": "C.UTF-8"}


def cost(
    command: Sequence[str | Path], home: Path, *, stdin: str = "", exits: tuple[int, ...] = (0,)
) -> Cost:
    """Run a command in a scratch home, with a clean environment."""
    with tempfile.TemporaryFile() as given, tempfile.TemporaryFile() as errors:
        given.write(stdin.encode())
        given.seek(0)
        env, started = clean_env(home), time.perf_counter()
        process = subprocess.Popen(
            command, stdin=given, stdout=subprocess.DEVNULL, stderr=errors, env=env, cwd=home
        )
        _, status, usage = os.wait4(process.pid, 0)
        wall = time.perf_counter() - started
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode not in exits:
            errors.seek(0)
            raise SystemExit(f"{command} exited {process.returncode}: {errors.read().decode()}")
    unit = 1e6 if sys.platform == "darwin" else 1e3
    return Cost(usage.ru_utime + usage.ru_stime, wall, usage.ru_maxrss / unit)


def side_by_side(runs: Mapping[str, Callable[[], Cost]], rounds: int) -> dict[str, Cost]:
    """Medians of interleaved rounds, so that a busy moment falls on every contender."""
    costs: dict[str, list[Cost]] = {name: [] for name in runs}
    for _ in range(rounds):
        for name, run in runs.items():
            costs[name].append(run())
    return {
        name: Cost(
            statistics.median(one.cpu for one in all_rounds),
            statistics.median(one.wall for one in all_rounds),
            max(one.megabytes for one in all_rounds),
        )
        for name, all_rounds in costs.items()
    }


def report(*benchmarks: Callable[[Path], Iterator[Result]]) -> None:
    print(f"{'measure':<72}{'value':>8}{'target':>8}")
    for benchmark in benchmarks:
        with tempfile.TemporaryDirectory(prefix="muster-bench-") as scratch:
            for result in benchmark(Path(scratch)):
                target, verdict = "", ""
                if result.target is not None:
                    target = f"{result.target:.2f}"
                    verdict = "ok" if result.value <= result.target else "MISSED"
                figures = f"{result.value:>8.2f}{target:>8}  {verdict:<7}{result.basis}"
                print(f"{result.measure:<72}{figures}", flush=True)
