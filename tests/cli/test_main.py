import subprocess
import sys

import click

from muster.cli.main import muster as root


def every_command(context):
    yield context
    if isinstance(group := context.command, click.Group):
        for name in group.list_commands(context):
            yield from every_command(click.Context(group.get_command(context, name), context, name))


def test_every_top_level_command_shows_examples():
    contexts = [
        c
        for c in every_command(click.Context(root, **root.context_settings))
        if not (c.parent and c.parent.parent)
    ]
    assert len(contexts) > 25
    assert [c.command_path for c in contexts if "Example" not in c.get_help()] == []


def test_help_loads_no_command():
    probe = (
        "import atexit, sys; from muster_tui.launch import main;"
        "atexit.register(lambda: print(*sys.modules)); main()"
    )
    loaded = subprocess.check_output([sys.executable, "-c", probe, "--help"], text=True).split()
    assert "doctor" in loaded
    assert {"rich", "textual", "sqlite3", "muster.base.home"}.isdisjoint(loaded)


def test_a_misspelt_command_gets_a_suggestion(muster):
    assert "Did you mean 'ledger'?" in muster("legder", code=2).stderr


def test_the_shell_completes_commands(monkeypatch):
    monkeypatch.setenv("_MUSTER_COMPLETE", "bash_complete")
    monkeypatch.setenv("COMP_WORDS", "muster guard re")
    monkeypatch.setenv("COMP_CWORD", "2")
    offered = subprocess.check_output([sys.executable, "-m", "muster"], text=True)
    assert "plain,replay" in offered.split()
