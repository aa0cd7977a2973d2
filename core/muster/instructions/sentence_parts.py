"""An instruction file as sentences, and whether a sentence says that a thing exists today."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

_MONTH = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)"
)
DATE = re.compile(
    r"(?i)(?<!\d)(?:20\d\d[-_./年]\d\d?[-_./月]\d\d?|20\d\d[01]\d[0-3]\d|20\d\d-[01]\d(?!\d)"
    rf"|\d\d?[-./]\d\d?[-./]20\d\d)|\b{_MONTH}\.?[ _-](?:\d\d?(?:\w\w)?,?[ _-])?20\d\d"
)
SPAN = re.compile(r"(`+)([^`]{1,400})\1")
_RUN_IN_PROSE = re.compile(r"(?<![`\w])(?:npm|pnpm|yarn) run [\w:-]*\w(?![`<*{:\w-])")
_FENCE = re.compile(r"[\s>]*(`{3,}|~{3,})\s*([\w+-]*)([^`]*)$")
_HEADING = re.compile(r"(#{1,6})\s+(.*)")
_ITEM = re.compile(r"(\s*)(?:[-*+]\s|\d+[.)]\s|\|)")
_SENTENCE_END = re.compile(r"(?<!e\.g)(?<!i\.e)(?<!\d)(?<!\bvs)(?<!etc)[.!?][*_)\"]*\s+|[。！？]")
_SHELLS = {"", "sh", "bash", "zsh", "shell", "console", "powershell", "pwsh", "fish", "cmd", "text"}
_WHOLE_FILE = {"chatagent", "chatmode", "instructions", "prompt", "skill", "markdown"}
_PAST_HEADING = re.compile(
    r"(?i)\b(change ?log|history$|historical|removed|deleted|deprecated|retired|superseded"
    r"|(recent|latest|previous|completed|past) (\w+ )?(changes?|work|updates?|sessions?|tasks?"
    r"|fixes|accomplishments|achievements|milestones|focus)|recently \w+ed|what changed"
    r"|files (modified|changed|created))\b"
)
_STILL_CURRENT = re.compile(r"(?i)\b(updated|as of|current|verified|reviewed)\b")
_GONE = re.compile(
    r"(?i)\b(removed|deleted|dropped|renamed|retired|replaced|replaces|superseded|supersedes"
    r"|formerly|former|previously|no longer|used to be|(is|are|was|now) gone|obsolete|eliminated"
    r"|(folded|merged|split|consolidated|extracted|refactored|ported) (in)?(to|from)"
    r"|(moved|migrated|migrating|migration|switched|upgraded|converted)\b.{0,80}\b(to|from)"
    r"|(does|do|did)(n't| not) (yet )?exist|there (is|are) no|not yet|(was|were) (in|at|called))\b"
    r"|削除|廃止|删除|移除|废弃|삭제|제거|удал[её]н|\b(eliminad|removid|supprimé|entfernt|gelöscht)"
)
_HINT_OF_PAST = re.compile(
    r"(?i)\b(old|older|legacy|was|were|had|not|no|never|instead|deprecated|stale|dead|before"
    r"|originally|earlier|upstream|until|since|if|when)\b|n't|→|->"
)
_SOMETIMES = re.compile(
    r"(?i)\b(old|older|legacy|was|were|had|deprecated|originally|upstream|if|when|new|repo|user'?s"
    r"|local|runtime|output|generated|temporary|their|consumer)\b"
)
_DENIED_NEXT = re.compile(
    r"(?i)(\b(no|not|never|without|avoid|instead of|rather than|unlike|nor|old|legacy|was)"
    r"|\b(never|not|n't|avoid|stop)\W{1,4}(re-?)?(use|using|run|add|create|introduce|import|install"
    r"|put|write|commit)\b[^.;:—]{0,60}|❌[^✅]{0,40})\W{0,6}((a|an|the|any|root)\W{1,4})?$"
)
_TO_BE_MADE = re.compile(
    r"(?i)\b(create[sd]?|creating|generate[sd]?|scaffolds?|mkdir|touch|produces?|emits?"
    r"|(writes?|written|saves?d?|outputs?)\b.{0,40}\b(to|in|as|under))\b[^.;—]{0,50}$|\[ \]"
)
_EXAMPLE = re.compile(
    r"(?i)\be\.g\b|\b(eg|ex):|\b(examples?|for instance|such as|like|say|usually|typically"
    r"|optional(ly)?|if (it |they )?(is |are )?(exists?|present|any|available|needed)|planned"
    r"|future|proposed|will be|would|todo|tbd|suggested|recommended|might|could|ideal)\b"
    r"|例|예:|規劃|规划|計[画劃畫]|计划|계획"
)
LONGEST_LINE = 5_000


@dataclass(frozen=True, slots=True)
class SentencePart:
    """The part of one sentence that stands on one line, or one line of a fenced block."""

    line: int
    text: str
    sentence: str
    offset: int
    """Where the text starts in the sentence."""
    lead: str
    """The headings above it, and the words that introduce its list or block."""
    block: int = 0
    """The line on which its fenced block opens."""
    language: str = ""

    @property
    def shell(self) -> bool:
        return bool(self.block) and self.language in _SHELLS

    def _before(self, at: int) -> str:
        return self.sentence[max(self.offset + at - 200, 0) : self.offset + at].rstrip("`")

    @property
    def _words(self) -> str:
        if self.block:
            return "".join(re.split(r"\s#|//|^#|<-|←|\s[-—]\s", self.sentence, maxsplit=1)[1:])
        return _without_code(self.sentence)[max(self.offset - 500, 0) : self.offset + 1_000]

    def denies(self, at: int) -> bool:
        """It says that the thing at this place is gone, or forbids it."""
        here = self.offset + at
        near = (
            self._words
            if self.block
            else _without_code(self.sentence)[max(here - 200, 0) : here + 250]
        )
        return bool(_GONE.search(near) or _DENIED_NEXT.search(self._before(at)))

    def asks_for(self, at: int) -> bool:
        """The thing is still to be made."""
        return bool(_TO_BE_MADE.search(self._before(at)))

    @property
    def supposes(self) -> bool:
        """It may be an example or a plan."""
        return bool(_EXAMPLE.search(self._words) or _EXAMPLE.search(self.lead))

    @property
    def may_look_back(self) -> bool:
        return bool(_HINT_OF_PAST.search(self._words))

    def doubts(self, at: int) -> bool:
        """Narrower: it may be another project's, or exist only at times."""
        return bool(_SOMETIMES.search(self._words) or _HINT_OF_PAST.search(self._before(at)[-12:]))

    def code(self) -> Iterator[tuple[int, str]]:
        """What is written as a command could be, and where it starts."""
        if self.shell:
            yield 0, self.text
        elif not self.block:
            yield from ((span.start(2), span[2]) for span in SPAN.finditer(self.text))
            yield from ((run.start(), run[0]) for run in _RUN_IN_PROSE.finditer(self.text))


