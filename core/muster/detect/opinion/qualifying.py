"""The test that a model passes before it reads anything of the person's: it must beat the rules."""

import json
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass
from hashlib import blake2b
from pathlib import Path

from muster.base.change import write_atomically
from muster.base.document import Document
from muster.base.home import private_folder
from muster.detect.accuracy import read_exchanges, score
from muster.detect.detectors import Detectors
from muster.detect.hit import BUILT_IN
from muster.detect.opinion.asking import PROMPT, ask_about
from muster.detect.opinion.quotes import Exhibit
from muster.detect.user_file import UserFile
from muster.model.client import BadReply, Model, ModelUnavailable

TEST = Path(__file__).with_name("entrance-test.jsonl")
PASS_MARK = 0.75
"""The cases are hard for rules, so beating the rules on them is not enough."""


class TurnedAway(ModelUnavailable):
    """The model did not pass."""


@dataclass(frozen=True, slots=True)
class Qualification:
    model: float
    """Mean F1 over the four questions."""
    rules: float
    bad_reply: str = ""

    @property
    def passed(self) -> bool:
        return self.model > self.rules and self.model >= PASS_MARK

    def __str__(self) -> str:
        if self.bad_reply:
            return f"its reply could not be used ({self.bad_reply})"
        return f"it scored {self.model:.2f} and the rules {self.rules:.2f}"


def require_qualified(model: Model, *, retake: bool = False) -> None:
    """Give the test if this model has not had it. `retake` gives a failed one another try."""
    result = qualification(model)
    if not result or (retake and not result.passed):
        result = _take(model)
        kept = json.dumps({"of": _fingerprint(model), **asdict(result)})
        private_folder(model.home.data)
        write_atomically(_record(model), kept.encode(), private=True)
    if not result.passed:
        raise TurnedAway(
            f"{model.name} did not pass the test for a second opinion: {result}. "
            f"A pass is {PASS_MARK} or more, and above the rules",
            hint="It was sent only invented exchanges, and the rules go on alone. "
            "Under [model], set a larger one or turn second_opinion off. "
            "`muster detect --model` gives the test again.",
        )


def qualification(model: Model) -> Qualification | None:
    """How this model did with this prompt. None if it has not taken the test."""
    with suppress(OSError, ValueError, LookupError, TypeError):
        kept = json.loads(_record(model).read_bytes())
        if kept["of"] == _fingerprint(model):
            return Qualification(float(kept["model"]), float(kept["rules"]), kept["bad_reply"])
    return None


def _take(model: Model) -> Qualification:
    cases = [json.loads(line) for line in TEST.read_text("utf-8").splitlines()]
    exhibits = [Exhibit(x["assistant"], x["reply"], x["request"], x.get("call", "")) for x in cases]
    shipped = Detectors(UserFile())
    by_rules = [{hit.detector for hit in shipped.run(*one[:3])} for one in exhibits]
    rules = _mean_f1(by_rules)
    try:
        opinions = ask_about(model, exhibits)
    except BadReply as error:
        return Qualification(0, rules, error.cause)
    return Qualification(_mean_f1([one.hits if one else () for one in opinions]), rules)


def _mean_f1(found: Sequence[Collection[str]]) -> float:
    scores = score(zip(read_exchanges(Document.read(TEST), [*BUILT_IN]), found, strict=True))
    return round(sum(one.f1 or 0 for one in scores.overall.values()) / len(BUILT_IN), 2)


def _record(model: Model) -> Path:
    return model.home.data / "model-test.json"


def _fingerprint(model: Model) -> str:
    own = model.home.config / "prompts" / PROMPT.name
    prompt = (own if own.is_file() else PROMPT).read_bytes()
    return blake2b(ascii((model.name, model.command)).encode() + prompt, digest_size=8).hexdigest()
