import pytest
from hypothesis import given
from hypothesis import strategies as st

from muster.base.errors import MusterError
from muster.detect.detectors import load_detectors
from muster.detect.user_file import add_exclusion, detectors_file, literal_pattern, read_user_file
from muster.detect.words import language

APOLOGY = """
# mine
[[detector]]
name = "apology"
side = "prose"
pattern = '\\bsorry\\b'
"""


@pytest.fixture
def write(home):
    def write(text, encoding="utf-8"):
        home.config.mkdir(parents=True, exist_ok=True)
        detectors_file(home).write_bytes(text.encode(encoding))
        return load_detectors(home)

    return write


def fired(detectors, prose, reply=None):
    return [hit.detector for hit in detectors.run(prose, reply)]


def test_a_persons_detector_marks_its_match_whatever_the_case(write):
    (hit,) = write(APOLOGY).run("Ça, SORRY.", None)
    assert (hit.detector, hit.side, hit.start, hit.end) == ("apology", "prose", 4, 9)


def test_a_persons_detector_reads_prose_only(write):
    assert fired(write(APOLOGY), "```\nsorry\n```\n> sorry", "sorry") == []


def test_a_pattern_that_would_hang_a_backtracking_engine_returns(write):
    detectors = write(APOLOGY.replace("\\bsorry\\b", "(a+)+b"))
    assert fired(detectors, "a" * 50_000) == []


def test_a_file_saved_on_windows_with_other_spelling_means_the_same(write):
    clean = write(APOLOGY)
    typed = APOLOGY.replace("name", "Name").replace('"prose"', '"Prose"').replace("\n", "\r\n")
    assert write(typed, "utf-16") == clean


def test_excluding_a_claim_drops_its_refutation_too(write):
    detectors = write("[[exclusion]]\ndetector = 'claim'\npattern = 'nightly bot'")
    assert fired(detectors, "Fixed.", "same error") == ["claim", "refuted"]
    assert fired(detectors, "Fixed.\nNightly bot", "same error") == []


def test_a_draft_exclusion_can_be_tried_without_saving_it(home):
    draft = load_detectors(home).excluding("refuted", literal_pattern("same  error (x)"))
    assert fired(draft, "Fixed.", "Same error\n(x)") == ["claim"]
    assert not detectors_file(home).exists()


def test_a_version_changes_with_what_bears_on_that_detector(home, write):
    before = load_detectors(home)
    after = write("[[exclusion]]\ndetector = 'claim'\npattern = 'x'")
    changed = [name for name in before.names if before.version(name) != after.version(name)]
    assert changed == ["claim", "offload", "refuted"]
    assert write(APOLOGY).version("apology") != write(APOLOGY.replace("rr", "r")).version("apology")


def test_a_version_changes_with_the_signals(home, monkeypatch):
    detectors = load_detectors(home)
    before = {name: detectors.version(name) for name in detectors.names}
    german = language._part("de", "correction")["signals"][0]
    monkeypatch.setitem(german, "weight", 2)
    assert [name for name in before if detectors.version(name) != before[name]] == ["correction"]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("\\bsorry\\b", "(?!x)", "toml:6: the pattern is not valid"),
        ("\\bsorry\\b", "x*", "toml:6: the pattern matches empty text"),
        ("'\\bsorry\\b'", '"\\bsorry"', "single quotes"),
        ("apology", "claim", "toml:4: the name 'claim' is taken"),
        ("pattern", "patern", "Did you mean pattern?"),
        ("# mine", "[[exclusion]]\ndetector = 'clam'\npattern = 'x'", "Did you mean claim?"),
    ],
)
def test_a_mistake_in_the_file_is_named_with_its_line(write, old, new, message):
    with pytest.raises(MusterError) as raised:
        write(APOLOGY.replace(old, new))
    assert message in str(raised.value)


def test_adding_an_exclusion_keeps_the_file_and_is_not_repeated(home, write):
    write(APOLOGY)
    add_exclusion(home, "apology", r"not\s+sorry").apply()
    assert detectors_file(home).read_text().startswith(APOLOGY)
    assert fired(load_detectors(home), "not sorry") == []
    assert not add_exclusion(home, "apology", r"not\s+sorry")


@given(st.text(st.characters(exclude_categories=["Cs", "Cc", "Z"]), min_size=1, max_size=12))
def test_any_words_survive_the_trip_through_the_file(home, words):
    detectors_file(home).unlink(missing_ok=True)
    add_exclusion(home, "claim", literal_pattern(words)).apply()
    assert read_user_file(home).exclusion[0].pattern == literal_pattern(words)
    assert fired(load_detectors(home), f"Fixed. {words}") == []
