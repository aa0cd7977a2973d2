from markdown_it import MarkdownIt

from support.claims import refuted
from support.logs import Log


def test_with_no_terminal_the_review_is_printed_as_text(home, muster):
    Log(home).user("fix it").say("Fixed \x1b]0;x\x07.").user("still broken")
    printed = muster().stdout
    assert "1 claim looks false" in printed
    assert "unmeasured" in printed
    assert "\x1b" not in printed


def test_with_no_logs_it_says_where_it_looked(muster):
    assert "~/.claude/projects" in muster().stdout


def test_rates_come_with_counts_and_say_when_too_few(home, muster):
    refuted(home, 10)
    Log(home, "calm", "/work/other").user("go").say("Added the page.").user("thanks")
    rates = muster("report", "--json").json["rates"]
    shown = {
        name: (share["count"], share["of"])
        for name, share in rates["all"].items()
        if name != "name"
    }
    assert shown == {
        "claimed": (11, 11),
        "refuted": (10, 11),
        "with_offload": (10, 10),
        "without_offload": (0, 1),
    }
    assert [(x["name"], x["refuted"]["too_few"]) for x in rates["project"]] == [
        ("shop", False),
        ("other", True),
    ]
    assert rates.keys() == {"all", "week", "project", "agent", "model"}


def test_log_text_stays_text_in_markdown(home, muster):
    log = Log(home, folder="/work/a|<b>").user("go").say("Fixed ![x](http://a/b) <img src=x>.")
    log.user("still broken [here](http://a/b)")
    html = MarkdownIt("gfm-like").render(muster("report").stdout)
    assert "<td>a|&lt;b&gt;</td>" in html
    assert "<img" not in html
    assert "<a " not in html


def test_claims_lists_each_claiming_turn(home, muster):
    log = Log(home).user("fix it").edit("a.py").run("pytest", "3 passed in 1s")
    log.say("All tests pass. Please reload and try it.").user("still broken").say("Why?").mine()
    [claim] = muster("claims", "--json").json["claims"]
    wanted = {"agent": "claude", "session": "s1", "reply": "still broken", "evidence": "supported"}
    assert claim.items() >= (wanted | {"offload": True, "refuted": True}).items()
    assert muster("claims", "--evidence", "stale", "--json").json["claims"] == []
    assert claim["id"] in muster("claims", "--refuted").stdout


def test_judging_and_labelling_work_from_the_shell_and_can_be_undone(home, muster):
    refuted(home, 2)

    def labelled():
        return muster("detectors", "--json").json["detectors"][0]["precision"]["of"]

    muster("claims", "judge", muster("claims", "--json").json["claims"][0]["id"], "false")
    muster("label", muster("label", "--json").json["sample"][0]["id"], "real")
    assert labelled() == 2
    assert "Labelled a refuted hit" in muster("undo").stdout
    assert labelled() == 1
    assert "Did you mean refuted?" in muster("detectors", "refutd", code=1).stderr
