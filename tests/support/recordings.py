"""Logs recorded from the real clients. tests/agents/README.md describes them."""

import tomllib
from pathlib import Path

_AGENTS = Path(__file__).parents[1] / "agents"


def recordings(agent="*"):
    return sorted(path.parent for path in _AGENTS.glob(f"{agent}/data/*/counts.toml"))


def recording(name):
    (folder,) = (folder for folder in recordings() if folder.name == name)
    return folder


def counts(folder):
    return tomllib.loads((folder / "counts.toml").read_text("utf-8"))
