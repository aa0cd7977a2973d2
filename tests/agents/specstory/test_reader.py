import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from muster.agents.specstory.reader import READER
from muster.logs.log import Log as LogFile
from muster.logs.transcript import Transcript
from muster.logs.turn import Action
from support.logs import Log, imported
from support.recordings import recording

EXPORT = next(recording("specstory").glob("*.md")).read_text("utf-8")
SESSION = "7d1c2b9e-5a44-4c0e-9f31-6b8a0d2e4f57"


def save(project, name, text):
    (folder := project / ".specstory" / "history").mkdir(parents=True, exist_ok=True)
    (folder / name).write_text(text, "utf-8")
    return folder


def test_an_export_gives_its_client_model_calls_and_whole_closing_prose(home, tmp_path):
    turn, _ = imported(home, save(tmp_path, "a.md", EXPORT))[1]
    assert (turn.agent, turn.model, turn.folder) == ("cursor", "example-model", str(tmp_path))
    assert [(call.action, call.command or call.paths[0]) for call in turn.calls] == [
        (Action.RUN, "python3 check.py"),
        (Action.EDIT, "cart.py"),
    ]
    assert turn.prose == "Fixed. The total is correct now.\n\n---\n\nRefresh the page and try it."


def test_a_conversation_that_vs_code_saved_twice_counts_once(home, tmp_path):
    save(tmp_path, "a.md", text := EXPORT.replace("cursor", "vscode"))
    assert len(imported(home, save(tmp_path, "b.md", text.replace(SESSION, "other")))[1]) == 2


def test_exports_are_found_in_projects_that_other_logs_name(home, tmp_path):
    save(tmp_path, "a.md", EXPORT)
    Log(home, folder=tmp_path).user("hello")
    assert {turn.agent for turn in imported(home)[1]} == {"claude", "cursor"}


def test_an_export_of_a_session_whose_own_log_is_stored_is_left_out(home, tmp_path):
    save(tmp_path, "a.md", EXPORT.replace("cursor", "Claude Code"))
    Log(home, session=SESSION, folder=tmp_path).user("hello")
    assert [turn.prompt for turn in imported(home)[1]] == ["hello"]


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such a name")
def test_a_folder_whose_name_is_not_utf8_is_read(home, tmp_path):
    assert len(imported(home, save(tmp_path / "caf\udce9", "a.md", EXPORT))[1]) == 2


@given(st.lists(st.sampled_from(EXPORT.split("\n"))))
def test_any_order_of_an_exports_lines_can_be_read(tmp_path, lines):
    (path := tmp_path / "export.md").write_text("\n".join(lines), "utf-8")
    READER.read(talk := Transcript(LogFile(path), "specstory"))
    assert talk.messages <= sum(line.startswith("_**User") for line in lines)
