from pathlib import Path

import pytest

from muster.ledger.matching import concepts
from muster.ledger.matching.concepts import jargon, mentions, tokens


def situations(text):
    return {name for mention in mentions(tokens(text)) for name in mention.situations}


def test_every_listed_phrase_points_to_its_situation():
    text = Path(concepts.__file__).with_suffix(".txt").read_text(encoding="utf-8")
    entries = [line.split(":") for line in text.replace("\n ", " ").split("\n") if ":" in line]
    unreachable = [
        phrase
        for name, phrases in entries
        if name not in {"common", "everyday", "idioms", "exact"} and not name.startswith("#")
        for phrase in phrases.split()
        if name not in situations(phrase)
    ]
    assert unreachable == []


@pytest.mark.parametrize(
    ("text", "situation"),
    [
        ("it was retried", "retry"),
        ("purging", "destruction"),
        ("send it to prod", "production"),
        ("POST /carts", "endpoint"),
        ("accept --quiet too", "command line"),
        ("a 12GB log", "memory"),
        ("25,000 parcels", "bulk"),
        ("by 9am", "time"),
        ("允许用户上传附件", "uploads"),
    ],
)
def test_endings_phrases_and_signs_point_to_a_situation(text, situation):
    assert situation in situations(text)


@pytest.mark.parametrize(
    ("text", "situation"),
    [
        ("the product list", "production"),
        ("free shipping", "deployment"),
        ("strip the spaces", "payment"),
        ("log in", "logging"),
        ("dependency injection", "dependency"),
    ],
)
def test_a_word_that_only_resembles_jargon_points_nowhere(text, situation):
    assert situation not in situations(text)


def test_jargon_leaves_out_everyday_and_unknown_words():
    assert jargon(tokens("Rebase the walrus branch before migrating")) == ["rebase", "migrating"]
