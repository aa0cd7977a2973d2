import json
import shlex
from dataclasses import replace
from fnmatch import fnmatchcase
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from muster.guard.evaluator import Evaluator
from muster.guard.examples import failures
from muster.guard.rule import Mode, Pattern, Rule
from muster.guard.rule_file import named, shipped_rules
from muster.guard.wildcards import fits, literal

SHIPPED = Evaluator(shipped_rules())


def matched(command, shell="bash", evaluator=SHIPPED):
    return [match.rule.id for match in evaluator.matches(command, shell)]


def rule(*exceptions, **keys):
    return Rule("mine", "Why.", "How.", (Pattern(**keys),), ("a",), ("b",), exceptions=exceptions)


@pytest.mark.parametrize("file", ["cases.jsonl", "hard-cases.jsonl"])
def test_each_case_matches_its_rule_and_no_other(file):
    lines = (Path(__file__).with_name("data") / file).read_text(encoding="utf-8").splitlines()
    cases = list(map(json.loads, lines))
    wrong = [c for c in cases if matched(c["command"], c["shell"]) != [c["rule"]] * bool(c["rule"])]
    assert cases
    assert wrong == []


def test_only_the_root_rule_ships_blocking():
    assert [one.id for one in shipped_rules() if one.mode != "shadow"] == ["rm-recursive-root"]


def test_shipped_rules_pass_their_examples_and_never_advise_what_any_of_them_denies():
    blocking = [replace(one, mode=Mode.ENFORCE) for one in shipped_rules()]
    assert [failure for one in blocking for failure in failures(one, blocking)] == []


def test_advice_that_names_a_denied_command_fails():
    advising = replace(named(list(shipped_rules()), "git-reset-hard"), instead="Run `rm -r ~`.")
    [failure] = failures(advising, shipped_rules())
    assert failure.problem == "advises what rm-recursive-root denies"


def test_a_blocking_rule_comes_first_and_then_the_files_order():
    found = matched("git push -f; rm -r /; git stash")
    assert found == ["rm-recursive-root", "git-stash", "git-push-force"]


@given(st.text(max_size=20), st.sampled_from(["git stash", "rm -rf /", "$(git add .)"]))
def test_a_commit_message_is_never_a_command(noise, danger):
    assert matched(f"git commit -m {shlex.quote(f'{noise}; {danger}')}") == []


@pytest.mark.parametrize(
    ("command", "bypassed"),
    [
        ("git stash # muster-allow", True),
        ("git stash && ls  #Muster-Allow: asked to\n", True),
        ("sudo bash -c 'git stash' # muster-allow", True),
        ("bash <<EOF # muster-allow\ngit stash\nEOF", True),
        ("git stash -m '# muster-allow'", False),
        ("git stash # muster-allowed", False),
        ("git stash # do not muster-allow", False),
        ("# muster-allow\ngit stash", False),
        ("git stash # muster-allow\ngit stash drop", False),
    ],
)
def test_only_a_trailing_comment_bypasses(command, bypassed):
    assert [match.bypassed for match in SHIPPED.matches(command, "bash")] == [bypassed]


@pytest.mark.parametrize(
    ("keys", "hit", "miss"),
    [
        ({"subcommand": ("delete",)}, "kubectl -n a delete b", "kubectl delete b --dry-run=client"),
        ({"options": ("-n=prod",)}, "kubectl get po -n prod", "kubectl get po -n dev"),
        ({"options": ("-auto-approve",)}, "tf apply -auto-approve -chdir=a", "tf apply"),
        ({"operands": ("*prod*",)}, "psql -h db app_prod", "psql -h prod app"),
        ({"subcommand": ("up",), "value_options": ("-e",)}, "x -e dev up", "x -e up down"),
        ({"subcommand": ("Deploy",)}, "fly deploy", "fly deploy -h"),
        ({"command": ("make clean*",)}, "/bin/make clean all", "make all clean"),
    ],
)
def test_a_persons_own_rule_reads_other_programs(keys, hit, miss):
    evaluator = Evaluator([rule(program=(miss.split()[0],), **keys)])
    assert (matched(hit, "bash", evaluator), matched(miss, "bash", evaluator)) == (["mine"], [])


def test_an_exception_covers_only_the_command_that_it_fits():
    evaluator = Evaluator([rule(Pattern(operands=("dev",)), program=("deploy",))])
    assert matched("deploy dev", "bash", evaluator) == []
    assert matched("deploy dev; deploy prod", "bash", evaluator) == ["mine"]


@given(st.text("ab*", max_size=6), st.text("ab*", max_size=8))
def test_wildcards_agree_with_fnmatch(pattern, text):
    assert fits(pattern, text) == fnmatchcase(text, pattern)
    assert fits(literal(pattern), text) == (pattern == text)
