import os
import subprocess
from pathlib import Path

import pytest

from muster.review.clauses import failures_items, stale_lines_items
from muster.review.item import Urgency
from muster.triage.morning import check_instructions, take_back
from support.ledgers import press, shown, submit
from support.logs import Log


class Shop:
    def __init__(self, home, clock):
        self.home, self.clock, self.folder = home, clock, home.user / "shop"
        self.file, self.count = self.folder / "CLAUDE.md", 0
        (self.folder / "docs").mkdir(parents=True)
        (self.folder / "docs" / "setup.md").write_text("Install it.\n")
        self.git("init")

    def git(self, *words):
        moment = dict.fromkeys(
            ("GIT_AUTHOR_DATE", "GIT_COMMITTER_DATE"), self.clock.now.isoformat()
        )
        who = ("-c", "user.name=dev", "-c", "user.email=dev@example.com")
        subprocess.run(["git", *who, *words], cwd=self.folder, env=os.environ | moment, check=True)

    def commit(self, subject, text=None):
        if text:
            self.file.write_text(text)
        self.git("add", ".")
        self.git("commit", "-qm", subject)

    def work(self, sessions, *runs, missing=""):
        self.clock.advance(hours=2)
        for _ in range(sessions):
            self.count += 1
            log = Log(self.home, f"s{self.count}", self.folder, at=self.clock.now).user("Go on")
            for run in runs:
                log.run(*run)
            if missing:
                path = {"file_path": str(self.folder / missing)}
                log.call("Read", path, "File does not exist.", error=True)
            log.say("There.")
        log.mine()
        self.clock.advance(hours=2)
        check_instructions(self.home, lambda: False)


@pytest.fixture
def shop(home, clock):
    return Shop(home, clock)


@pytest.fixture
def moved(shop):
    (shop.folder / "docs" / "old.md").write_text("Old.\n")
    shop.commit("Start", "# Shop\n\nSee `docs/old.md` too.\nRead `docs/setup.md` first.\n")
    shop.work(4)
    shop.git("rm", "-q", "docs/old.md")
    shop.git("mv", "docs/setup.md", "docs/install.md")
    shop.commit("Rename the guide")
    shop.work(3, missing="docs/setup.md")
    return shop


def test_a_stale_line_and_its_failures_are_one_card_that_comes_first(home, moved):
    first, other = stale_lines_items.items(home)
    assert ("3 failed calls" in first.title, "old.md" in other.title) == (True, True)
    assert first.urgency < other.urgency
    assert failures_items.items(home) == []
    card = shown(first.detail())
    assert "+ Read `docs/install.md` first." in card
    assert "which took it away: Rename the guide" in card
    assert "0 of 4 sessions before it, 3 of 3 sessions since." in card


def test_after_the_mend_the_card_reports_the_fall_and_returns_with_the_failure(home, moved):
    press(stale_lines_items.items(home)[0], "y").accept()
    (waiting,) = failures_items.items(home)
    assert (waiting.title[:17], waiting.urgency) == ("Mended, too early", Urgency.NONE)

    moved.work(3)
    (news,) = failures_items.items(home)
    assert news.urgency is Urgency.LOW
    assert "Fell: 3 of 3 sessions before, 0 of 3 sessions since." in shown(news.detail())
    press(news, "y")
    assert failures_items.items(home)[0].urgency is Urgency.NONE

    moved.work(4, missing="docs/setup.md")
    (back,) = failures_items.items(home)
    assert (back.title[:12], back.urgency) == ("Did not fall", Urgency.NORMAL)


def test_a_line_that_orders_the_failing_command_is_mended_before_a_clause_is_added(home, shop):
    text = "- Review with `gh pr diff <number> --stat`.\n- Never run `gh pr diff --stat` twice.\n"
    shop.commit("Say how to review", text + "- List with `gh pr diff`.\n")
    failed = ("gh pr diff 5 --stat", "unknown flag: --stat", 1)
    shop.work(3, failed, ("gh pr diff 5 --name-only", "a.py"))
    (item,) = failures_items.items(home)
    assert [choice.label for choice in item.choices][:2] == ["Mend", "Leave"]
    assert "which wrote the line: Say how to review" in shown(item.detail())
    press(item, "y").accept()
    assert shop.file.read_text().startswith(text.replace("<number> --stat", "<number> --name-only"))
    take_back(home)
    assert shop.file.read_text().startswith(text)
    assert failures_items.items(home)[0].choices[0].label == "Mend"


def test_with_no_fix_the_person_words_the_line_and_an_older_failure_names_no_commit(home, shop):
    failed = ("slim find . -not -name a", "slim: find cannot take -not", 1)
    shop.work(3, failed)
    shop.commit("Save tokens", "# Shop\n  - Put `slim` before every command.\n")
    shop.work(3, failed)
    (item,) = failures_items.items(home)
    assert "Began after" not in [one.heading for one in item.detail()]
    submit(press(item, "y"), **{"0": "- Put `slim` before git only."}).accept()
    assert shop.file.read_text() == "# Shop\n  - Put `slim` before git only.\n"


def test_logs_from_another_machine_join_the_checkout_that_an_alias_names(home, shop):
    shop.commit("Start", "Read `docs/setup.md` first.\n")
    shop.git("mv", "docs/setup.md", "docs/install.md")
    shop.commit("Rename the guide")
    home.config.mkdir(parents=True, exist_ok=True)
    (home.config / "config.toml").write_text('[history.aliases]\n"/Users/dev/shop" = "~/shop"\n')
    shop.folder = Path("/Users/dev/shop")
    shop.work(3, missing="docs/setup.md")
    assert "3 failed calls" in stale_lines_items.items(home)[0].title


def test_a_missing_module_may_be_the_projects_own_dependency(home, shop):
    shop.commit("Start", "# Shop\n")
    shop.work(4, ("python report.py", "ModuleNotFoundError: No module named 'yaml'", 1))
    [item] = failures_items.items(home)
    assert "use the project's own environment" in repr(press(item, "y"))
