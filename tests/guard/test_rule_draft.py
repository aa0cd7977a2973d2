import pytest
from hypothesis import given
from hypothesis import strategies as st

from muster.base.errors import MusterError
from muster.guard.evaluator import Evaluator
from muster.guard.examples import command_and_shell, failures
from muster.guard.rule_draft import draft_rule, essence


def stops(typed, command):
    rule = draft_rule(typed, "Why.", "How.")
    return bool(Evaluator([rule]).matches(*command_and_shell(command)))


@pytest.mark.parametrize(
    ("typed", "stopped", "passed"),
    [
        ("npm publish", "npm --registry r publish --tag next", "npm pack"),
        ("npm install lodash", "npm install -D left-pad lodash", "npm install zod"),
        ("cd infra && tofu apply -auto-approve", "tofu apply x -auto-approve", "tofu apply"),
        (
            "kubectl delete namespace prod-*",
            "kubectl delete namespace prod-eu",
            "kubectl delete pod prod-eu",
        ),
        (
            "kubectl -n prod delete",
            "kubectl delete pod web -n prod",
            "kubectl -n dev delete pod web",
        ),
        ("rm -rf vendor", "sudo rm -f -r dist vendor", "rm -r vendor"),
        ("docker system prune -a", "docker system prune -af", "docker system df -a"),
        ("gh pr merge --admin", "gh pr merge 12 --admin", "gh pr merge 12"),
        ("chmod 777 *", "chmod 777 *", "chmod 777 run.sh"),
        ("PS> Stop-Process -Force", "PS> stop-process -Name node -fo", "PS> Stop-Process 12"),
    ],
)
def test_a_rule_stops_commands_that_hold_the_words_typed(typed, stopped, passed):
    assert (stops(typed, stopped), stops(typed, passed)) == (True, False)


@pytest.mark.parametrize(
    ("logged", "start"),
    [
        ("cd infra && terraform apply -auto-approve", "terraform apply -auto-approve"),
        ("gh pr merge 12 -d --admin", "gh pr merge --admin"),
        ("git -C api rebase main", "git rebase"),
        ("sudo pkill -9 node", "pkill -9"),
        ("deploy --token=private", "deploy --token"),
        ("echo 'open", ""),
    ],
)
def test_a_draft_from_a_log_starts_without_its_particulars(logged, start):
    assert essence(logged, "bash") == start


def test_a_drafted_rule_takes_a_name_that_is_free():
    rule = draft_rule("git stash", "Why.", "How.", taken=["git-stash", "git-stash-2"])
    assert rule.id == "git-stash-3"


@pytest.mark.parametrize(
    ("typed", "instead", "cause"),
    [
        (" ", "How.", "Type the command"),
        ("fly 'deploy", "How.", "cannot be read"),
        ("fly deploy --dry-run", "How.", "preview"),
        ("fly deploy", "Run `fly deploy --now`.", "advises what fly-deploy denies"),
    ],
)
def test_a_draft_that_cannot_work_says_why(typed, instead, cause):
    with pytest.raises(MusterError, match=cause):
        draft_rule(typed, "Why.", instead)


@given(st.text("ab -=*'$/.\n", max_size=16))
def test_whatever_is_typed_gives_a_sound_rule_or_a_message(typed):
    try:
        rule = draft_rule(typed, "Why.", "How.")
    except MusterError:
        return
    assert failures(rule) == []
