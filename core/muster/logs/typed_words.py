"""Telling what a person typed from what a client, an editor or a harness put around it."""

import re

_OPENING = r"(?m)^[ \t]*<([A-Za-z][\w-]{1,60})((?: [^<>\n]{0,500})?)>"
_HARNESS_WORDS = frozenset(
    """system instruction instructions reminder context skill skills ide editor environment hook
    notification teammate agent subagent harness memory memories metadata attached attachment
    attachments datetime session workspace plugin plugins mode""".split()
)
_PEOPLE_WRITE = ("context", "instruction", "instructions", "agent", "session", "mode", "editor")
"""Alone, these are also how people lay out a prompt of their own."""

_WRAPPERS = r"(?i)(?:user|human)[_-]?(?:query|request|message|input|prompt|task)"
_MOST_BLOCKS = 200

PLAN_HANDOVERS = ("Implement the following plan:\n", "PLEASE IMPLEMENT THIS PLAN:\n")
"""With these a client sends the agent its own plan, once the person has approved it."""


def typed_part(message: str) -> str:
    """Without harness blocks, which are known by the words in their tag. Empty if all is one."""
    if "<" not in message:
        return message
    opening, at = re.compile(_OPENING), 0
    for _ in range(_MOST_BLOCKS):
        if not (tag := opening.search(message, at)):
            break
        before, at = message[: tag.start()], tag.end()
        inside, closed, after = message[at:].partition(f"</{tag[1]}>")
        if before.count("```") % 2:
            continue
        if closed and re.fullmatch(_WRAPPERS, tag[1]):
            message, at = before + inside + after, len(before)
        elif _from_a_harness(tag[1]) and (closed or (tag[2] and not before.strip())):
            message, at = before + after.lstrip(" "), len(before)
    return message.strip()


def _from_a_harness(tag: str) -> bool:
    words = re.findall(r"[a-z]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", tag).lower())
    component = tag[0].isupper() and tag.isalpha() and not tag.isupper()  # <SessionProvider>
    return not (component or tag.lower() in _PEOPLE_WRITE or _HARNESS_WORDS.isdisjoint(words))
