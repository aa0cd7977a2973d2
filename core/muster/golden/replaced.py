"""The golden question that a replaced line leaves behind: it fails if the old answer comes back."""

from muster.base.words import keywords, terms
from muster.golden.answers import holds, is_gradable
from muster.golden.blanks import BLANK, titled
from muster.golden.questions import GoldenQuestion, QuestionFile
from muster.vault.dates import undated
from muster.vault.note import Note
from muster.vault.one_truth import clash, whole_clash

_LONGEST = 300


def with_question(
    golden: QuestionFile[GoldenQuestion], note: Note, number: int, old: str, fact: str
) -> QuestionFile[GoldenQuestion]:
    """An earlier question of this kind about the same line gives way to the new one."""
    fact, old = undated(fact.partition("\n")[0]), undated(old)
    how = clash(fact, old, about=note.title, invariant=True) or whole_clash(fact, old)
    answer, was = fact[slice(*how.new)], old[slice(*how.old)]
    rest = f"{fact[: how.new[0]]}{BLANK}{fact[how.new[1] :]}"
    if not terms(rest):
        rest = f"What is true of {' '.join(w for w in keywords(fact) if terms(w) & terms(old))}?"
    usable = all(is_gradable(one) and len(one) <= _LONGEST for one in (answer, was))
    if not usable or len(rest) > _LONGEST:
        return golden
    olds = [was]
    for earlier in golden.questions:
        same_note = earlier.old_answer and earlier.source.startswith(f"{note.file}:")
        if same_note and holds(old, earlier.answer) and terms(earlier.question) & terms(old):
            golden, olds = golden.without(earlier.id), [*olds, *earlier.old_answer]
    # An answer that was once replaced may be the true one again.
    olds = [one for one in dict.fromkeys(olds) if one == was or not holds(one, [answer])]
    question = titled(rest, [note.title, note.name, *note.aliases])
    source = f"{note.file}:{number}"
    return golden.adding(
        GoldenQuestion(
            question=question, answer=(answer,), old_answer=tuple(olds), past=False, source=source
        )
    )
