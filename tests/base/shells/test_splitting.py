import json
import shlex
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from muster.base.shells.bash import split_bash
from muster.base.shells.splitting import MAX_DEPTH, MAX_LENGTH, UnreadableCommand, split
from support.bash_tree import commands_in, comparable

CASES = Path(__file__).parents[2] / "guard" / "data" / "cases.jsonl"


def words(text, shell="bash"):
    return [command.words for command in split(text, shell)]


def test_each_command_knows_what_joins_it_to_the_next():
    commands = split("a && b | c || d; e & f\ng\n")
    assert [command.then for command in commands] == ["&&", "|", "||", ";", "&", ";", ""]


def test_a_groups_pipe_and_redirection_go_to_its_last_command():
    first, last, _ = split("{ make && make test; } 2>&1 >log | tail")
    assert (first.then, last.then, last.writes) == ("&&", "|", ["log"])


def test_a_script_given_to_a_shell_takes_the_shells_place():
    first, last, _ = split("sudo bash -c 'make && make test' >log || true")
    assert (first.words, last.then, last.writes) == (["make"], "||", ["log"])


def test_a_substitution_comes_first_and_is_marked_as_captured():
    inner, outer = split('echo "at $(git rev-parse HEAD)"')
    assert (inner.program, inner.captured) == ("git", True)
    assert (outer.words, outer.captured) == (["echo", "at $()"], False)


def test_a_heredoc_is_its_commands_input():
    [command] = split("cat > notes <<-'END'\n\tit's $HOME\n\tEND\n")
    assert (command.stdin, command.writes) == ("it's $HOME\n", ["notes"])


def test_windows_line_ends_still_close_a_heredoc():
    assert words("cat <<EOF\r\nx\r\nEOF\r\nls\r\n") == [["cat"], ["ls"]]


def test_powershell_keeps_backslashes_and_ignores_the_programs_case():
    [command] = split(r'& "C:\Tools\Git.EXE" add .\a, .\b 2>$null', "powershell")
    assert (command.program, command.words[1:]) == ("git", ["add", r".\a", r".\b"])
    assert command.writes == ["$null"]


@pytest.mark.parametrize(
    ("shell", "text"),
    [
        *[("bash", text) for text in ("echo 'a", 'echo "a', "echo $(a", "echo `a", "a )", "${a")],
        *[("powershell", text) for text in ("echo 'a", "if ($a) { b", "<# a", "@'\na")],
        pytest.param("bash", "$(" * 2_000, id="deep"),
        pytest.param("powershell", "(" * (MAX_DEPTH + 1) + ")" * (MAX_DEPTH + 1), id="nested"),
        pytest.param("bash", "a" * (MAX_LENGTH + 1), id="long"),
    ],
)
def test_broken_or_oversized_text_is_refused(shell, text):
    with pytest.raises(UnreadableCommand):
        split(text, shell)


def test_a_broken_inner_script_does_not_hide_the_rest():
    assert words("""bash -c "echo '"; ls""")[-1] == ["ls"]


def test_endless_wrappers_do_not_overflow_the_stack():
    assert len(split("sudo eval " * 2_000 + "ls")) == 1


def agrees_with_tree_sitter(text):
    ours = sorted(filter(None, (comparable(one.words) for one in split_bash(text, 0))))
    return ours == commands_in(text)


def test_tree_sitter_finds_the_same_commands_in_the_guards_cases():
    cases = map(json.loads, CASES.read_text(encoding="utf-8").splitlines())
    texts = [case["command"] for case in cases if case["shell"] == "bash"]
    assert len(texts) > 100
    assert [text for text in texts if not agrees_with_tree_sitter(text)] == []


SIMPLE = st.sampled_from(
    ["git stash -u", "ls -l 'a; b'", 'echo "x && y" -n', "A=1 make -j4 >log", r"grep -e a\;b"]
)
SHAPES = [
    "{0} && {1}", "{0} | {1}", "{0}; {1}", "{0} # it's\n{1}", "( {0} ) || {1}",
    "{{ {0}; }} && {1}", "if {0}; then {1}; fi", "while {0}; do {1}; done",
    'echo "$( {0} )" <( {1} )', "for a in b c; do {0}; done; {1}",
    "case $a in b) {0};; *) {1};; esac", "{0}\ncat <<'EOF'\nit's (\nEOF\n{1}",
]  # fmt: skip


@given(
    st.recursive(
        SIMPLE, lambda s: st.builds(str.format, st.sampled_from(SHAPES), s, s), max_leaves=6
    )
)
def test_tree_sitter_finds_the_same_commands_in_generated_scripts(script):
    assert agrees_with_tree_sitter(script)


TEXT = st.text(st.characters(exclude_characters="\r“”„‘’–—"), max_size=30)


@given(st.lists(TEXT, max_size=4))
def test_any_quoted_text_is_one_word_in_bash(arguments):
    assert words(shlex.join(["say", *arguments])) == [["say", *arguments]]


@given(TEXT)
def test_any_quoted_text_is_one_word_in_powershell(text):
    assert words("say '" + text.replace("'", "''") + "'", "powershell") == [["say", text]]


PIECES = [*" \n;&|<>(){}[]'\"\\`$#@=,^2é", "<<E", "\nE\n", "$(", "((", "@'\n", "\n'@", "<#", ";;"]
PIECES += ["a ", "case ", "in ", "for ", "[[ ", "if ", "bash -c ", "cmd /c ", "pwsh -c ", "env -S "]


@settings(max_examples=300)
@given(
    st.lists(st.sampled_from(PIECES), max_size=14), st.sampled_from(["bash", "powershell", "cmd"])
)
def test_any_text_is_either_split_or_refused(pieces, shell):
    with suppress(UnreadableCommand):
        assert all(one.words or one.redirects for one in split("".join(pieces), shell))
