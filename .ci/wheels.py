"""Fail unless all that Muster asks for on each system can be installed there without a compiler."""

import subprocess
import sys
import tempfile
import tomllib
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from runpy import run_path

from packaging.tags import cpython_tags, mac_platforms

ROOT = Path(__file__).parents[1]
PYTHONS = [tuple(map(int, version.split("."))) for version in sys.argv[1:] or ["3.15"]]


def glibc(machine):
    return [f"manylinux_2_{minor}_{machine}" for minor in range(28, 16, -1)] + [
        f"manylinux2014_{machine}"
    ]


def musl(machine):
    return [f"musllinux_1_2_{machine}", f"musllinux_1_1_{machine}"]


SYSTEMS = {
    "Linux, glibc, x86-64": glibc("x86_64"),
    "Linux, glibc, ARM": glibc("aarch64"),
    "Linux, musl, x86-64": musl("x86_64"),
    "Linux, musl, ARM": musl("aarch64"),
    "macOS 13, Intel": list(mac_platforms((13, 0), "x86_64")),
    "macOS 13, ARM": list(mac_platforms((13, 0), "arm64")),
    "macOS 15, ARM": list(mac_platforms((15, 0), "arm64")),
    "Windows, x86-64": ["win_amd64"],
}

project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
config = project["tool"]["hatch"]["metadata"]["hooks"]["custom"]
requirements = run_path(str(ROOT / "hatch_build.py"))["requirements"]


def fault(system, python):
    version, abi = "{}.{}".format(*python), "cp{}{}".format(*python)
    with tempfile.TemporaryDirectory() as folder:
        command = [sys.executable, "-m", "pip", "download", "--quiet", "--dest", folder]
        command += ["--disable-pip-version-check", "--only-binary=:all:"]
        command += [f"--python-version={version}", *(f"--platform={p}" for p in SYSTEMS[system])]
        command += requirements(config, cpython_tags(python, [abi], SYSTEMS[system]))
        done = subprocess.run(command, capture_output=True, text=True)
    cause = done.stderr.strip().rpartition("\n")[2]
    return f"{system}, Python {version}: {cause}" if done.returncode else ""


with ThreadPoolExecutor(2) as pool:
    tried = [pool.submit(fault, system, python) for system in SYSTEMS for python in PYTHONS]
if faults := "\n".join(filter(None, (one.result() for one in tried))):
    sys.exit(faults)
print(f"Every dependency has a wheel, in {len(tried)} pairs of a system and a Python.")
