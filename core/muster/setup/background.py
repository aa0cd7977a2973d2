"""Starting one of Muster's own commands without waiting, as the review does to mend an alarm."""

import subprocess
import sys
from pathlib import Path

from muster.base.child_processes import NO_WINDOW
from muster.base.home import Home, private_file, private_folder


def night_log(home: Home) -> Path:
    return home.data / "night.log"


def start(home: Home, command: str) -> None:
    private_folder(home.data)
    with open(night_log(home), "ab", opener=private_file) as log:
        subprocess.Popen(
            [sys.executable, "-P", "-m", "muster", command],
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            cwd=home.user,
            env=home.env,
            start_new_session=True,
            creationflags=NO_WINDOW,
        )