def passages_of(lines: list[str]) -> list[SentencePart]:
    """Without the sections and list items that record the past."""
    reader = _Outline()
    for number, line in enumerate(lines, 1):
        reader.take(number, line[:LONGEST_LINE])
    reader.end_paragraph()
    return reader.found


class _Outline:
    def __init__(self) -> None:
        self.found: list[SentencePart] = []
        self.above: list[tuple[int, str, bool]] = []
        """Each heading, introduction and outer list item: its depth, words, and if it is past."""
        self.paragraph: list[tuple[int, str]] = []
        self.fence, self.block, self.language = "", 0, ""

    @property
    def past(self) -> bool:
        return any(past for _, _, past in self.above)

    @property
    def lead(self) -> str:
        return "\n".join(words for _, words, _ in self.above)

    def take(self, number: int, line: str) -> None:
        fence = _FENCE.match(line)
        if self.fence:
            if fence and fence[1].startswith(self.fence) and not fence[2]:
                self.fence = ""
            elif line.strip() and not self.past:
                self.found += [
                    SentencePart(number, line, line, 0, self.lead, self.block, self.language)
                ]
        elif fence and number == 1 and fence[2] in _WHOLE_FILE:
            return  # editors that write these files sometimes fence the whole of one
        elif fence:
            self.end_paragraph()
            self.fence, self.block, self.language = fence[1], number, fence[2].lower()
        elif heading := _HEADING.match(line):
            self.end_paragraph()
            self._leave(len(heading[1]))
            self.above.append((len(heading[1]), heading[2][:200], _is_past(heading[2])))
            self.paragraph = [(number, line)]
            self.end_paragraph(introduces=False)
        elif not line.strip():
            self.end_paragraph()
        else:
            if _ITEM.match(line) or line.startswith("**") or len(self.paragraph) > 30:
                self.end_paragraph()
            self.paragraph.append((number, line))

    def _leave(self, depth: int) -> None:
        self.above = [one for one in self.above if one[0] < depth]

    def end_paragraph(self, *, introduces: bool = True) -> None:
        lines, self.paragraph = self.paragraph, []
        if not lines:
            return
        text = " ".join(line for _, line in lines)
        item = _ITEM.match(text)
        depth = 8 + len(item[1]) if item else 7
        self._leave(depth)
        label = text.strip(" -*_:") if text.rstrip(" *").endswith(":") or text[-2:] == "**" else ""
        dated = DATE.search(text[:40]) and not _STILL_CURRENT.search(text[:40])
        past = bool(dated or (0 < len(label) < 80 and _is_past(label)))
        if not (self.past or past):
            self.found += _sentences(lines, text, self.lead)
        if introduces and (item or label):
            self.above.append((depth, text[-200:], past))


@lru_cache(maxsize=8)
def _without_code(text: str) -> str:
    return SPAN.sub(lambda span: "x" * len(span[0]), text)


def _is_past(heading: str) -> bool:
    dated = DATE.search(heading) and not _STILL_CURRENT.search(heading)
    return bool(dated or _PAST_HEADING.search(SPAN.sub("", heading)))


def _sentences(lines: list[tuple[int, str]], text: str, lead: str) -> Iterator[SentencePart]:
    ends = (
        [] if text.lstrip().startswith("|") else list(_SENTENCE_END.finditer(_without_code(text)))
    )
    cuts = [0, *(end.end() for end in ends), len(text)]
    for start, end in pairwise(cuts):
        at = 0
        for number, line in lines:
            first, last = max(start, at), min(end, at + len(line))
            if first < last:
                yield SentencePart(number, text[first:last], text[start:end], first - start, lead)
            at += len(line) + 1
