"""The report, and the stages whose whole work is to say something in it."""

import re

from markdown_it import MarkdownIt

from muster.night.nightly import run_night
from muster.review.today.night_report_items import latest_report, report_sections
from muster.setup.heartbeat import read_heartbeat
from support.logs import Log
from support.model import FakeModel
from support.nights import FACT, make_vault, project


def night(home, *only):
    return {outcome.name: outcome for outcome in run_night(home, only=only)}


def test_no_echo_and_failures_come_first_then_decisions_then_routed_facts(home, clock):
    root = make_vault(home, under_git=False, settings="[backup]\nremote = '~/nowhere.git'\n")
    before = (root / "Billing.md").read_text()
    night(home, "route")
    (root / "Billing.md").write_text(before)  # a sync puts an old copy back
    (root / "_inbox.md").write_text("- Garden has two raised beds\n")
    night(home)
    path = latest_report(home)
    parts = dict(re.findall(r"(?ms)^## (.*?)\n(.*?)(?=^## |\Z)", path.read_text()))
    assert path.name == f"{clock.now.astimezone().date()}.md"
    assert list(parts)[:4] == ["NO ECHO", "Failed", "Needs a decision", "Routed facts"]
    assert FACT in parts["NO ECHO"]
    assert "backup: The push" in parts["Failed"]
    line = int(re.search(r"Garden.md:(\d+)", parts["Routed facts"])[1])
    assert "two raised beds" in (root / "Garden.md").read_text().split("\n")[line - 1]
    assert "Garden.md: +" in parts["Files changed"]
    assert read_heartbeat(home).urgent >= 1


def test_a_fact_is_quoted_as_text_and_a_log_is_not_quoted(home):
    fact = "Billing <img src=x> ![a](http://example.com/b) **bold** `code` a\\b"
    (make_vault(home, under_git=False) / "_inbox.md").write_text(f"- {fact}\n")
    Log(home).user("fix").say("Done, the zebra tests pass.").user("no, the zebra is still broken")
    night(home)
    path = latest_report(home)
    assert not re.search("<(img|a|strong|code)", MarkdownIt().render(path.read_text()))
    assert any(line.text.endswith(fact) for part in report_sections(path) for line in part.lines)
    assert "zebra" not in path.read_text()


def test_the_model_words_the_banner_and_code_stands_in_when_it_cannot(home):
    index = make_vault(home, under_git=False) / "_index" / "projects.md"
    replies = ["Billing moved along.", "word " * 500, "Billing is 97 percent done."]
    fake = FakeModel(home, {"banner": replies[0]})
    assert night(home, "regenerate", "banner")["banner"].status == "ok"
    assert replies[0] in index.read_text()
    for reply, cause in zip(replies[1:], ["500 words", "97"], strict=True):
        fake.will_reply({"banner": reply})
        assert cause in night(home, "regenerate", "banner")["banner"].error
        assert not any(reply.strip() in index.read_text() for reply in replies)


def test_explore_queues_five_blocks_a_month_and_names_projects_with_no_note(home, clock):
    root = make_vault(home, under_git=False)
    for number in range(6):
        (root / f"Plan {number}.md").write_text(project(f"Plan {number}", f"Step {number}"))
    for name in ("billing", "shop"):
        Log(home, session=name, folder=f"/src/{name}", at=clock.now).user(name).store()
    first = night(home, "explore")["explore"]
    assert first.detail == "5 Now blocks queued; 1 active project with no note"
    assert first.findings[-1].startswith("shop has 1 session")
    clock.advance(days=1)
    assert "queued before" in night(home, "explore")["explore"].detail
    clock.advance(days=14)
    assert "Now blocks queued" in night(home, "explore")["explore"].detail


def test_budgets_name_the_largest_sections_and_the_litter_and_trim_nothing(home):
    folder = home.user / ".claude"
    folder.mkdir()
    text = "# Style\nBe brief.\n# Old war stories\n" + "Once upon a time.\n" * 2000
    for name in ("CLAUDE.md", "CLAUDE.md.bak", "on-demand.md"):
        (folder / name).write_text(text)
    load, litter = night(home, "budgets")["budgets"].findings
    assert re.match(r"claude loads 3\d\.\d KB, OVER 25\.\d KB: CLAUDE.md “Old war stories”", load)
    assert litter.endswith("CLAUDE.md.bak")
    assert {path.read_text() for path in folder.iterdir()} == {text}


def test_a_second_run_does_not_hide_the_first_ones_no_echo(home):
    root = make_vault(home, under_git=False)
    before = (root / "Billing.md").read_text()
    night(home, "route")
    (root / "Billing.md").write_text(before)
    night(home)
    night(home)
    assert f"## NO ECHO\n\n- “{FACT}”" in latest_report(home).read_text()


def test_an_error_that_stops_many_stages_is_said_once(home, configure, muster):
    configure("[night\n")
    assert muster("night", code=1).stdout.count("not valid TOML") == 1
    assert latest_report(home).read_text().count("not valid TOML") == 1
