import pytest

from muster.detect.hit import BUILT_IN
from muster.detect.words import language
from muster.detect.words.patterns import check


@pytest.mark.parametrize("code", language.codes())
def test_every_pattern_of_every_detector_is_valid_and_needs_words(code):
    for detector in BUILT_IN:
        rules = language.rules(code, detector)
        assert rules.signals
        own = [*rules.patterns, *(signal.unless for signal in rules.signals)]
        for pattern in filter(None, [*own, rules.unless, rules.not_after, rules.not_under]):
            check(pattern)


def test_other_languages_are_loaded_only_when_they_show():
    assert language.languages_of("I fixed the tornado icon, and the tests pass.") == ["en"]
    assert language.languages_of("Der Fehler ist behoben") == ["en", "de"]
