from muster.decisions.record import undo
from muster.review.item import Urgency
from muster.review.today.night_report_items import items, reports_folder


def test_the_latest_report_waits_on_today_until_it_is_read(home):
    assert items(home) == []
    reports_folder(home).mkdir(parents=True)
    for day in ("2026-12-19", "2026-12-20"):
        (reports_folder(home) / f"{day}.md").write_text(f"# N\n\n## Routed facts\n\n- of {day}\n")
    (item,) = items(home)
    read, open_file = item.choices
    assert item.detail()[0].lines[0].text == "- of 2026-12-20"
    assert open_file.run().path.name == "2026-12-20.md"
    read.run()
    assert items(home)[0].urgency is Urgency.NONE
    undo(home)
    assert items(home)[0].urgency is Urgency.LOW


def test_a_night_that_filed_nothing_asks_for_no_reading(home):
    path = reports_folder(home) / "2026-12-20.md"
    path.parent.mkdir(parents=True)
    routine = "# Night\n\n## Needs a decision\n\nNothing.\n\n## Stages\n\n- budgets, ok\n"
    path.write_text(routine)
    assert items(home)[0].urgency is Urgency.NONE
    path.write_text(f"{routine}  - shop has no note\n\n## Files changed\n\n- index.md: +1 -1\n")
    assert items(home)[0].urgency is Urgency.NONE
    path.write_text(f"{routine}\n## Failed\n\n- backup: the disk is full\n")
    assert items(home)[0].urgency is Urgency.NONE  # the alarm says it
