"""Stand-ins for the machine's schedulers and notifier, so that no test reaches the real ones."""

import os
import shutil
import sys

import pytest

from muster.base.home import Home

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="the stand-ins are shell scripts")

CRONTAB = """
table="$HERE/table"
case "$1" in
  -l) [ -f "$table" ] || { echo "no crontab for test" >&2; exit 1; }; cat "$table";;
  -) cat > "$table";;
esac
"""


class Programs:
    """A PATH that holds git and whatever `add` puts there, and nothing else."""

    def __init__(self, folder, monkeypatch):
        self.folder = folder / "programs"
        self.folder.mkdir()
        (self.folder / "git").symlink_to(shutil.which("git"))
        monkeypatch.setenv("PATH", str(self.folder))
        self.home = Home.find()

    def add(self, name, script=""):
        path = self.folder / name
        path.write_text(
            f"#!/bin/sh\nPATH={os.defpath} HERE='{self.folder}'\n"
            f'printf "%s\\n" "$*" >> "$HERE/{name}.calls"\n{script}\n'
        )
        path.chmod(0o755)

    def calls(self, name):
        path = self.folder / f"{name}.calls"
        return path.read_text().splitlines() if path.exists() else []
