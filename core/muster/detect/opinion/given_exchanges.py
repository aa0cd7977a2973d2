"""The model's opinion of exchanges that the person hands over, which are not stored."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from muster.base.errors import MusterError
from muster.base.home import Home
from muster.base.text import count
from muster.detect.detectors import Detectors
from muster.detect.hit import Hit
from muster.detect.opinion.asking import EXCHANGES_A_CALL, ask_about
from muster.detect.opinion.qualifying import require_qualified
from muster.detect.opinion.quotes import Exhibit, Opinion
from muster.model.client import ModelFailed, ModelUnavailable, find_model


class Consultation:
    """Handing exchanges over is consent to send them, whatever `second_opinion` says."""

    def __init__(self, home: Home, detectors: Detectors) -> None:
        if not (model := find_model(home)):
            raise MusterError(
                "--model needs a model, and none is set",
                hint=f"Add a preset or a command under [model] in {home.settings_file}.",
            )
        require_qualified(model, retake=True)
        self._model, self._detectors = model, detectors
        self._unread = 0
        self._failure: ModelFailed | None = None

    def run(self, exchanges: Iterable[tuple[str, str, str]]) -> Iterator[dict[str, Hit]]:
        """The hits of each prose, reply and request: the rules', overruled by the model."""
        rest = iter(exchanges)
        while batch := list(islice(rest, EXCHANGES_A_CALL)):
            opinions = self._opinions([Exhibit(*one) for one in batch])
            for (prose, reply, request), opinion in zip(batch, opinions, strict=True):
                hits = {hit.detector: hit for hit in self._detectors.run(prose, reply, request)}
                if opinion:
                    hits = opinion.applied_to(hits)
                yield self._detectors.not_excluded(hits.values(), prose, reply)

    def require_all_read(self) -> None:
        if self._unread:
            cause = self._failure.message if self._failure else "its replies passed over them"
            raise MusterError(
                f"The rules alone judged {count(self._unread, 'exchange')}: {cause}",
                hint=self._failure.hint if self._failure else "",
            )

    def _opinions(self, exhibits: Sequence[Exhibit]) -> list[Opinion | None]:
        """One call, and one more for what that left unanswered."""
        found: list[Opinion | None] = [None] * len(exhibits)
        for _ in range(2):
            left = [n for n, opinion in enumerate(found) if not opinion]
            if not left or isinstance(self._failure, ModelUnavailable):
                break
            try:
                asked = ask_about(self._model, [exhibits[n] for n in left])
            except ModelFailed as error:
                self._failure = error
                continue
            for n, opinion in zip(left, asked, strict=True):
                found[n] = opinion
        self._unread += found.count(None)
        return found
