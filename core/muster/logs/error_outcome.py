"""Why a call gave an error in place of a result, where a log has only the words."""

import re

from muster.logs.turn import Outcome

_STOPPED = (
    r"(?im)^\W*(?:error: )?(?:(?:the )?(?:tool|command|operation|request|execution|user|was) )*"
    r"(?:aborted|interrupted|cancell?ed|timed out)\b"
)
_BROKEN = (
    r"(?i)\W*(?:error: )?(?:invalid |validation failed|unknown tool|tool \S+ not found|spawn "
    r"|the \w+ tool was called with invalid|working directory does not|no such file|notfound"
    r"|tool call \S+ was rejected before execution|params\b|(?-i:E[A-Z]{4,11})\b)"
)
_REFUSED = (
    r"(?i)\W*(?:error: )?(?:(?:the )?user (?:has )?(?:rejected|denied|declined|dismissed|specified)"
    r"|(?:tool )?(?:execution|call) (?:was )?(?:blocked|denied|rejected))"
)


def error_outcome(error: str, *, ran: bool) -> Outcome:
    """A plugin refuses in its own words, so a call that never `ran` is denied unless they say."""
    if re.match(_REFUSED, error):
        return Outcome.DENIED
    if re.match(_STOPPED, error) or re.match(_STOPPED, error.rstrip().rpartition("\n")[2]):
        return Outcome.INTERRUPTED
    return Outcome.FAILED if ran or re.match(_BROKEN, error) else Outcome.DENIED
