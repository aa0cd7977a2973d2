"""A real client, in a repository, with Muster's hooks and one blocking rule."""

import json
import os
import subprocess
from pathlib import Path

import pytest

from support.clients import DRIVEN, client_class, fetch
from support.hooks import logged, write

NO_MARKER = {
    "id": "no-marker",
    "mode": "enforce",
    "reason": "That marker must not exist.",
    "instead": "Touch another file.",
    "match": [{"program": "touch", "operands": ["denied.marker"]}],
    "must_match": ["touch denied.marker"],
    "must_not_match": ["touch allowed.marker"],
}


@pytest.fixture(scope="session", params=DRIVEN)
def fetched(request, tmp_path_factory):
    folder = Path(os.environ.get("MUSTER_TEST_CLIENTS") or tmp_path_factory.mktemp("clients"))
    return request.param, fetch(folder, request.param)


@pytest.fixture
def client(fetched, home, muster, monkeypatch):
    shop = home.user / "shop"
    subprocess.run(["git", "init", "--quiet", shop], check=True)
    monkeypatch.chdir(shop)
    client = client_class(fetched[0])(*fetched, home, shop)
    write(home.config / "guard-rules.json", json.dumps({"rules": [NO_MARKER]}))
    muster("hooks", "install", "--agent", client.agent, "--yes")
    yield client
    assert logged(home, "failure") == []
