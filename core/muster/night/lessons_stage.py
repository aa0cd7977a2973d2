"""The stage in which the model groups confirmed mistakes by cause, and drafts their lessons."""

from muster.base.text import count
from muster.decisions.record import latest
from muster.detect.episodes.episode import episodes_of
from muster.detect.findings import findings_db
from muster.detect.opinion.consent import Visible, is_on
from muster.detect.opinion.qualifying import TurnedAway, require_qualified
from muster.detect.opinion.stored import standing_corrections
from muster.detect.sample import Sample
from muster.lessons import by_cause
from muster.model.client import ModelFailed
from muster.night.stage import Night, Skipped, raise_failures
from muster.triage.verdicts import verdicts

CALLS_A_NIGHT = 3


def lessons(night: Night) -> str:
    home = night.home
    if not is_on(home):
        raise Skipped("the second opinion is off")
    if not by_cause.room_this_week(home):
        raise Skipped(f"{by_cause.A_WEEK} lessons wait already, or were drafted this week")
    if not (projects := _open_cases(night)):
        raise Skipped("no new confirmed mistakes to compare")
    night.unless_dry(f"have the model compare the mistakes of {count(len(projects), 'project')}")
    if (model := night.model) is None:
        raise Skipped("no model is set")
    try:
        require_qualified(model)
    except TurnedAway:
        raise Skipped("the model did not pass the test for a second opinion") from None
    if not (calls := min(CALLS_A_NIGHT, model.settings.max_calls - model.calls)):
        raise Skipped("the model's calls for tonight are spent")
    compared, drafted, failures = 0, 0, []
    for cases in projects[:calls]:
        if not by_cause.room_this_week(home):
            break
        try:
            made, refused = by_cause.draft_lessons(home, model, cases)
        except ModelFailed as error:
            failures.append(error.message)
            continue
        compared, drafted = compared + len(cases), drafted + len(made)
        night.findings += [f"A lesson of the model's was turned away: {why}" for why in refused]
    raise_failures(failures)
    return f"{count(compared, 'mistake')} compared, {count(drafted, 'lesson')} drafted"


def _open_cases(night: Night) -> list[list[by_cause.Case]]:
    home = night.home
    if not home.history_db.exists():
        return []
    given = latest(home, "claim")
    with findings_db(home) as db:
        labels = Sample(home, db).labels
        judged = episodes_of(db, {*given, *(label.turn for label in labels)})
        right = verdicts(judged, given, labels).right
        confirmed = [episode for episode in judged if right.get(episode.id)]
        return by_cause.open_cases(
            home, confirmed, standing_corrections(db), Visible(home, db).may_see
        )
