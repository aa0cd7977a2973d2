import pytest

from muster.detect import rates
from muster.detect.findings import findings_db
from muster.review.today import trends_items
from support.ledgers import shown


def tally(home, project, agent, model, refuted, answered, week="2026-12-14"):
    row = (f"{project}{model}", week, project, agent, model, 2 * answered, answered, answered)
    with findings_db(home) as db, db:
        db.execute("INSERT INTO tallies VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, 0, 0)", (*row, refuted))


def comparisons(home):
    sections = trends_items.page(home).sections
    return {
        one.heading: shown([one])
        for one in sections
        if one.heading.startswith(("Agents", "Models"))
    }


def test_agents_and_models_are_compared_within_a_project_only(home):
    tally(home, "/work/shop", "claude", "large", 20, 40)
    tally(home, "/work/shop", "claude", "large", 0, 10, week="2026-12-21")
    tally(home, "/work/shop", "codex", "small", 1, 50)
    tally(home, "/work/site", "codex", "small", 90, 100)

    found = comparisons(home)

    assert list(found) == ["Agents in shop", "Models in shop"]
    assert "claude is refuted more often than codex" in found["Agents in shop"]
    assert "large  2026-12-14 to 2026-12-21\n  refuted 20 of 50: 40%" in found["Models in shop"]
    assert "refuted 1 of 50: 2%" in found["Models in shop"]


@pytest.mark.parametrize(
    ("counts", "verdict"), [((8, 40), "No clear difference"), ((9, 9), "Too few answered")]
)
def test_chance_is_not_called_a_difference(home, counts, verdict):
    tally(home, "/work/shop", "claude", "large", 4, 40)
    tally(home, "/work/shop", "codex", "small", *counts)
    assert verdict in comparisons(home)["Agents in shop"]


def test_an_unknown_model_is_no_rival(home):
    tally(home, "/work/shop", "claude", "large", 4, 40)
    tally(home, "/work/shop", "claude", "", 4, 40)
    with findings_db(home) as db:
        assert rates.side_by_side(db, "model") == []
