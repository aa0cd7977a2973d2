import json
import os
import sys
from datetime import datetime

import pytest
from tests.support.released import DATA, unpack


@pytest.fixture
def stored():
    """What the release itself printed of the home."""
    return json.loads((DATA / "stored.json").read_text(encoding="utf-8"))


@pytest.fixture
def released(home, stored, clock, monkeypatch):
    """The released home, a moment after the upgrade, from inside its repository."""
    if sys.platform != "linux":
        pytest.skip("its folders are laid out as on Linux")
    unpack(home.user)
    clock.now = datetime.fromisoformat(stored["now"])
    monkeypatch.setenv("PATH", f"{home.user}/bin:{os.environ['PATH']}")
    monkeypatch.chdir(home.user / "src" / "shop")
    return home.user
