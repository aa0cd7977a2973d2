"""What turning the second opinion on would send, going by the stored history."""

import json
from collections import Counter
from math import ceil
from typing import NamedTuple

from muster.base.home import Home
from muster.detect.findings import findings_db
from muster.detect.opinion.asking import EXCHANGES_A_CALL, line_for
from muster.detect.opinion.new_exchanges import exhibit_of, waiting
from muster.model.settings import ModelSettings

DAYS_COUNTED = 30


class Forecast(NamedTuple):
    sample: str
    """The newest exchange, exactly as it would stand in a prompt."""
    exchanges_a_day: int
    calls_a_day: int
    """Means over the latest days that had any."""
    backlog: int
    backlog_calls: int


def forecast(home: Home, settings: ModelSettings) -> Forecast | None:
    """None when there is nothing to send."""
    with findings_db(home) as db:
        queue = waiting(home, db, settings)
        if not queue or not (exhibit := exhibit_of(db, queue[0].turn)):
            return None
    days = [*Counter(one.at[:10] for one in queue).values()][:DAYS_COUNTED]
    return Forecast(
        json.dumps(line_for(exhibit), ensure_ascii=False),
        round(sum(days) / len(days)),
        round(sum(ceil(day / EXCHANGES_A_CALL) for day in days) / len(days)),
        len(queue),
        ceil(len(queue) / EXCHANGES_A_CALL),
    )
