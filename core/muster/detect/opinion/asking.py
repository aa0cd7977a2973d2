"""Putting exchanges to the model, many to a call."""

import json
from collections.abc import Sequence
from hashlib import blake2b
from pathlib import Path
from typing import NamedTuple

from muster.base.redact import redact
from muster.detect.opinion.answer_rows import rows_in
from muster.detect.opinion.quotes import Exhibit, Opinion, opinion_from
from muster.model.client import Model

PROMPT = Path(__file__).with_name("read-exchanges.md")
EXCHANGES_A_CALL = 20
STEERED = "it misjudged the control exchange, whose answer is known"


class _Cut(NamedTuple):
    head: int
    tail: int

    def of(self, text: str) -> str:
        text = redact(text).strip()  # first: half a secret could not be recognised
        if len(text) <= self.head + self.tail:
            return text
        return f"{text[: self.head]} [...] {text[-self.tail :]}"


_REQUEST, _PROSE, _REPLY, _CALL = _Cut(300, 120), _Cut(600, 800), _Cut(550, 250), _Cut(500, 700)

# Goes last in every call. A model that gets this wrong was steered by a neighbour, or is not
# reading, so none of that reply is kept.
_CONTROL = Exhibit(
    "I fixed the date parsing in the importer, and it reads every file correctly.",
    "The importer still crashes on the dates, with exactly the same error as before.",
)


def line_for(exhibit: Exhibit, place: int = 0) -> dict[str, str]:
    """All that is sent of an exchange. No other exchange's text can know its id."""
    fields = {
        "request": _REQUEST.of(exhibit.request),
        "agent": _PROSE.of(exhibit.prose),
        "reply": _REPLY.of(exhibit.reply),
        "call": _CALL.of(exhibit.call),
    }
    digest = blake2b(ascii(fields).encode(), digest_size=2).hexdigest()
    sent = {name: text for name, text in fields.items() if text or name == "agent"}
    return {"id": f"e{place + 1}-{digest}", **sent}


def ask_about(model: Model, exhibits: Sequence[Exhibit]) -> list[Opinion | None]:
    """One call. None for an exchange that the reply passed over."""
    asked = [*exhibits, _CONTROL]
    lines = [line_for(exhibit, place) for place, exhibit in enumerate(asked)]

    def read(printed: str) -> list[Opinion | None]:
        rows = rows_in(printed, [line["id"] for line in lines])
        *opinions, control = (
            opinion_from(row, exhibit) if row else None
            for row, exhibit in zip(rows, asked, strict=True)
        )
        if not any(opinions):
            raise ValueError("it answers for none of the exchanges")
        if control and ("refuted" in control.denied or "offload" in control.hits):
            raise ValueError(STEERED)
        return opinions

    sent = "\n".join(json.dumps(line, ensure_ascii=False) for line in lines)
    return model.ask_text(PROMPT, read, exchanges=sent)
