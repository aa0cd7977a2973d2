import subprocess
import sys

import pytest

from muster.guard.rule_file import rules_path
from support.guard import DEPLOY, verdict_on, write_rules

BLOCKING = DEPLOY | {"mode": "enforce"}


def test_a_shadow_rule_matches_without_denying(home):
    verdict = verdict_on(home, "git stash")
    assert ([rule.id for rule in verdict.rules], verdict.denial) == (["git-stash"], "")


def test_a_denial_gives_the_reason_and_the_alternative(home):
    write_rules(home, BLOCKING)
    denial = verdict_on(home, "fly deploy").denial
    assert DEPLOY["reason"] in denial
    assert DEPLOY["instead"] in denial


def test_a_bypass_is_one_only_when_it_lifts_a_block(home):
    lifted = verdict_on(home, "rm -r /opt # muster-allow")
    assert (lifted.denied, lifted.bypassed) == (None, True)
    assert not verdict_on(home, "git stash # muster-allow").bypassed


def test_an_unreadable_command_gets_no_opinion(home):
    verdict = verdict_on(home, "rm -r / 'oops")
    assert (verdict.denied, verdict.unparsed) == (None, True)


def test_an_edit_by_hand_counts_at_once(home):
    assert verdict_on(home, "rm -r /").denied
    write_rules(home, {"id": "rm-recursive-root", "mode": "off"})
    assert verdict_on(home, "rm -r /").rules == []
    rules_path(home).unlink()
    assert verdict_on(home, "rm -r /").denied


def test_a_broken_file_leaves_the_last_good_rules_in_force_and_says_so(home):
    write_rules(home, BLOCKING)
    verdict_on(home, "ls")
    rules_path(home).write_text("{")
    for _ in range(2):
        verdict = verdict_on(home, "fly deploy")
        assert verdict.denied.id == "no-deploy"
        assert "not valid JSON" in verdict.error


def test_with_no_good_rules_remembered_the_shipped_ones_apply(home):
    rules_path(home).mkdir(parents=True)
    verdict = verdict_on(home, "rm -r /")
    assert verdict.denied
    assert "not a regular file" in verdict.error


@pytest.mark.parametrize("content", [b"", b"garbage", b"N"])
def test_a_damaged_cache_is_rebuilt(home, content):
    verdict_on(home, "ls")
    next(home.cache.iterdir()).write_bytes(content)
    assert verdict_on(home, "rm -r /").denied


def test_it_works_where_no_cache_can_be_written(home):
    home.cache.parent.mkdir(parents=True)
    home.cache.write_text("in the way")
    assert verdict_on(home, "rm -r /").denied


def test_a_rule_for_one_project_applies_only_there(home):
    write_rules(home, BLOCKING | {"projects": ["Shop"]})
    assert verdict_on(home, "fly deploy", folder="/work/shop").denied
    assert not verdict_on(home, "fly deploy", folder="/work/blog").rules


def test_with_a_warm_cache_it_imports_no_library(home):
    verdict_on(home, "ls")
    probe = (
        "import sys; before = set(sys.modules); from muster.guard.live import judge;"
        "assert judge(*sys.argv[1:], 'cmd /c rd /s C:/', 'powershell', '/').denied;"
        "print(*set(sys.modules) - before)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", probe, home.config, home.cache]).split()
    assert [name for name in loaded if not name.startswith(b"muster")] == []
