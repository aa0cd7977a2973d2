import json

import pytest

from muster.agents import person
from support.guard import DEPLOY, ran, seen_live, verdict_on, write_rules
from support.logs import Log


@pytest.fixture
def present(monkeypatch):
    monkeypatch.setattr(person, "absence", lambda env: "")


def row(muster, id):
    return next(one for one in muster("guard", "replay", "--json").json["rules"] if one["id"] == id)


def test_check_answers_each_line_whatever_the_mode(home, muster):
    write_rules(home, {"id": "git-stash", "mode": "off"})
    cases = [
        ("bash", "git stash", "git-stash"),
        ("PowerShell", "git stash; ri -r C:\\", "rm-recursive-root"),
        ("bash", "git stash 'open", None),
        ("fish", "git stash", None),
    ]
    lines = [json.dumps({"id": n, "shell": s, "command": c}) for n, (s, c, _) in enumerate(cases)]
    answers = muster("guard", "check", "--jsonl", stdin="\n".join(lines)).stdout.splitlines()
    assert [*map(json.loads, answers)] == [{"id": n, "rule": c[2]} for n, c in enumerate(cases)]


def test_check_explains_one_command(muster):
    assert "git-push-force would log it" in muster("guard", "check", "git push -f").stdout
    assert muster("guard", "check", "ls", "--json").json == {"rule": None, "matches": []}
    muster("guard", "check", code=2)


def test_replay_and_enforce_work_in_a_bare_home(home, muster):
    assert "needs 10 matches" in muster("guard", "enforce", "git-stash", code=1).stderr
    assert "by choice, not evidence" in muster("guard", "enforce", "git-stash", "--anyway").stdout
    assert (row(muster, "git-stash")["mode"], row(muster, "git-stash")["firings"]) == ("enforce", 0)
    assert muster("guard", "audit", "--json").json == {"bypasses": [], "changes": []}
    assert "Did you mean git-stash" in muster("guard", "enforce", "git-stsh", code=1).stderr


def test_a_rule_graduates_from_the_command_line(home, muster, present):
    ran(Log(home), *["git add -A"] * 10)
    [group] = muster("guard", "firings", "git-add-all", "--json").json["firings"]
    assert "ready to block" in muster("guard", "label", group["id"], "right").stdout
    assert "earned" in muster("guard", "enforce", "git-add-all").stdout


def test_guard_test_fails_on_a_wrong_example(home, muster):
    assert muster("guard", "test", "--json").json["failures"] == []
    write_rules(home, DEPLOY | {"must_match": "fly launch"})
    assert "should match, and does not: fly launch" in muster("guard", "test", code=1).stdout
    assert "fly launch" in muster("guard", "check", "ls").stderr


def test_what_show_prints_is_a_valid_entry(home, muster):
    entry = json.loads(muster("guard", "show", "rm-recursive-root").stdout)
    write_rules(home, entry | {"id": "copy"})
    assert muster("guard", "test", "--json").json["rules"] == 12


def test_the_list_gives_each_rule_with_the_mode_that_it_has_now(home, muster):
    write_rules(home, {"id": "git-stash", "mode": "off"})
    modes = {rule["id"]: rule["mode"] for rule in muster("guard", "list", "--json").json["rules"]}
    assert (len(modes), modes["git-stash"], modes["rm-recursive-root"]) == (11, "off", "enforce")
    assert "It stages everything" in muster("guard", "list").stdout


def test_a_rule_is_added_narrowed_and_removed(home, muster, present):
    ran(Log(home), "fly deploy web", "fly deploy docs")
    add = ("guard", "add", "fly deploy", "--reason", "CI does.", "--instead", "Push a tag.")
    assert "twice in 2 commands" in muster(*add, code=1).stderr
    assert "no confirmed clause L9" in muster(*add, "--clause", "L9", code=1).stderr
    muster(*add, "--yes")
    muster("guard", "except", "fly-deploy", "--operands", "docs", "--yes")
    assert row(muster, "fly-deploy")["firings"] == 1
    muster("guard", "remove", "fly-deploy", "--yes")
    assert verdict_on(home, "fly deploy").rules == []
    assert muster("guard", "audit", "--json").json["changes"] == []


def test_an_agent_that_loosens_a_rule_is_shown_and_cannot_approve_itself(muster):
    muster("guard", "off", "rm-recursive-root")
    muster("guard", "answer", "rm-recursive-root", "yes", code=1)
    assert "went from enforce to off" in muster("guard", "audit").stdout


def test_a_person_answers_for_a_bypass(home, muster, present):
    seen_live(home, "rm -r /opt # muster-allow")
    [bypass] = muster("guard", "audit", "--json").json["bypasses"]
    muster("guard", "answer", bypass["id"], "yes")
    assert muster("guard", "audit", "--json").json["bypasses"] == []


def test_an_agent_cannot_label_its_own_block(home, muster):
    seen_live(home, "rm -r /opt")
    [group] = muster("guard", "firings", "--json").json["firings"]
    muster("guard", "label", group["id"], "right", code=1)
    assert row(muster, "rm-recursive-root")["right"] == 0


def test_the_bare_command_is_replay(muster):
    assert muster("guard", "--json").json == muster("guard", "replay", "--json").json


def test_an_exception_that_breaks_an_example_says_so(muster):
    said = muster("guard", "except", "git-push-force", "--options", "-f", code=1).stderr
    assert "Warning: Its example should match, and does not: git push -f" in said
