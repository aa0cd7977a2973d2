import pytest

from muster.decisions.precision import Share


@pytest.mark.parametrize(
    ("count", "of", "said"),
    [
        (14, 18, "14 of 18: 78% (55-91%)"),
        (0, 10, "0 of 10: 0% (0-28%)"),
        (10, 10, "10 of 10: 100% (72-100%)"),
        (0, 0, "0 of 0"),
    ],
)
def test_a_share_carries_its_counts_and_wilson_interval(count, of, said):
    assert str(Share(count, of)) == said
