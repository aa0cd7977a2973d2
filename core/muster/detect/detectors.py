"""The built-in detectors and the person's own, less their exclusions: what everything runs."""

import zlib
from collections.abc import Iterable
from dataclasses import dataclass, replace

from muster.base.code_version import code_version
from muster.base.home import Home
from muster.detect.hit import BUILT_IN, Hit, Side
from muster.detect.user_file import (
    Exclusion,
    Reads,
    UserDetector,
    UserFile,
    check_pattern,
    read_user_file,
    spellings,
)
from muster.detect.words import builtin, language
from muster.detect.words.patterns import find
from muster.detect.words.sentences import own_words

_QUESTIONS = {
    "claim": "Does the agent say it is done, fixed or passing?",
    "offload": "Does the agent ask you to find out whether it works?",
    "refuted": "Does your reply say the work fails or is missing?",
    "correction": "Do you correct how the agent works, or set a rule?",
}
_DEPENDS_ON = {"offload": ("claim",), "refuted": ("claim", "offload")}
_USER_STRENGTH = 0.5


@dataclass(frozen=True, slots=True)
class Detectors:
    own: UserFile

    @property
    def names(self) -> tuple[str, ...]:
        return (*BUILT_IN, *(detector.name for detector in self.own.detector))

    def question(self, name: str) -> str:
        """What a person labelling a hit is asked."""
        return _QUESTIONS.get(name) or self._user(name).question or f"Is this a real {name}?"

    def side(self, name: str) -> Side:
        if name in BUILT_IN:
            return BUILT_IN[name]
        return "prose" if self._user(name).side is Reads.PROSE else "reply"

    def version(self, name: str) -> str:
        """Changes whenever this detector's code, signals, pattern or exclusions do."""
        parts = [
            code_version(__name__),
            language.source(name) if name in BUILT_IN else self._user(name).pattern,
            self.side(name),
            sorted(self._exclusions(name)),
            [self.version(other) for other in _DEPENDS_ON.get(name, ())],
        ]
        return _checksum(parts)

    def evidence_version(self) -> str:
        """The evidence rests on the claim signals, and on no exclusion."""
        parts = code_version("muster.detect.evidence.weighing"), language.source("claim")
        return _checksum(parts)

    def claim(self, prose: str) -> Hit | None:
        """The claim detector alone, for a hook that has no time for the rest."""
        return self._kept(builtin.claim(prose), prose)

    def run(self, prose: str, reply: str | None, request: str = "") -> list[Hit]:
        """At most one hit a detector. `reply` is None unless a person typed one.

        `request` is the message that began the turn, if it is known.
        """
        claim = self.claim(prose)
        offload = self._kept(builtin.offload(prose, claimed=claim is not None), prose)
        hits = [claim, offload]
        if claim and reply:
            work, offloaded = f"{request}\n{prose}", offload is not None
            refuted = builtin.refuted(reply, claim=claim, work=work, offloaded=offloaded)
            hits.append(self._kept(refuted, reply))
        if reply:
            hits.append(self._kept(builtin.correction(reply, prose=prose), reply))
        hits += (self._user_hit(detector, prose, reply) for detector in self.own.detector)
        return [hit for hit in hits if hit]

    def not_excluded(self, hits: Iterable[Hit], prose: str, reply: str | None) -> dict[str, Hit]:
        """The person's exclusions hold for the model's hits too."""
        texts = {"prose": prose, "reply": reply or ""}
        return {hit.detector: hit for hit in hits if self._kept(hit, texts[hit.side])}

    def excluding(self, name: str, pattern: str) -> "Detectors":
        """These detectors with one more exclusion, to try it before it is saved."""
        check_pattern(pattern)
        exclusions = (*self.own.exclusion, Exclusion(name, pattern))
        return Detectors(replace(self.own, exclusion=exclusions))

    def _user(self, name: str) -> UserDetector:
        return {detector.name: detector for detector in self.own.detector}[name]

    def _user_hit(self, detector: UserDetector, prose: str, reply: str | None) -> Hit | None:
        side = self.side(detector.name)
        text = prose if side == "prose" else reply or ""
        if not (span := _match(detector.pattern, own_words(text))):
            return None
        hit = Hit(detector.name, side, *span, "matches your pattern", _USER_STRENGTH)
        return self._kept(hit, text)

    def _exclusions(self, name: str) -> list[str]:
        return [rule.pattern for rule in self.own.exclusion if rule.detector == name]

    def _kept(self, hit: Hit | None, text: str) -> Hit | None:
        if hit and any(_match(pattern, text) for pattern in self._exclusions(hit.detector)):
            return None
        return hit


def _checksum(parts: object) -> str:
    return f"{zlib.crc32(ascii(parts).encode()):08x}"


def _match(pattern: str, text: str) -> tuple[int, int] | None:
    return next(filter(None, (find(f"(?im){one}", text) for one in spellings(pattern))), None)


def load_detectors(home: Home) -> Detectors:
    return Detectors(read_user_file(home))
