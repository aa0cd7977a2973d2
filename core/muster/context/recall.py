"""The one or two lines of the notes that answer a prompt, and only when search is sure."""

import re
from collections.abc import Sequence
from datetime import datetime

from muster.base.inside import is_inside
from muster.base.words import terms
from muster.context.briefing import ContextTier, Piece
from muster.vault.folder import INBOX, Vault
from muster.vault.inbox import read_inbox
from muster.vault.note import NoteLine, read_note
from muster.vault.search.ask import Cited, Confidence, searching

MOST_LINES = 2
LONGEST_PROMPT, LONGEST_LINE = 400, 400
"""In characters. A longer line shares words with any prompt."""
MOST_UNINDEXED = 300
"""Notes that a hook may stop to index. An agent is waiting."""
# The share of the prompt's words that the line, with its note's name, must hold, and how many.
QUESTION_SHARE, QUESTION_WORDS = 0.66, 2
LOOSE_SHARE, LOOSE_WORDS = 0.75, 4

_ASKS = re.compile(r"(?i)\W*(?:what|which|when|where|who|how|why|remind me)\b(?! about)")
_ABOUT_THE_TALK = re.compile(r"(?i)\b(?:you|your|it|this|that|these|those|here|there|next|left)\b")
_ASKING = terms("remind remember again use know currently right now tell")


def recalled(vaults: Sequence[Vault], prompt: str) -> list[Piece]:
    prompt = prompt.strip()
    if len(prompt) > LONGEST_PROMPT or prompt.startswith(("/", "<", "!")):
        return []  # a brief or a paste brings its own facts; the rest is said to the client
    if not (_ASKS.match(prompt) or prompt.endswith(("?", "？"))):
        return []  # an order shares words with many lines, and none of them answers it
    # "Why did that fail?" asks about the conversation, whatever words a note shares with it.
    asks = _ASKS.match(prompt) is not None and not _ABOUT_THE_TALK.search(prompt)
    share, least = (QUESTION_SHARE, QUESTION_WORDS) if asks else (LOOSE_SHARE, LOOSE_WORDS)
    if len(wanted := terms(re.sub(r"@\S+", "", prompt)) - _ASKING) < least:
        return []
    found = []
    for vault in vaults:
        with searching(vault, most_unindexed=MOST_UNINDEXED) as searcher:
            answer = searcher.ask(prompt)
        for line in answer.lines[:MOST_LINES] if answer.outcome is Confidence.FOUND else ():
            said = terms(line.text)
            held = wanted & (said | terms(line.file[:-3]))
            fits = len(held) >= max(least, share * len(wanted)) and wanted & said and said - wanted
            if fits and (piece := _piece(vault, line)):
                found.append((len(held), piece))
    best = max((held for held, _ in found), default=0)
    return [piece for held, piece in found if held >= best - 1][:MOST_LINES]


def _piece(vault: Vault, line: Cited) -> Piece | None:
    path = vault.root / line.file
    if len(line.text) > LONGEST_LINE or line.text.endswith((":", "?")):
        return None
    if not is_inside(vault.root, path):
        return None
    if line.file == INBOX:
        day = next((one.day for one in read_inbox(vault).lines if one.number == line.line), None)
    elif any(heading.line == line.line for heading in read_note(vault, line.file).headings):
        return None
    else:
        written = NoteLine(line.line, line.text)
        day = written.as_of or written.day
    changed = datetime.fromtimestamp(path.stat().st_mtime).date()
    heading = f"May answer this, {f'dated {day}' if day else f'in a file last changed {changed}'}"
    source = f"{vault.home.short(path)}:{line.line}"
    return Piece(ContextTier.LASTING, heading, source, line.text, "it answers the prompt")
