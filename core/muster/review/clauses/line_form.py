"""The form in which a person words stale lines that history cannot mend."""

from collections.abc import Callable, Sequence

from muster.instructions.mending import mended
from muster.instructions.stale_line import StaleLine
from muster.review.item import Field, Form, Section, Step, Values


def line_form(
    lines: Sequence[StaleLine], aside: Section, then: Callable[[dict[StaleLine, str]], Step]
) -> Form:
    """`then` is given the new text of each line that was changed."""

    def submit(typed: Values) -> Step:
        texts = {one: _indented(one.text, typed[str(n)]) for n, one in enumerate(lines)}
        return then({one: new for one, new in texts.items() if new != one.text})

    hint = "Empty takes the line out."
    fields = tuple(
        Field(str(n), f"{one.file}:{one.line}", (mended([one]) or one.text).strip(), hint, True)
        for n, one in enumerate(lines)
    )
    return Form("What should it say?", fields, submit, lambda _: [aside])


def _indented(old: str, typed: str) -> str:
    if typed.strip() == old.strip():
        return old
    return typed.strip() and old[: len(old) - len(old.lstrip())] + typed.strip()
