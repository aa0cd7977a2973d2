import dataclasses
import re
import sys

import pytest

from muster.hooks.precompiled import NEWEST_KNOWN, Precompiled
from muster.setup.hook_command import hook_command
from support.hooks import payload, repository, through_shell, write

pytestmark = pytest.mark.skipif(sys.version_info[:2] > NEWEST_KNOWN, reason="not used there")

PATTERNS = [(r"(?i)(?P<word>é\w+)|(\d{2,})$", 0), (r"^a.(?<!x)b*+", re.M | re.S), ("[一-鿿]+", 0)]


def test_a_pattern_from_the_store_is_the_one_that_re_compiles(home):
    first = Precompiled(str(home.cache))
    for pattern in PATTERNS:
        first.pattern(*pattern)
    first.save()
    saved = [path.stat().st_ino for path in home.cache.iterdir()]

    second = Precompiled(str(home.cache))
    assert [second.pattern(*p) for p in PATTERNS] == [re.compile(*p) for p in PATTERNS]
    assert second.pattern(*PATTERNS[0]).search("an Éclair").lastgroup == "word"
    second.save()
    assert [path.stat().st_ino for path in home.cache.iterdir()] == saved


def test_dataclasses_built_from_the_same_source_keep_their_own_defaults(home, monkeypatch):
    monkeypatch.setattr(dataclasses, "exec", Precompiled(str(home.cache)).execute, raising=False)
    one, two = (dataclasses.make_dataclass("A", [("x", int, n)], frozen=True) for n in (1, 2))
    assert (one().x, two().x) == (1, 2)


def test_a_hook_answers_the_same_with_no_store_a_good_one_and_a_damaged_one(home):
    shop = repository(home)
    write(shop / "docs/agent-memory/known-issues.md", "- The cart test is flaky.\n")
    command = hook_command(home, "claude", "start", "bash", home.user)

    def answer(session):
        return through_shell(command, home.env, payload("claude", "start", shop, session=session))

    cold, warm = answer("s1"), answer("s2")
    [store] = home.cache.glob("precompiled-*")
    store.write_bytes(store.read_bytes().replace(b"self", b"elfs"))
    assert "flaky" in cold
    assert cold == warm == answer("s3")
