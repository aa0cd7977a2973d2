"""Each detector's hits and measured precision."""

from dataclasses import dataclass
from typing import Any

from muster.base.home import Home
from muster.decisions.precision import Precision, Share
from muster.detect.findings import findings_db, hit_counts
from muster.detect.sample import Sample


@dataclass(frozen=True, slots=True)
class DetectorStanding:
    name: str
    version: str
    hits: int
    precision: Precision


def standings(home: Home) -> list[DetectorStanding]:
    with findings_db(home) as db:
        sample, hits = Sample(home, db), hit_counts(db)
        return [
            DetectorStanding(name, version, hits.get(name, 0), sample.precision(name))
            for name, version in sample.versions.items()
        ]


def standing_data(one: DetectorStanding) -> dict[str, Any]:
    return {
        "name": one.name,
        "version": one.version,
        "hits": one.hits,
        "validated": one.precision.validated,
        "precision": share_data(one.precision.real),
        "missed": share_data(one.precision.missed),
    }


def share_data(share: Share) -> dict[str, Any]:
    return {"count": share.count, "of": share.of, "rate": share.rate, "interval": share.interval}
