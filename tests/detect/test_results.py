import pytest

from muster.detect.checks.results import result_of
from muster.history.turn import Outcome
from support.evidence_cases import edit, run


@pytest.mark.parametrize(
    ("command", "output", "code", "passed", "line"),
    [
        ("pytest", "..\n9 passed in 0.3s", 0, True, "9 passed in 0.3s"),
        ("pytest | tail -1", "2 failed, 7 passed in 1s", 0, False, "2 failed, 7 passed in 1s"),
        ("pytest | head -1", "test session starts", 0, None, ""),
        ("cat gone.txt", "cat: gone.txt: No such file", 1, False, "cat: gone.txt: No such file"),
        ("grep -r FAIL . | head", "--- FAIL: TestOrder", 0, True, ""),
        ("curl -si localhost:80 | head", "HTTP/1.1 502 Bad Gateway", 0, False, "HTTP 502"),
    ],
)
def test_a_call_ends_as_its_output_shows(command, output, code, passed, line):
    assert result_of(run(command, output, code=code)) == (passed, line)


def test_other_tools_end_as_the_log_says():
    assert result_of(edit()).passed is True
    assert result_of(run("pytest", outcome=Outcome.INTERRUPTED)).passed is None
