"""Golden questions, and the TOML files that hold them."""

import re
import tomllib
from collections.abc import Collection
from dataclasses import dataclass, fields, replace
from datetime import date, timedelta
from enum import StrEnum
from pathlib import Path
from typing import Any, Generic, Self, TypeVar
from zlib import crc32

from muster.base import clock
from muster.base.change import Change
from muster.base.document import Document
from muster.base.errors import MusterError
from muster.base.typed_file import convert, line_of, parse_toml, plain_key, problem, suggestion
from muster.base.words import keywords
from muster.golden.answers import holds, is_gradable
from muster.vault.dates import undated

GOLDEN_FILE = "_eval/golden.toml"
CANDIDATES_FILE = "_eval/candidates.toml"
MAX_CHARACTERS = 1000

_PAST = re.compile(
    r"(?i)\b(was|were|did|had|used to be|previous(ly)?|former(ly)?|original(ly)?|initially|earlier"
    r"|the old|at first|superseded|history of)\b|^\W*(who|what|which)( \w+)? \w+ed\b.*\bbefore\b"
)
_FRESHNESS = re.compile(
    r"(?i)\bas[ -]of\b|\b(updated|checked|reviewed|confirmed|verified)\b"
    r"|\bhow (old|fresh|recent|current)\b"
)


class Tier(StrEnum):
    INDEX = "index"
    SEARCH = "search"
    DEEP = "deep"


@dataclass(frozen=True, slots=True, kw_only=True)
class GoldenQuestion:
    id: str = ""
    question: str
    answer: tuple[str, ...]
    """Any one of these is right."""
    old_answer: tuple[str, ...] = ()
    """What was replaced. The question misses while a line gives one of these instead."""
    tier: Tier = Tier.SEARCH
    expires: date | None = None
    past: bool | None = None
    source: str = ""
    """The file:line that it was written from."""

    def __post_init__(self) -> None:
        if not self.question.strip():
            raise ValueError("question is empty")
        if not self.answer or not all(map(is_gradable, self.answer + self.old_answer)):
            raise ValueError("each answer needs a word or a number")
        if max(map(len, (self.question, *self.answer, *self.old_answer))) > MAX_CHARACTERS:
            raise ValueError(f"a question or answer is over {MAX_CHARACTERS:,} characters")

    @property
    def key(self) -> str:
        """Changes with what is tested, so that a rewritten question starts a new record."""
        tested = repr((self.question, self.answer, str(self.tier), self.past, *self.old_answer))
        return f"{self.id}@{crc32(tested.encode()):08x}"

    @property
    def about_the_past(self) -> bool:
        return bool(_PAST.search(self.question)) if self.past is None else self.past

    def is_answered_in(self, notes: str) -> bool:
        """An "(as of …)" date says when a line was written, and answers nothing else."""
        return holds(notes if _FRESHNESS.search(self.question) else undated(notes), self.answer)

    def expired(self, today: date) -> bool:
        return self.expires is not None and self.expires < today


@dataclass(frozen=True, slots=True, kw_only=True)
class GoldenCandidate(GoldenQuestion):
    """A proposed question. It waits in its own file until it is promoted, dropped or lapses."""

    fact: str = ""
    """The source line, as it read when this was proposed."""
    proposed: date | None = None
    by: str = ""
    """The model that wrote it; empty when code did."""

    @property
    def file(self) -> str:
        return self.source.rpartition(":")[0] or self.source

    def last_day(self, lapse_days: int) -> date:
        """After which it lapses."""
        if self.proposed and not clock.has_come(self.proposed):
            return date.min
        unread = self.proposed + timedelta(days=lapse_days) if self.proposed else date.max
        return min(unread, self.expires or date.max)

    def promoted(self) -> GoldenQuestion:
        return GoldenQuestion(
            **{field.name: getattr(self, field.name) for field in fields(GoldenQuestion)}
        )


Q = TypeVar("Q", bound=GoldenQuestion)


