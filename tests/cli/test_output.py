import sys

import pytest

from muster.cli.output import say_table, say_wrapped

LONG = "  ✗ the tests had failed when the agent said that they pass"


@pytest.fixture
def narrow_terminal(monkeypatch):
    def attach():
        monkeypatch.setenv("COLUMNS", "40")
        monkeypatch.setattr(sys.stdout, "isatty", lambda: True)

    return attach


def test_a_pipe_gets_a_line_for_a_line(capsys, monkeypatch):
    monkeypatch.setenv("COLUMNS", "40")
    say_wrapped(LONG)
    say_table(["rule", "reason"], [["stash", LONG]])
    assert capsys.readouterr().out == f"{LONG}\nrule   reason\nstash  {LONG.strip()}\n"


def test_a_terminal_gets_words_that_hang_from_their_mark(capsys, narrow_terminal):
    narrow_terminal()
    say_wrapped(LONG)
    assert capsys.readouterr().out.splitlines()[1] == "    said that they pass"


def test_a_last_column_with_no_room_goes_under_the_others(capsys, narrow_terminal):
    narrow_terminal()
    say_table([], [["git-branch-force-delete", "It deletes commits for good."]])
    assert capsys.readouterr().out == "git-branch-force-delete\n    It deletes commits for good.\n"
