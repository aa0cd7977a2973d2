"""Places to which an agent writes only in some releases or modes."""

import shutil

import pytest

from support.logs import imported
from support.recordings import counts, recording


@pytest.mark.parametrize(
    ("name", "place"),
    [("claude-1.0", ".config/claude/projects/-shop"), ("gemini-0.72", ".cache/.gemini/tmp")],
)
def test_logs_there_are_found(home, name, place):
    shutil.copytree(recording(name), home.user / place)
    sessions = {turn.session for turn in imported(home)[1]}
    assert len(sessions) == counts(recording(name))["sessions"]
