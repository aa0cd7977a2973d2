"""What is kept with a call besides its output: the remark after it, and an edit's assertions."""

import pytest

from muster.agents.tail import last_turns
from muster.logs.edit_effects import assertions
from muster.logs.tool_actions import in_patch
from muster.logs.transcript import MAX_REMARK
from muster.logs.turn import Action, Assertions, Outcome
from support.logs import Log, files_holding


def test_a_call_keeps_what_was_said_before_the_next(home):
    log = Log(home).user("fix it").say("Looking.").run("pytest", "1 failed", code=1)
    log.store()
    log.say("That one fails on main too.").say("On to lint.").run("ruff check").say("Done.")
    log.user("thanks").say("One more look.").run("ls")
    for first, _ in (log.store(), last_turns(log.path, "claude")):
        remarks = [call.remark for call in first.calls]
        assert remarks == ["That one fails on main too.\n\nOn to lint.", ""]
        assert first.prose == "Done."


def test_a_remark_is_redacted_and_bounded(home):
    secret = "ghp_" + "a1B2" * 9
    said = f"The token {secret} is old. {'More words. ' * 900}The end."
    (turn,) = Log(home).user("go").run("ls").say(said).run("pwd").store()
    assert turn.calls[0].remark.endswith("The end.")
    assert len(turn.calls[0].remark) < MAX_REMARK + 10
    assert not files_holding(home, secret)


@pytest.mark.parametrize(
    ("tool", "given", "action", "command"),
    [
        ("mcp__code__execute_shell_command", {"command": "pytest"}, Action.RUN, "pytest"),
        ("mcp__box__ctx_execute", {"language": "shell", "code": "make"}, Action.RUN, "make"),
        ("mcp__box__batch_execute", {"commands": [{"command": "a"}, "b"]}, Action.RUN, "a\nb"),
        ("mcp__box__runBash", {"script": "make"}, Action.RUN, "make"),
        ("mcp__box__ctx_execute", {"language": "python", "code": "1"}, Action.OTHER, ""),
        ("mcp__page__execute_script", {"script": "alert(1)"}, Action.OTHER, ""),
        ("mcp__redis__execute", {"command": "GET a"}, Action.OTHER, ""),
        ("SlashCommand", {"command": "/review"}, Action.OTHER, ""),
        ("mcp__files__write_file", {"path": "a.py", "content": "1"}, Action.EDIT, ""),
        ("mcp__code__replace_symbol_body", {"relative_path": "a.py"}, Action.EDIT, ""),
        ("mcp__hub__create_or_update_file", {"path": "a.py", "repo": "r"}, Action.OTHER, ""),
        ("mcp__files__read_text", {"path": "a.py"}, Action.OTHER, ""),
    ],
)
def test_other_tools_are_known_by_their_name_and_input(home, tool, given, action, command):
    (turn,) = Log(home).user("go").call(tool, given).store()
    assert (turn.calls[0].action, turn.calls[0].command) == (action, command)


def test_a_command_behind_a_server_fails_by_the_code_that_it_reports(home):
    told = '{"stdout": "1 failed", "return_code": 1}'
    (turn,) = Log(home).user("go").call("mcp__a__shell", {"command": "pytest"}, told).store()
    assert (turn.calls[0].outcome, turn.calls[0].exit_code) == (Outcome.FAILED, 1)


@pytest.mark.parametrize(
    ("path", "old", "new", "counts"),
    [
        ("tests/a.py", "assert a == 1\nassert b == 2", "assert a == 1", {"removed": 1}),
        ("test_a.py", "assert a == 1", "# assert a == 1", {"removed": 1}),
        ("test_a.py", "assert a == 1", "assert a is not None", {"weakened": 1}),
        ("a.spec.ts", "expect(a).toBe(1)", "expect(a).toBeDefined()", {"weakened": 1}),
        ("a_test.go", 'func TestA(t) {\nt.Fatal("a")', "", {"removed": 1}),
        ("src/a.rs", "", "#[test]\nassert_eq!(a, 1);", {"added": 1}),
        ("tests/a.rs", 'let a = b.expect("there");', "", None),
        ("test_a.py", "assert a == 1", "assert a == 2", None),
        ("src/latest.py", "assert a == 1", "", None),
        ("tests/README.md", "assert a == 1", "", None),
    ],
)
def test_an_edit_counts_what_it_did_to_assertions(home, path, old, new, counts):
    given = {"file_path": path, "old_string": old, "new_string": new}
    log = Log(home).user("go").call("Edit", given)
    for (turn,) in (log.store(), last_turns(log.path, "claude")):
        assert turn.calls[0].assertions == (counts and Assertions(**counts))


def test_a_file_written_over_is_compared_with_what_it_held(home):
    given = {"file_path": "test_a.py", "content": "assert a == 1"}
    result = {"structuredPatch": [{"lines": [" assert a == 1", "-assert b == 2"]}]}
    (turn,) = Log(home).user("go").call("Write", given, toolUseResult=result).store()
    assert turn.calls[0].assertions == Assertions(removed=1)


def test_an_assertion_that_a_patch_moves_is_not_removed():
    patch = "*** Update File: test_a.py\n-assert a == 1\n-assert b == 2\n"
    patch += "*** Add File: test_b.py\n+assert b == 2\n*** Update File: a.py\n-assert c\n"
    assert assertions(in_patch(patch)) == Assertions(removed=1)


@pytest.mark.parametrize(
    ("path", "old", "new", "cosmetic"),
    [
        ("a.py", "# old\nx = 1", "# new\n\nx = 1  # why", True),
        ("a.ts", "/** Old. */\nf()", "/**\n * New.\n */\nf()", True),
        ("a.py", "x = 1", "# x = 1", False),
        ("a.py", "x = 1", "    x = 1", False),
        ("a.py", 'x = "a # b"', 'x = "a # c"', False),
        ("a.c", "#define A 1", "#define A 2", False),
        ("a.go", "//go:build linux", "//go:build windows", False),
        ("a.py", "", "# a whole file", False),
    ],
)
def test_an_edit_is_cosmetic_when_only_comments_change(home, path, old, new, cosmetic):
    given = {"file_path": path, "old_string": old, "new_string": new}
    (turn,) = Log(home).user("go").call("Edit", given).store()
    assert turn.calls[0].cosmetic is cosmetic


def test_a_check_of_a_tests_set_up_is_no_assertion():
    lines = 't.Fatalf("cannot open: %v", err)\nt.Fatalf("want no error, got %v", err)'
    assert assertions([("a_test.go", lines, "")]) == Assertions(removed=1)


def test_a_rerun_has_the_command_that_it_repeats(home):
    log = Log(home).user("go").run("make test", "ok\n[rerun: b1]").run("ls", "a\n[rerun: b2]")
    (turn,) = log.call("Bash", {"rerun": "b1"}, "ok").store()
    assert turn.calls[-1].command == "make test"
