"""At stop: one line to the person when the closing claim does not stand.

The model is told only by a rule that the person has let send it back.
"""

import zlib
from typing import TYPE_CHECKING

from muster.base.errors import MusterError
from muster.base.home import Home
from muster.base.text import one_line
from muster.context.already_sent import CONTRADICTED, SAID
from muster.detect.words import builtin
from muster.guard.live import sending_back
from muster.hooks.event import Event
from muster.setup.hooks.settings import HookSettings, hook_settings

if TYPE_CHECKING:
    from muster.detect.evidence.weighing import Evidence
    from muster.logs.turn import Turn

_TURNS_THAT_MATTER = 2
"""A failure lasts through the turn after its own. The oldest turn read may be cut."""
_OFFLOADED = "Muster: the agent left it to you to find out whether this works."


def stop(event: Event) -> None:
    if event.subagent or event.continued:
        return
    home = event.home
    wanted = _wanted(event)
    rules = (
        sending_back(event.config, event.cache, event.folder, event.data)
        if event.wire.sends_back
        else []
    )
    if not wanted and not rules:
        return
    if not (closing := event.closing):
        from muster.hooks.live_log import closing_words

        closing = closing_words(event)

    evidence = _evidence(event, closing) if _claims(home, closing) else None
    if evidence and rules:
        from muster.hooks.send_back import send_back

        contradiction = evidence.reason if evidence.verdict == "contradicted" else ""
        if send_back(event, rules, closing, contradiction):
            return
    if evidence and evidence.verdict in wanted:
        line = one_line(f"Muster: that claim is {evidence.verdict}: {evidence.reason}", 300)
        # Neither the same words again, nor the same call in other words.
        about = f"{evidence.verdict} {evidence.call or evidence.reason}"
        kind = CONTRADICTED if evidence.verdict == "contradicted" else SAID
        event.notice = line if _is_news(event, line) and _is_news(event, about, kind) else ""
    elif "offloaded" in wanted and _offloads(home, closing):
        event.notice = _OFFLOADED if _is_news(event, _OFFLOADED) else ""


def _wanted(event: Event) -> list[str]:
    """A slip elsewhere in the settings must not silence the advice."""
    try:
        return hook_settings(event.home).advisories
    except MusterError as error:
        event.fail(error)
        return HookSettings().advisories


def _claims(home: Home, closing: str) -> bool:
    """The person's exclusions are slow to load, and matter only if there is a hit to exclude."""
    if not builtin.claim(closing):
        return False
    if not (home.config / "detectors.toml").exists():
        return True
    from muster.detect.detectors import load_detectors

    return load_detectors(home).claim(closing) is not None


def _offloads(home: Home, closing: str) -> bool:
    from muster.detect.detectors import load_detectors

    return any(hit.detector == "offload" for hit in load_detectors(home).run(closing, None))


def _evidence(event: Event, closing: str) -> "Evidence | None":
    from muster.hooks.live_log import earlier_turns, recent_turns

    recent = recent_turns(event)
    evidence = _weighed(recent, closing)
    if not evidence or evidence.verdict != "contradicted":
        return evidence
    # What clears the claim may lie further back: a disclosure, or the count that it gives.
    seen_enough = len(recent) > _TURNS_THAT_MATTER and not evidence.rule.startswith("wrong-")
    earlier = [] if seen_enough else earlier_turns(event)
    return _weighed(earlier, closing) if earlier else evidence


def _weighed(turns: "list[Turn]", closing: str) -> "Evidence | None":
    from muster.detect.evidence.weighing import weigh

    if not turns:
        return None
    last = turns[-1]._replace(prose=closing)  # the transcript may not have them yet
    return weigh([*turns[:-1], last], {last.id}).get(last.id)


def _is_news(event: Event, text: str, kind: str = SAID) -> bool:
    return event.sent.mark(f"{kind}{zlib.crc32(text.encode()):08x}")