@dataclass(frozen=True, slots=True)
class QuestionFile(Generic[Q]):
    """A file of [[question]] tables. An edit returns a new value, and `change` saves it."""

    saved: Document
    shape: type[Q]
    text: str
    table: str
    """The word "question", as this file spells it."""
    questions: tuple[Q, ...]

    @classmethod
    def read(cls, path: Path, shape: type[Q]) -> Self:
        document = Document.read(path)
        return cls(document, shape, document.text, *_parse(document, shape))

    @property
    def change(self) -> Change:
        if self.text == self.saved.text:
            return Change(self.saved.path, self.saved.raw, self.saved.raw)
        return self.saved.edited(self.text)

    def get(self, name: str) -> Q:
        for question in self.questions:
            if question.id.casefold() == name.casefold():
                return question
        ids = [question.id for question in self.questions]
        hint = suggestion(name, ids) if ids else "It holds none."
        raise MusterError(f"{self.saved.path} has no question {name!r}", hint=hint)

    def line(self, name: str) -> int:
        return line_of(self.saved, (self.table, self.questions.index(self.get(name))))

    def adding(self, question: Q) -> Self:
        import tomlkit

        taken = {known.id.casefold() for known in self.questions}
        question = replace(question, id=_free_id(question.id or _id_for(question), taken))
        values = {f.name: _stored(getattr(question, f.name)) for f in fields(question)}
        body = tomlkit.dumps({key: value for key, value in values.items() if value is not None})
        before = self.text.rstrip("\n") + "\n\n" if self.text.strip() else ""
        return self._become(f"{before}[[{self.table}]]\n{body}", len(self.questions) + 1)

    def setting(self, name: str, **values: object) -> Self:
        """Change some keys of one question, keeping comments. None removes a key."""
        import tomlkit

        tables: Any = tomlkit.parse(self.text)
        table = tables[self.table][self.questions.index(self.get(name))]
        for key, value in values.items():
            spelt = next((known for known in table if plain_key(known) == key), key)
            if (stored := _stored(value)) is None:
                table.pop(spelt, None)
            elif table.get(spelt) != stored:
                table[spelt] = stored
        return self._become(tomlkit.dumps(tables), len(self.questions))

    def without(self, name: str) -> Self:
        # Spliced, because tomlkit would take the comment above the next question along.
        lines = self.text.split("\n")
        starts = [n for n, line in enumerate(lines) if re.match(r"\s*\[\[[^]]*\]\]", line)]
        if len(starts) != len(self.questions):
            raise self._unusual_layout()
        position = self.questions.index(self.get(name))
        start, end = starts[position], [*starts, len(lines)][position + 1]
        while lines[end - 1].strip()[:1] in ("", "#"):
            end -= 1
        if end < len(lines) - 1 and not lines[end].strip():
            end += 1
        elif start and not lines[start - 1].strip():
            start -= 1
        return self._become("\n".join(lines[:start] + lines[end:]), len(self.questions) - 1)

    def _become(self, text: str, expected: int) -> Self:
        try:
            table, questions = _parse(self.saved._replace(text=text), self.shape)
        except MusterError:
            raise self._unusual_layout() from None
        if len(questions) != expected:
            raise self._unusual_layout()
        return replace(self, text=text, table=table, questions=questions)

    def _unusual_layout(self) -> MusterError:
        return MusterError(
            f"{self.saved.path}: its layout is not one that Muster can edit safely",
            hint="Make this change by hand, or write each question as a [[question]] table.",
        )


def golden_file(root: Path) -> QuestionFile[GoldenQuestion]:
    return QuestionFile.read(root / GOLDEN_FILE, GoldenQuestion)


def candidates_file(root: Path) -> QuestionFile[GoldenCandidate]:
    return QuestionFile.read(root / CANDIDATES_FILE, GoldenCandidate)


def load_questions(root: Path) -> tuple[GoldenQuestion, ...]:
    return golden_file(root).questions


def _parse(document: Document, shape: type[Q]) -> tuple[str, tuple[Q, ...]]:
    try:
        tables = tomllib.loads(document.text, parse_float=str)  # answer = 3.10 is not 3.1
    except (ValueError, RecursionError):
        tables = parse_toml(document)  # names the line and the cause
    name = next(iter(tables), "question")
    for key, value in tables.items():
        if plain_key(key) != "question" or key != name or not isinstance(value, list):
            hint = "Start each question with the line [[question]], spelt the same each time."
            raise problem(document, (key,), f"{key!r} is not a list of questions", hint)
    questions: dict[str, Q] = {}
    for position, table in enumerate(tables.get(name, [])):
        question = convert(table, shape, document, (name, position))
        if question.id.casefold() in questions:
            message = f"the id {question.id!r} is used twice"
            raise problem(document, (name, position, "id"), message, "Rename one of them.")
        if not question.id:
            question = replace(question, id=_free_id(_id_for(question), questions))
        questions[question.id.casefold()] = question
    return name, tuple(questions.values())


def _id_for(question: GoldenQuestion) -> str:
    return "-".join(keywords(question.question)[:4])[:48] or "question"


def _free_id(wanted: str, taken: Collection[str]) -> str:
    names = (wanted, *(f"{wanted}-{n}" for n in range(2, len(taken) + 2)))
    return next(name for name in names if name.casefold() not in taken)


def _stored(value: object) -> object:
    if isinstance(value, tuple):
        return value[0] if len(value) == 1 else list(value) or None
    return str(value) or None if isinstance(value, str) else value
