import subprocess
import sys

from muster.agents import tail
from support.logs import Log


def test_only_the_end_of_a_long_transcript_is_read_and_it_says_so(home):
    log = Log(home).user("first").run("pytest", "." * 5_000).user("second").say("Fixed.")
    (turn,) = tail.last_turns(log.path, "claude", window=3_000)
    assert (turn.prompt, turn.prose, turn.lossy) == ("second", "Fixed.", True)


def test_a_missing_transcript_has_no_turns(tmp_path):
    assert tail.last_turns(tmp_path / "gone.jsonl", "codex") == []


def test_reading_a_tail_loads_nothing_heavy(home):
    probe = (
        "import pathlib, sys; from muster.agents.tail import last_turns;"
        "[last_turns(pathlib.Path(sys.argv[1]), a) for a in ('claude', 'codex', 'copilot')];"
        "print(*sys.modules)"
    )
    command = [sys.executable, "-c", probe, Log(home).user("hello").path]
    loaded = subprocess.check_output(command, text=True).split()
    assert {"msgspec", "sqlite3", "sqlite_utils", "click"}.isdisjoint(loaded)
