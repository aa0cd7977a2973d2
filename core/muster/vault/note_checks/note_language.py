"""Whether a note is in the language set for its path. When unsure, it says nothing."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping

from muster.base.words import words
from muster.vault.folder import lies_under
from muster.vault.markdown import LineRole
from muster.vault.note import Note
from muster.vault.note_checks.finding import LintFinding
from muster.vault.settings import Language

SAMPLE = 20_000
MIN_EVIDENCE = 4

_COMMON_WORDS = {
    Language.ENGLISH: "the and of to is that with for are this it be not on from have will we by",
    Language.GERMAN: "der die das und ist nicht mit ein eine für auf den wir wird zu von im sind",
    Language.SPANISH: "el la los las de que y en es con para por una del se está no al pero muy",
    Language.FRENCH: "le la les de des et est que pour dans une pas sur avec nous du au en sont il",
    Language.ITALIAN: "il la di che e è per con non una del della sono gli le nel anche più alla",
    Language.DUTCH: "de het een en van is niet met voor op dat zijn wordt te we naar ook bij",
    Language.PORTUGUESE: "o os de que e é do da em um uma não com para por no na está são ao foi",
}
_SCRIPTS = {
    Language.CHINESE: "[\u4e00-\u9fff]{1,4}",
    Language.JAPANESE: "[\u3040-\u30ff]",
    Language.KOREAN: "[\uac00-\ud7af]+",
    Language.RUSSIAN: "[\u0400-\u04ff]+",
}


def language_findings(note: Note, by_path: Mapping[str, Language]) -> Iterator[LintFinding]:
    pattern = max((p for p in by_path if lies_under(note.file, p)), key=len, default=None)
    if pattern is None:
        return
    prose = [line for line in note.body() if note.roles[line.number - 1] is LineRole.PROSE]
    evidence = _evidence(" ".join(line.text for line in prose)[:SAMPLE])
    wanted, (seen, strength) = by_path[pattern], evidence.most_common(1)[0]
    if strength >= MIN_EVIDENCE and strength > 1.5 * evidence[wanted]:
        theirs, ours = seen.name.title(), wanted.name.title()
        message = f"The note reads as {theirs}, and {pattern} is set to {ours}"
        fix = f"Write it in {ours}, or move it."
        yield LintFinding(note.file, prose[0].number, "language", message, fix)


def _evidence(text: str) -> Counter[Language]:
    used = Counter(words(text))
    evidence = Counter(
        {
            language: sum(used[w] for w in common.split())
            for language, common in _COMMON_WORDS.items()
        }
    )
    for language, script in _SCRIPTS.items():
        evidence[language] = len(re.findall(script, text))
    return evidence
