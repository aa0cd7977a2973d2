"""How the model's hits join the rules' in a stored exchange. They never replace one."""

from collections.abc import Mapping
from dataclasses import replace

from muster.detect.exchange import Exchange
from muster.detect.findings import MODEL_REFUTED, by_model, filled_in_by_the_model
from muster.detect.hit import BUILT_IN, Hit


def beside_the_rules(models: Mapping[str, Hit], rules: Mapping[str, Hit]) -> dict[str, Hit]:
    """Under the model's own names. A refutation needs a claim that one of the two has found."""
    claimed = "claim" in models or "claim" in rules
    return {
        by_model(name): hit._replace(detector=by_model(name))
        for name, hit in models.items()
        if name in BUILT_IN and (claimed or name != "refuted")
    }


def with_models_refutation(exchange: Exchange) -> Exchange:
    hits = exchange.hits
    if MODEL_REFUTED not in hits or exchange.refuted or not exchange.answered:
        return exchange
    return replace(exchange, hits=filled_in_by_the_model(hits))
