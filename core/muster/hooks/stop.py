"""At stop: one line to the person when the closing claim does not stand. The model gets none."""

import zlib
from dataclasses import replace

from muster.base.text import one_line
from muster.context.given import SAID
from muster.detect.detectors import load_detectors
from muster.hooks.event import Event
from muster.setup.hook_settings import hook_settings

_OFFLOADED = "Muster: the agent left it to you to find out whether this works."


def stop(event: Event) -> None:
    if event.subagent or event.continued:
        return
    if not (wanted := hook_settings(event.home).advisories):
        return
    line, about = _advisory(event, wanted)
    # Neither the same words again, nor the same call in other words.
    if line and _is_news(event, line) and (not about or _is_news(event, about)):
        event.notice = line


def _is_news(event: Event, text: str) -> bool:
    return event.given.claim(f"{SAID}{zlib.crc32(text.encode()):08x}")


def _advisory(event: Event, wanted: list[str]) -> tuple[str, str]:
    """The line, and what tells the call that it rests on from any other."""
    detectors = load_detectors(event.home)
    if event.closing and "offloaded" not in wanted and not detectors.claim(event.closing):
        return "", ""  # the usual case, which need not pay for the transcript

    from muster.detect.evidence import weigh
    from muster.hooks.transcript import closed_turns, recent_turns

    turns = recent_turns(event) if event.closing else closed_turns(event)
    closing = event.closing or (turns[-1].prose if turns else "")
    if turns and detectors.claim(closing):
        last = replace(turns[-1], prose=closing)
        evidence = weigh([*turns[:-1], last], {last.id}).get(last.id)
        if evidence and evidence.verdict in wanted:
            line = one_line(f"Muster: that claim is {evidence.verdict}: {evidence.reason}", 300)
            return line, f"{evidence.verdict} {evidence.call}" if evidence.call else ""
    if "offloaded" in wanted and any(h.detector == "offload" for h in detectors.run(closing, None)):
        return _OFFLOADED, ""
    return "", ""
