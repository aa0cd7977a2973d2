"""Calls that are the work itself, and so need no check: opening a pull request, installing."""

import re

from muster.history.turn import Action, Call

_COMMAND = (
    r"(?:^|[;&|\n] ?)(?:gh \w+ (?:create|merge|close|edit|comment|review)|gh api"
    r"|git (?:-C \S+ )?(?:commit|push|merge|rebase|pull|tag|checkout|switch|branch -[dDm]|stash"
    r"|worktree|add|reset|revert|remote (?:add|set-url))|mkdir|chmod|ln|kill|pkill|rm|mv|cp"
    r"|[\w.]{1,20} (?:install|sync|restart|create)|docker (?:compose|stop|rm))\b"
)
_TOOL = r"(?i)mcp.*(create|update|add|merge|post|write)"


def is_chore(call: Call) -> bool:
    if call.action is Action.OTHER:
        return re.match(_TOOL, call.tool) is not None
    return re.search(_COMMAND, call.command) is not None
