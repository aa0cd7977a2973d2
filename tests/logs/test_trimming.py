import pytest
from hypothesis import given
from hypothesis import strategies as st

from muster.logs import trimming
from support.secrets import SECRETS

NOISE = "compiling one more module\n" * 200


@pytest.mark.parametrize(
    "line",
    [
        "=== 2 failed, 40 passed in 3.1s ===",
        "test result: ok. 12 passed; 0 failed; 0 ignored",
        "Tests run: 9, Failures: 1, Errors: 0, Skipped: 0",
        "Ran 0 tests in 0.000s",
        "FAIL\texample.com/shop/cart\t0.2s",
        "[INFO] BUILD FAILURE",
        "src/a.ts(1,1): error TS2304: Cannot find name",
        "[main 1a2b3c4] Fix the total",
        "   1a2b3c4..5d6e7f8  main -> main",
        "< HTTP/2 502",
        "Production: https://shop.example.com",
    ],
)
def test_a_summary_line_is_kept_from_the_middle_of_long_output(line):
    output, cut = trimming.output(f"{NOISE}\x1b[31m{line}\x1b[0m\n{NOISE}", summaries=True)
    assert cut and f"\n{line}\n" in output and len(output) < 2_500


def test_a_long_message_keeps_both_ends():
    text = trimming.message("first " + "x" * 1_000_000 + " last")
    assert (
        text.startswith("first") and text.endswith("last") and len(text) < trimming.MAX_MESSAGE + 10
    )


@given(st.sampled_from(sorted(SECRETS)), st.integers(0, 400), st.integers(1_500, 2_100))
def test_no_cut_leaves_part_of_a_secret(written, before, after):
    text = f"{'. ' * (before // 2)}{written} {'.' * 3000} {written} {'.' * after}"
    output, _ = trimming.output(text, summaries=True)
    assert SECRETS[written][-6:] not in output


def test_lines_that_show_what_a_script_or_a_hook_ran_survive_the_cut():
    told = ["> eslint . && jest", "pytest.......Passed", "--- FAIL: TestOrder (0.00s)"]
    filler = ["nothing to see here"] * 200
    text, cut = trimming.output("\n".join([*filler, *told, *filler]), summaries=True)
    assert cut
    assert "\n".join(told) in text
