"""One name finds one thing: in a search, a traceback or an editor's tabs."""

import ast
from collections import defaultdict
from pathlib import Path

from muster.agents.registry import NAMES

ROOT = Path(__file__).parents[1]
CORE = ROOT / "core" / "muster"
SOURCES = [*CORE.rglob("*.py"), *(ROOT / "tui").rglob("*.py")]


def owner(path):
    """Agents' folders mirror each other, so together they count as one place."""
    if path.parent.parent == CORE / "agents" and path.parent.name in NAMES:
        path = CORE / "agents" / "NAME" / path.name
    return path.relative_to(ROOT).as_posix()


def shared(named):
    places = defaultdict(set)
    for name, path in named:
        places[name].add(owner(path))
    return {name: sorted(found) for name, found in places.items() if len(found) > 1}


def follows_a_convention(path):
    is_command = path.parent == CORE / "cli" or path.match("cli/*/group.py")
    of_an_agent = "/agents/NAME/" in owner(path) and path.stem in (
        "profile",
        "reader",
        "wire",
        "hook_setup",
    )
    return is_command or of_an_agent or path.stem in ("__init__", "settings")


def test_no_class_name_is_used_twice():
    classes = (
        (node.name, path)
        for path in SOURCES
        for node in ast.parse(path.read_bytes()).body
        if isinstance(node, ast.ClassDef)
    )
    assert shared(classes) == {}


def test_no_file_name_is_used_twice_but_by_convention():
    assert shared((path.name, path) for path in SOURCES if not follows_a_convention(path)) == {}
