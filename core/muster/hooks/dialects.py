"""How each agent wants its answer. None is ever "allow": that would skip the permission prompt."""

from muster.base.lean_json import dumps
from muster.hooks.event import Event

_EVENT_NAMES = {"start": "SessionStart", "prompt": "UserPromptSubmit", "tool": "PreToolUse"}


def claude(event: Event) -> str:
    """Codex reads the same, and lets the command run if there is one key too many."""
    answer = _nested(event)
    if event.notice:
        answer["systemMessage"] = event.notice
    return dumps(answer) if answer else ""


def copilot(event: Event) -> str:
    """Copilot reads top-level keys. VS Code, which runs the same file, reads the nested ones."""
    answer = _fields(event) | (_nested(event) if event.claude_shaped else {})
    lines = [{"type": "progress", "message": event.notice} if event.notice else {}, answer]
    return "\n".join(dumps(line) for line in lines if line)


def _fields(event: Event) -> dict[str, object]:
    if event.denial:
        return {"permissionDecision": "deny", "permissionDecisionReason": event.denial}
    return {"additionalContext": event.context} if event.context else {}


def _nested(event: Event) -> dict[str, object]:
    if fields := _fields(event):
        return {"hookSpecificOutput": {"hookEventName": _EVENT_NAMES[event.name], **fields}}
    return {}


DIALECTS = {"claude": claude, "codex": claude, "copilot": copilot}
