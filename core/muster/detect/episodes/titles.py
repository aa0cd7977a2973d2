"""An episode in one line: the headline of the claim, and the complaint or the error itself."""

import re

from muster.base.text import one_line
from muster.detect.episodes.replies import pasted_error
from muster.detect.exchange import Exchange
from muster.detect.findings import CONTRADICTED
from muster.detect.hit import Hit, sentence_at
from muster.detect.words import builtin

CLAIM_WIDTH, REPLY_WIDTH = 44, 80

_NO_HEADLINE = r"\s*(\d+[.)]|[-*•|>]|#+)\s|.*\?|\*\*[^*]*\*\*:?$"
"""A list item, a heading or a question."""
_LINK = r"\[([^\]\n]{1,200})\]\([^)\n]{1,500}\)"
_ATTACHMENT = r"\[Image[^\]\n]{0,200}\]|\(/[^)\n]{1,300}\.(png|jpe?g|gif)\)"
_PREAMBLE = r"(?i)(?<=[.!]) (here(.s| is) (a|the|what)|let me|summary)\b.*"


def title(best: Exchange, denied: Hit | None, times: int) -> str:
    """`denied` is the very statement that a call or the reply denies, if one is known."""
    prose = best.turn.prose
    said = _statement(prose, denied) if denied else _headline(prose)
    said = f"{times}× “{said}”" if times > 1 else f"“{said}”"
    if best.reply and best.refuted:
        return f"{said} → “{_complaint(best)}”"
    return f"{said} → {one_line(best.hits[CONTRADICTED].reason, 100)}"


def _statement(prose: str, hit: Hit) -> str:
    stop = re.search(r"[.!](?=\s)", prose[hit.end : hit.end + 200])
    return sentence_at(prose[: hit.end + stop.end()] if stop else prose, hit, CLAIM_WIDTH)


def _headline(prose: str) -> str:
    """The first sentence that claims something outside a list, or else the opening line."""
    matches = (
        match for match in builtin.matches("claim", prose, "prose") if match.signal.weight > 0
    )
    for start in sorted({match.sentence.start for match in matches}):
        line = prose.rfind("\n", 0, start) + 1
        if not re.match(_NO_HEADLINE, prose[line : line + 300].partition("\n")[0]):
            opens = start - line < CLAIM_WIDTH // 3 or prose[line:start].count("`") % 2
            return _first_line(prose[line if opens else start :])
    return _first_line(prose)


def _first_line(text: str) -> str:
    """A bare "Done." takes the next line with it, if that is a sentence."""
    first, _, rest = re.sub(_LINK, r"\1", text.lstrip()[:1000]).replace("**", "").partition("\n")
    second = rest.lstrip().partition("\n")[0]
    if re.fullmatch(r"\w+[.!]", first.strip()) and second[:1].isalpha():
        first = f"{first.strip()} {second}"
    return one_line(re.sub(_PREAMBLE, "", first).lstrip("#-*> ").rstrip(":： "), CLAIM_WIDTH)


def _complaint(exchange: Exchange) -> str:
    if error := pasted_error(exchange):
        return one_line(error, REPLY_WIDTH)
    reply, hit = exchange.reply or "", exchange.hits["refuted"]
    bare = re.sub(_ATTACHMENT, lambda found: " " * len(found[0]), reply[: hit.end + 1000])
    blank = len(bare) - len(bare.lstrip())
    hit = hit._replace(start=max(hit.start - blank, 0), end=max(hit.end - blank, 0))
    return re.sub(r"^\d+[.)] ", "", sentence_at(bare.lstrip(), hit, REPLY_WIDTH))
