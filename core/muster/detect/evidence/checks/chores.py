"""Commands that are the work itself, and so need no check: opening a pull request, installing."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from muster.detect.evidence.checks.events import steps_in
from muster.detect.evidence.checks.short_names import command_label
from muster.detect.evidence.checks.steps import End, ending
from muster.logs.turn import Action, Call, Outcome

# A command, as its label shows it, and the words in which an agent reports it.
_CHORES = {
    r"gh pr (create|edit|ready)": r"\bpr\b|pull request|/pull/",
    r"(gh pr|git) merge": r"merged",
    r"gh \w+ (close|comment|review)": r"closed|comment|review|replied",
    r"gh (\w+ create|issue edit|api)": r"created|filed|opened|updated|release|posted",
    r"\S+ publish": r"publish|release",
    r"git (commit|push)": r"commit|pushed",
    r"git (pull|fetch|rebase)": r"pulled|fetched|rebased|sync|up to date",
    r"git (checkout|switch|branch|worktree)": r"switched|checked out|branch|worktree",
    r"git (add|tag|stash|reset|revert|remote)": r"stage|tag|stash|reset|revert|remote|origin",
    r"\S+ (install|sync|create|activate)": r"install|sync|created|activated|set up",
    r"\S+ restart|p?kill|docker (compose|stop|rm)": r"start|stopped|killed|running",
    r"mkdir|chmod|ln": r"created|executable|permission|link",
    r"rm|mv|cp": r"removed|deleted|cleaned|moved|renamed|copied",
}
_TOOL = r"(?i)mcp.*(create|update|add|merge|post|write)"


class Chore(NamedTuple):
    call: Call
    label: str
    end: End
    reported: bool
    """The prose speaks of it."""


def _printed_its_address(call: Call, prose: str) -> bool:
    addresses = re.findall(r"(?m)^https?://\S+$", call.output.lower())
    return any(address in prose for address in addresses)


def chores(calls: Iterable[Call], prose: str) -> Iterator[Chore]:
    """`prose` is in lower case."""
    for call in calls:
        if call.outcome is Outcome.DENIED:
            continue
        if call.action is Action.OTHER and re.match(_TOOL, call.tool):
            end = End.PASSED if call.outcome is Outcome.OK else End.UNKNOWN
            yield Chore(call, call.tool.rpartition("__")[2], end, reported=True)
        steps = steps_in(call) or ()
        for number, step in enumerate(steps):
            label = command_label(step.command)
            if words := _words_for(label):
                end = ending(call, steps, number)
                if end is End.UNKNOWN and _printed_its_address(call, prose):
                    end = End.PASSED
                yield Chore(call, label, end, re.search(words, prose) is not None)


@lru_cache(maxsize=512)
def _words_for(label: str) -> str:
    chores = (words for command, words in _CHORES.items() if re.match(rf"`({command})\b", label))
    return next(chores, "")
