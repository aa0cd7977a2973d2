from muster.decisions.precision import Judgement
from muster.detect.findings import findings_db, turns_hit
from muster.detect.sample import Sample
from muster.mine.mining import mine
from muster.review.claims import episodes_items as claims
from muster.triage.sample_questions import label
from support.claims import refuted
from support.logs import Log


def ask(home, question):
    with findings_db(home) as db:
        return question(Sample(home, db))


def still_asked(home):
    return [drawn for drawn in ask(home, Sample.today) if drawn.judgement is None]


def precision(home, detector="refuted"):
    return ask(home, lambda sample: sample.precision(detector))


def label_the_day(home):
    asked = still_asked(home)
    for drawn in asked:
        label(home, drawn.detector, drawn.turn, Judgement.REAL)
    return asked


def test_ten_a_day_until_validated_and_then_no_more(home, clock):
    refuted(home, 30)
    days = []
    while asked := label_the_day(home):
        assert still_asked(home) == []
        days.append(asked)
        clock.advance(days=1)
    assert max(map(len, days)) == 10
    assert sum(x.detector == "refuted" for day in days for x in day) == 20
    assert str(precision(home)) == "real in 20 of 20: 100% (84-100%)"


def test_turns_that_did_not_fire_are_drawn_too_and_count_as_misses(home):
    Log(home, "calm").user("go").say("Fixed it.").user("hm, the page looks like yesterday's").mine()
    assert ("refuted", False) in [(x.detector, x.fired) for x in label_the_day(home)]
    assert (precision(home).missed.count, precision(home).real.of) == (1, 0)


def test_only_a_drawn_hit_counts_whichever_pane_answers_it(home):
    refuted(home, 30)
    drawn = ask(home, lambda sample: sample.needed("refuted"))
    items = {item.id: item for item in claims.items(home)}
    items[next(turn for turn in items if turn not in drawn)].choices[0].run()
    assert precision(home).real.of == 0
    items[drawn[-1]].choices[1].run()
    assert (precision(home).real.count, precision(home).real.of) == (0, 1)


def test_a_changed_detector_reruns_and_labels_survive_with_their_version(home):
    refuted(home, 3)
    with findings_db(home) as db:
        for turn in turns_hit(db, "claim"):
            label(home, "claim", turn, Judgement.REAL)
    home.config.mkdir(parents=True)
    (home.config / "detectors.toml").write_text(
        '[[exclusion]]\ndetector="claim"\npattern="widget1"'
    )
    mine(home)
    assert precision(home, "claim").real.of == 2
    versions = ask(
        home, lambda sample: {x.version for x in sample.labels} | {sample.versions["claim"]}
    )
    assert len(versions) == 2
    (home.config / "detectors.toml").unlink()
    mine(home)
    assert precision(home, "claim").real.of == 3
