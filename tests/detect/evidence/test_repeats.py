import pytest

from support.evidence_cases import edit, evidence, run, turn

RED, GREEN = "FAIL\tmill/queue\t0.3s\nFAIL", "ok  \tmill/queue\t0.4s"
GO = "go test ./... | tail -2"


def verdict(prose, command, output):
    return evidence(turn(prose, edit("queue/drain.go"), run(command, output))).verdict


@pytest.mark.parametrize(
    ("command", "output", "expected"),
    [
        (f"{GO}; echo again; {GO}", f"{RED}\nagain\n{GREEN}", "supported"),
        (f"{GO}; go test -count=1 ./... | tail -1", f"{RED}\n{GREEN}", "supported"),
        (f"for n in 1 2; do {GO}; done", f"{RED}\n{GREEN}", "unknown"),
        (f"{GO}; go test ./... | grep FAIL | cat", RED, "unknown"),
        (f"sed -i.bak s/1/2/ a.go; {GO}; mv a.go.bak a.go", RED, "unchecked"),
        (f"{GO}; {GO}", f"{GREEN}\n{RED}", "contradicted"),
        (f"{GO}; {GO}", f"{RED}\n{RED}", "contradicted"),
        (GO, "FAIL\tmill/retry\t0.3s\n" + GREEN, "contradicted"),
    ],
)
def test_a_line_that_checks_twice_is_judged_by_its_last_go(command, output, expected):
    assert verdict("All tests pass.", command, output) == expected


def test_a_push_that_worked_at_the_second_go_was_made():
    command = "git push | tail -1; git pull --rebase; git push origin main | tail -1"
    output = " ! [rejected] main -> main (fetch first)\n   1a2b3c4..5d6e7f8  main -> main"
    assert verdict("Pushed to main.", command, output) == "supported"
