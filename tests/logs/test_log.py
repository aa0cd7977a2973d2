"""Bad input, each time between two healthy turns that must survive."""

import json

import pytest
import zstandard
from hypothesis import given
from hypothesis import strategies as st

from muster.logs import log as log_file
from muster.logs import salvage
from support.logs import Log, imported


def record(content=b'"odd"', extra=b""):
    return b'{"type":"user","uuid":"x","sessionId":"s1",%s"message":{"content":%s}}' % (
        extra,
        content,
    )


GOOD = record()
CASES = {
    "half written": (GOOD[:30], None, 1),
    "blank": (b"  ", None, 0),
    "two records joined": (b'{"type":"mode"}' + GOOD, "odd", 0),
    "a whole record after a torn one": (GOOD[:-9] + GOOD, "odd", 1),
    "raw line ends in a string": (record(b'"o\nd\nd"'), "o\nd\nd", 0),
    "pretty printed": (json.dumps(json.loads(GOOD), indent=2).encode(), "odd", 0),
    "raw NUL in a string": (record(b'"o\0dd"'), "o\0dd", 0),
    "escaped NUL": (record(b'"o\\u0000dd"'), "o\0dd", 0),
    "invalid UTF-8": (record(b'"o\xffdd"'), "o\ufffddd", 0),
    "invalid UTF-8 in a skipped field": (record(extra=b'"a":"\xff",'), "odd", 0),
    "a Windows code page": (record(b'"caf\xe9"'), "café", 0),
    "lone surrogate": (record(b'"\\ud83dodd\\ud83d\\ude00"'), "\ufffdodd😀", 0),
    "lone surrogate in a skipped field": (record(extra=b'"a":"\\ud83d",'), "odd", 0),
    "raw U+2028": (record('"o\u2028dd"'.encode()), "o\u2028dd", 0),
    "NULs before the record": (b"\0\0\0" + GOOD, "odd", 0),
    "byte-order mark": (b"\xef\xbb\xbf" + GOOD, "odd", 0),
    "NaN": (record(extra=b'"a":NaN,'), "odd", 0),
    "a huge integer": (record(extra=b'"timestamp":%d,' % 2**64), "odd", 0),
    "null for a string": (record(extra=b'"cwd":null,'), "odd", 0),
    "a message that is no object": (b'{"type":"user","message":7}', None, 1),
    "a list": (b"[1, 2]", None, 1),
    "nesting past any limit": (record(b"[" * 200_000 + b"]" * 200_000), None, 1),
    "an unknown type": (b'{"type":"from-the-future","message":7}', None, 0),
}


@pytest.mark.parametrize(("line", "prompt", "skipped"), CASES.values(), ids=CASES)
def test_an_odd_line_is_read_or_named_and_the_rest_is_imported(home, line, prompt, skipped):
    log = Log(home).user("before").raw(line + b"\n").user("after")
    run, turns = imported(home)
    assert [turn.prompt for turn in turns] == ["before", *filter(None, [prompt]), "after"]
    assert run.skipped_records == skipped
    assert [(problem.path, problem.line) for problem in run.problems] == [
        (str(log.path), 2)
    ] * skipped


def test_a_line_over_the_limit_is_named_and_the_next_is_read(home, monkeypatch):
    monkeypatch.setattr(log_file, "MAX_LINE", 2_000_000)
    Log(home).user("before").user("x" * 3_000_000).user("after")
    run, turns = imported(home)
    assert [turn.prompt for turn in turns] == ["before", "after"]
    assert run.problems[0].line == 2 and "over the limit" in run.problems[0].reason


def test_a_50_mb_line_is_imported(home):
    (turn,) = Log(home).user("test").run("cat big", "x" * 50_000_000 + "\n1 passed").store()
    assert turn.calls[0].cut and turn.calls[0].output.endswith("1 passed")


@given(st.text(st.sampled_from('a"\\\né😀u'), max_size=200), st.booleans())
def test_a_huge_string_loses_only_its_middle(monkeypatch, text, escaped):
    monkeypatch.setattr(salvage, "_STRING_END", 40)
    line = json.dumps({"a": text, "b": "whole"}, ensure_ascii=escaped).encode()
    left = json.loads(salvage.shortened(line))
    assert left["b"] == "whole" and text.startswith(left["a"][:3])
    ends = ((left["a"][:cut], left["a"][cut:]) for cut in range(len(text) + 1))
    assert any(text.startswith(head) and text.endswith(tail) for head, tail in ends)


def test_a_log_goes_on_from_the_right_place_after_a_shortened_line(home):
    log = Log(home).user("a line\n" * 1_500_000).user("second")
    log.store()
    run, turns = imported(home, log.say("Done.").path)
    assert (run.skipped_records, [turn.prose for turn in turns]) == (0, ["", "Done."])


def test_a_damaged_archive_is_named(home):
    log = Log(home).user("hello")
    log.path.write_bytes(zstandard.compress(log.path.read_bytes())[:9] + b"\xff" * 99)
    Log(home, "s2").user("healthy")
    run, turns = imported(home)
    assert (run.unreadable_files, [turn.prompt for turn in turns]) == (1, ["healthy"])


@given(st.lists(st.binary(max_size=30) | st.integers(0, len(GOOD)).map(lambda n: GOOD[:n])))
def test_whole_records_survive_any_rubbish_between_them(tmp_path, rubbish):
    lines = [b'{"n":%d}\n%s\n' % (n, junk) for n, junk in enumerate(rubbish)]
    (path := tmp_path / "log").write_bytes(b" " * 200 + b"\n" + b"".join(lines))
    found = [record["n"] for record in log_file.Log(path).records() if "n" in record]
    assert found == list(range(len(rubbish)))
