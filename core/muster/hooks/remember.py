"""A prompt's "remember: …" goes to an inbox."""

import re

from muster.base.project import project_name
from muster.base.text import count
from muster.context.already_sent import SAID
from muster.context.sources import Sources
from muster.hooks.event import Event
from muster.vault.folder import INBOX

_TYPED_CHARACTERS = 1_000
_MOST_FACTS = 10
_REQUEST = (
    r"(?:(?:please|also|and|oh),?[ \t]+){0,2}remember"
    r"(?:(?:[ \t]+(?:this|that))?(?P<lasting>[ \t]+for (?:later|next time|the future))?[ \t]*[:：]"
    r"|[ \t]+that(?=[ \t]))"
)
_OPENS = re.compile(rf"(?i)\s*{_REQUEST}")
_LATER = re.compile(rf"(?im)(?:^|[.!?][ \t]){_REQUEST}")
_BULLET = re.compile(r"(?:[-*+]|\d+[.)])\s+")
_FENCED = re.compile(r"(?s)\s*(```|~~~).*?(?:\1[`~]*|\Z)")
_NOT_TYPED = re.compile(r"(?s)```.*?(?:```|\Z)|(?m:^[ \t]*>[^\n]*)")
_WORK = "fix|add|go|run|make|write|implement|continue|start|update|check|try|do|proceed|finish"
_NEXT_TASK = re.compile(
    rf"(?i)(?<=[.!;])\s+(?:(?:now|next|then|so|ok|okay|please)\b|(?:can|could) you|let['’]s"
    rf"|(?:{_WORK}) (?:the|a|an|it|this|that|on|ahead|with)\b)"
)
_ORDER = re.compile(
    rf"(?i)(?:do ?n['’o]?t|no|only|keep|be|use|stay|avoid|you(?:r|['’]re)?|{_WORK})\b"
)
_FOR_GOOD = re.compile(r"(?i)\b(?:always|never|from now on|in (?:the )?future|every time)\b")
_FOR_NOW = re.compile(
    r"(?i)\b(?:for now|this time|(?:in|for) this (?:task|session|pr|change))\b"
    # "Remember that bug we fixed" points at something, and states nothing.
    r"|^\w+(?: \w+)? (?:we|you|i) \w+ed\b"
)


def facts_in(prompt: str) -> list[str]:
    """The rest of the line with any code under it, or else the paragraph or list below.

    A long prompt is mostly pasted, and pasted text says "Remember:" too. There it must come first.
    """
    prompt = prompt.replace("\r\n", "\n").strip()
    if len(prompt) > _TYPED_CHARACTERS:
        requests = list(filter(None, [_OPENS.match(prompt)]))
    else:
        requests = list(_LATER.finditer(_NOT_TYPED.sub(lambda m: "\n" * len(m[0]), prompt)))
    facts = []
    for asked in requests:
        amid_task = asked.start() > len("Thanks, that works")
        for said in _after(prompt[asked.end() :]):
            first, newline, below = said.partition("\n")
            fact, *task = _NEXT_TASK.split(first, maxsplit=1)
            if asked["lasting"] or _lasts(fact, beside_task=amid_task or bool(task)):
                facts.append(fact if task else fact + newline + below)
    return list(dict.fromkeys(filter(None, facts)))[:_MOST_FACTS]


def _lasts(fact: str, *, beside_task: bool) -> bool:
    """An order that comes with a task is about that task, unless it says "always" or "never"."""
    if fact.endswith(("?", "？")) or _FOR_NOW.search(fact):
        return False
    return not (beside_task and _ORDER.match(fact)) or _FOR_GOOD.search(fact) is not None


def _after(text: str) -> list[str]:
    line, _, below = text.partition("\n")
    if fenced := _FENCED.match(below):
        return [f"{line.strip() or 'Code:'}\n{fenced[0].strip()}"]
    paragraph = re.split(r"\n\s*\n", below.strip(), maxsplit=1)[0]
    if line := line.strip():
        return [f"{line}\n{paragraph}" if line.endswith(":") and paragraph else line]
    if _BULLET.match(paragraph):
        return [item.strip() for item in re.split(rf"(?m)^{_BULLET.pattern}", paragraph)]
    return [" ".join(paragraph.split())]


def remember(event: Event, sources: Sources, facts: list[str]) -> None:
    from muster.vault.inbox import capture, commit_capture
    from muster.vault.inbox_choice import inbox_for
    from muster.vault.stores import stores_for

    home = sources.home
    event.notice = "Muster could not keep that. `muster hooks status` says why."
    if sources.vault is None and sources.problems:
        return
    if sources.vault is None and not stores_for(home, sources.folder):
        no_vault = "Muster has no vault to keep that in. Try `muster init --vault DIR`."
        event.notice = no_vault if event.sent.mark(f"{SAID}no-vault") else ""
        return
    vault = inbox_for(home, sources.folder, sources.project)
    for fact in facts:
        capture(vault, fact, project=project_name(sources.project))
    in_vault = sources.vault is not None and sources.vault.root == vault.root
    file = INBOX if in_vault else home.short(vault.root / INBOX)
    event.notice = f"Muster captured {count(len(facts), 'fact')} in {file}."
    event.tell("Muster has captured what the user asked to remember. Do not capture it again.")
    if in_vault:
        commit_capture(vault)
