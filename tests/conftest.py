import gc
import json
import os
import tempfile
import time
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import HealthCheck, settings

from muster.base import clock as real_clock
from muster.base.home import Home
from muster_tui.launch import main as _adds_the_app_commands  # noqa: F401

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")

KEPT = ("PATH", "LANG", "SYSTEMROOT", "COMSPEC", "PATHEXT", "TEMP", "TMP", "TMPDIR")


def pytest_sessionstart():
    gc.set_threshold(100_000)  # at the usual pace, looking for garbage is a tenth of the run


def pytest_collection_finish():
    gc.freeze()


@pytest.fixture(scope="session")
def homes(tmp_path_factory):
    return tmp_path_factory.mktemp("homes")


@pytest.fixture(autouse=True)
def home(homes, monkeypatch):
    """Every test gets a scratch home and an environment that names no agent's folder."""
    user = Path(tempfile.mkdtemp(dir=homes))  # pytest would list every earlier one, to number it
    for name in list(os.environ):
        if name not in KEPT and not name.startswith(("PYTEST_", "MUSTER_TEST_")):
            monkeypatch.delenv(name)
    monkeypatch.setenv("HOME", str(user))
    monkeypatch.setenv("USERPROFILE", str(user))
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    monkeypatch.setenv("MUSTER_NOTIFY", "off")
    for role in ("AUTHOR", "COMMITTER"):
        monkeypatch.setenv(f"GIT_{role}_NAME", "Test")
        monkeypatch.setenv(f"GIT_{role}_EMAIL", "test@example.com")
    monkeypatch.setenv("TZ", "UTC")
    getattr(time, "tzset", lambda: None)()  # Windows has none
    monkeypatch.chdir(user)
    return Home.find()


@pytest.fixture
def configure(home):
    """Write config.toml."""

    def write(text):
        home.config.mkdir(parents=True, exist_ok=True)
        home.settings_file.write_text(text, encoding="utf-8")

    return write


@dataclass
class Clock:
    now: datetime = datetime(2026, 12, 21, 12, tzinfo=UTC)

    def advance(self, **span):
        self.now += timedelta(**span)


@pytest.fixture
def clock(monkeypatch):
    """Stops the time at noon on Monday 21 December 2026, until `clock.advance(days=1)`."""
    stopped = Clock()
    monkeypatch.setattr(real_clock, "now", lambda: stopped.now)
    return stopped


@pytest.fixture
def muster():
    """Run a command in this process and check its exit code. `.json` is its parsed output."""
    from muster.cli.main import muster as command

    def run(*arguments, stdin=None, code=0):
        result = CliRunner().invoke(command, [*map(str, arguments)], stdin, catch_exceptions=False)
        assert result.exit_code == code, result.output
        if "--json" in arguments and result.stdout:
            result.json = json.loads(result.stdout)
        return result

    return run
