"""A prompt's "remember: …" goes to the vault's inbox."""

import re

from muster.base.project import project_name
from muster.base.text import count
from muster.context.already_sent import SAID
from muster.context.sources import Sources
from muster.hooks.event import Event
from muster.vault.folder import INBOX

_TYPED_CHARACTERS = 1_000
_MOST_FACTS = 10
_REQUEST = r"(?:please,?[ \t]+)?remember(?:[ \t]+(?:this|that))?[ \t]*[:：]"
_OPENS = re.compile(rf"(?i)\s*{_REQUEST}")
_LATER = re.compile(rf"(?im)(?:^|[.!?][ \t]){_REQUEST}")
_BULLET = re.compile(r"\s*(?:[-*+]|\d+[.)])\s+")


def facts_in(prompt: str) -> list[str]:
    """The rest of the line, or else the paragraph or list below it.

    A long prompt is mostly pasted, and pasted text says "Remember:" too. There it must come first.
    """
    if len(prompt) > _TYPED_CHARACTERS:
        requests = list(filter(None, [_OPENS.match(prompt)]))
    else:
        prompt = re.sub(r"(?s)```.*?(?:```|\Z)|(?m:^[ \t]*>[^\n]*)", "", prompt).strip()
        requests = list(_LATER.finditer(prompt))
    facts = [fact for asked in requests for fact in _after(prompt[asked.end() :])]
    stated = (fact for fact in facts if fact and not fact.endswith(("?", "？")))
    return list(dict.fromkeys(stated))[:_MOST_FACTS]


def _after(text: str) -> list[str]:
    line, _, below = text.partition("\n")
    if line.strip():
        return [line.strip()]
    lines = re.split(r"\n\s*\n", below.strip(), maxsplit=1)[0].split("\n")
    if _BULLET.match(lines[0]):
        return [line[bullet.end() :].strip() for line in lines if (bullet := _BULLET.match(line))]
    return [" ".join(" ".join(lines).split())]


def remember(event: Event, sources: Sources, facts: list[str]) -> None:
    from muster.vault.inbox import capture, commit_capture

    vault = sources.vault
    if vault is None and not sources.problems:
        if event.sent.mark(f"{SAID}no-vault"):
            event.notice = "Muster has no vault to keep that in. Try `muster init --vault DIR`."
        return
    event.notice = "Muster could not keep that. `muster hooks status` says why."
    if vault is None:
        return
    for fact in facts:
        capture(vault, fact, project=project_name(sources.project))
    event.notice = f"Muster captured {count(len(facts), 'fact')} in {INBOX}."
    event.tell("Muster has captured what the user asked to remember. Do not capture it again.")
    commit_capture(vault)
