"""The substitute is held to RE2 itself, where that is installed."""

import shutil
import subprocess
import sys
import tarfile
import zipfile
from pathlib import Path
from runpy import run_path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from packaging.tags import cpython_tags, mac_platforms

from muster.base import re2_substitute as substitute
from muster.base.re2_in_steps import SteppedPattern

PIECES = [
    *"aAbé’ .^$|*+?()-]{}",
    *[
        r"\b",
        r"\B",
        r"\d",
        r"\D",
        r"\s",
        r"\S",
        r"\w",
        r"\W",
        r"\z",
        r"\A",
        r"\.",
        r"\n",
        r"\pL",
        r"\p{Greek}",
        r"\PL",
        r"\x{e9}",
        r"\x41",
        r"\Qa.\E",
        r"\1",
        r"\Z",
        r"\G",
    ],
    *[
        r"[a-c]",
        r"[^a]",
        r"[]a]",
        r"[a[]",
        r"[\w’]",
        r"[^\s]",
        r"[^\W_]",
        r"[\D]",
        r"[\S]",
        r"[[:alpha:]]",
        r"[^[:space:]é]",
        r"[\pL]",
    ],
    *[
        "(?i)",
        "(?m)",
        "(?s)",
        "(?U)",
        "(?-i)",
        "(?i:",
        "(?:",
        "(?=",
        "(?<!",
        "(?>",
        "{2}",
        "{1,2}",
        "{,2}",
        "{e}",
        "{600}",
    ],
]


def result(engine, pattern, text):
    options = engine.Options()
    options.log_errors = False
    try:
        found = engine.compile(pattern.encode(), options).search(text.encode())
    except engine.error:
        return "refused"
    return found and found.span()


@settings(max_examples=400)
@given(st.lists(st.sampled_from(PIECES), max_size=5), st.text("aAbéÉλ’1 .\n", max_size=6))
def test_it_reads_and_refuses_patterns_as_re2_does(pieces, text):
    # RE2 also finds \B between the bytes of one character.
    if r"\B" not in pieces or text.isascii():
        pattern = "".join(pieces)
        assert result(substitute, pattern, text) == result(
            pytest.importorskip("re2"), pattern, text
        )


@pytest.mark.parametrize("pattern", ["(a{100}){100}", "((a{20}b){20}c){20}", "(" * 5000])
def test_a_pattern_that_would_fill_the_memory_is_refused(pattern):
    assert result(substitute, pattern, "a") == "refused"


@pytest.mark.parametrize(("length", "texts"), [(5_000, 1), (21, 1_000)])
def test_a_pattern_cannot_hang_on_one_text_or_on_many(monkeypatch, length, texts):
    monkeypatch.setattr(substitute, "FIRST_SECONDS", 0.1)
    slow = substitute.compile("(a|aa)+$")
    assert not any(slow.search("a" * length + "!") for _ in range(texts))
    assert slow.search("é aaa".encode()).span() == (3, 6)


@settings(max_examples=400, derandomize=True)
@given(st.lists(st.sampled_from(PIECES), max_size=6), st.text("aAbéÉλ’1 .\n", max_size=6))
def test_searching_in_steps_finds_the_same(pieces, text):
    if (expected := result(substitute, pattern := "".join(pieces), text)) != "refused":
        span = SteppedPattern(pattern).search(text, 0)
        assert (span and tuple(len(text[:at].encode()) for at in span)) == expected


def test_offsets_count_bytes_in_bytes():
    word, text = substitute.compile(b"[a-z]+"), "é ab ’ cd".encode()
    assert [text[slice(*found.span())] for found in word.finditer(text)] == [b"ab", b"cd"]
    assert word.search(text, 5).span() == (10, 12)


def test_a_python_without_re2_trims_redacts_and_matches_alike():
    script = """
import sys
sys.modules["re2"] = None
from muster.detect.words.patterns import PatternSet, find
from muster.logs.trimming import output
token = "ghp_" + "a1B2" * 9
kept, _ = output("é\\n" * 2000 + "3 failed\\n" + "x\\n" * 2000 + token, summaries=True)
assert "3 failed" in kept and "a1B2" not in kept
assert PatternSet(["red", r"\\bgreen$"]).matching("it’s green") == [1]
assert find("gr.en", "it’s green") == (5, 10)
"""
    subprocess.run([sys.executable, "-c", script], check=True)


@pytest.mark.parametrize(
    ("platforms", "asked"),
    [
        (["manylinux_2_31_x86_64", "manylinux_2_28_x86_64"], True),
        (["musllinux_1_2_x86_64"], False),
        (mac_platforms((14, 0), "arm64"), False),
        (mac_platforms((26, 0), "arm64"), True),
        (["win_amd64"], True),
    ],
)
def test_re2_is_asked_for_only_where_it_has_a_wheel(platforms, asked):
    pytest.importorskip("hatchling")
    requirements = run_path(Path(__file__).parents[2] / "hatch_build.py")["requirements"]
    tags = cpython_tags((3, 13), ["cp313"], list(platforms))
    assert ("re2" in requirements({"dependencies": [], "re2": "re2"}, tags)) == asked


def test_what_is_built_here_installs_wherever_its_name_says(tmp_path):
    pytest.importorskip("hatchling")
    root = Path(__file__).parents[2]
    for name in ("pyproject.toml", "hatch_build.py", "README.md"):
        shutil.copy(root / name, tmp_path)
    (tmp_path / "styles").mkdir()
    subprocess.run([sys.executable, "-m", "hatchling", "build"], cwd=tmp_path, check=True)
    [wheel], [source] = tmp_path.glob("dist/*.whl"), tmp_path.glob("dist/*.tar.gz")
    with zipfile.ZipFile(wheel) as built, tarfile.open(source) as archive:
        [asked] = [built.read(name) for name in built.namelist() if name.endswith("/METADATA")]
        [listed] = [archive.extractfile(m).read() for m in archive if m.name.endswith("PKG-INFO")]
    assert (b"Dist: google-re2" in asked) != wheel.name.endswith("none-any.whl")
    assert b"Dist: google-re2" not in listed and b"Dist: regex" in listed
