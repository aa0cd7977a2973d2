import os
import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

import pytest

from muster.base import clock
from muster.base.errors import MusterError
from muster.base.git import git
from muster.demo.throwaway_home import demo_home
from muster.history.store import history_db, sessions
from muster.review.item import Confirm, Edit, Form, Pick
from muster.review.listing import load
from muster.review.panes import KINDS
from support.logs import Log


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def follow(step):
    """Say yes to the end of a dialog."""
    while True:
        if isinstance(step, Form):
            step = step.submit({one.name: one.value or "Use pnpm" for one in step.fields})
        elif isinstance(step, Pick):
            step = step.options[0].run()
        elif isinstance(step, Confirm):
            step = step.accept()
        else:
            return step


def test_no_key_reaches_the_real_home_even_when_it_holds_the_temporary_folder(home, monkeypatch):
    Log(home, session="real").user("fix it").say("Fixed.").user("still broken")
    git(home.user, "init", "--quiet")
    git(home.user, "commit", "--allow-empty", "--message", "Dotfiles")
    (home.user / "tmp").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(home.user / "tmp"))
    for name in ("MUSTER_HOME", "XDG_DATA_HOME", "APPDATA", "CODEX_HOME", "GIT_DIR"):
        monkeypatch.setenv(name, str(home.user / name))
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(home.user / ".claude"))
    monkeypatch.setenv("MUSTER_NOTIFY", "on")
    started, popen = set(), subprocess.Popen
    monkeypatch.setattr(
        subprocess, "Popen", lambda words, **how: started.add(words[0]) or popen(words, **how)
    )
    before, ends = contents(home.user), []

    with demo_home() as demo:
        assert demo.env["MUSTER_NOTIFY"] == "off"
        with history_db(demo) as db:
            assert "real" not in [one.session for one in sessions(db)]
        for listing in (load(demo, kind) for kind in KINDS):
            keys = [choice for entry in listing.entries[:1] for choice in entry.item.choices]
            for choice in (*keys, *listing.actions):
                with suppress(MusterError):  # an earlier key may have settled the item
                    ends.append(follow(choice.run()))

    assert len(ends) > 40
    assert all(end.path.is_relative_to(demo.user) for end in ends if isinstance(end, Edit))
    assert started == {"git", sys.executable}  # the recorded model is a script
    assert contents(home.user) == before


def test_the_environment_folder_and_clock_come_back_after_a_crash(monkeypatch):
    monkeypatch.setenv("CODEX_HOME", "elsewhere")
    before = dict(os.environ), Path.cwd(), clock.now
    with pytest.raises(KeyboardInterrupt), demo_home() as demo:
        raise KeyboardInterrupt
    assert (dict(os.environ), Path.cwd(), clock.now) == before
    assert not demo.user.exists()
