"""The person's words inside a tool's result: a reason for refusing it, or an answer to it."""

import re
from collections.abc import Iterable

from muster.logs.fields import table, tables, text
from muster.logs.salvage import Record

QUESTION_TOOLS = ("AskUserQuestion", "ask_user", "request_user_input")

_REFUSAL = (
    r"(?:Error: )?(?:The user (?:doesn't want to|rejected)|Permission for this tool use was denied"
    r"|Plan rejected)[^\n]{0,300}?(?:[Tt]he user said|User feedback):"
)
_CLIENT_WORDS = ("The user wants to clarify these", "The user is not available", "The user has ")
_NO_ANSWER = ("(notes only)", "(no option selected)", "None of the above", "Other")


def in_refusal(output: str) -> str:
    if not (refusal := re.match(_REFUSAL, output)):
        return ""
    said = output[refusal.end() :].partition("\n\nNote: The user's next message")[0]
    said = said.partition("\n\nThe plan is stored at: ")[0].strip()
    return "" if said.startswith(_CLIENT_WORDS) else said


def in_response(output: str) -> str:
    """Copilot says `User selected` of an option, and `User responded` of typed words."""
    said = output.partition("User responded: ")[2] if output.startswith("User responded") else ""
    return "" if said.startswith(_CLIENT_WORDS) else said


def in_answers(asked: Record, answered: Record) -> str:
    """Without the options that were picked: the agent wrote those."""
    questions = tables(asked.get("questions"))
    offered = [text(o.get("label")) for one in questions for o in tables(one.get("options"))]
    if any(one.get("type") == "yesno" for one in questions):
        offered += ("Yes", "No")
    said: list[str] = []
    for answer in table(answered.get("answers")).values():
        several = table(answer).get("answers", answer)
        for one in several if isinstance(several, list) else [several]:
            said.append(_unoffered(text(one).removeprefix("user_note: "), offered))
    said += (text(table(note).get("notes")) for note in table(answered.get("annotations")).values())
    return "\n\n".join(dict.fromkeys(filter(None, map(str.strip, said))))


def _unoffered(answer: str, offered: Iterable[str]) -> str:
    """Several picks are joined by commas, and a label may hold commas too."""
    rest = f", {answer}, "
    for label in sorted((*offered, *_NO_ANSWER), key=len, reverse=True):
        for spelled in (label, f'"{label}"'):
            rest = rest.replace(f", {spelled}, ", ", ", 1)
    return rest[2:-2]
