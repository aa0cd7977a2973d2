"""Whether an error, as somebody pastes it, has come up before."""

import re

from muster.base.home import Home
from muster.base.words import phrase, terms
from muster.detect.failed_calls import error_kinds as kinds
from muster.detect.failed_calls.error_lines import plain_lines
from muster.detect.failed_calls.stored_failures import FailedCall
from muster.lessons.recurring_failures import RecurringFailure, all_failures
from muster.logs.turn import Outcome, Turn

_LAST_LINES = 200
_SHARED, _FEWEST_WORDS = 0.8, 3
_TOO_BROAD = (kinds.MISSING_PATH, kinds.WRONG_FOLDER, kinds.TIMED_OUT)
_NAMES_AN_ERROR = re.compile(r"(?i)(?:error|exception|fatal|panic)\b[^\n]{0,12}:")


class PastedError:
    def __init__(self, text: str) -> None:
        self.lines = plain_lines(text)[-_LAST_LINES:]
        self._known = {line: kinds.known_error(line) for line in self.lines}
        self._words = {line: _wording(line) for line in self.lines}

    @property
    def telling(self) -> str:
        """The line to search for: of a traceback or a test run, the last that names an error."""
        wordy = [line for line in self.lines if len(self._words[line]) >= _FEWEST_WORDS]
        errors = [line for line in wordy if _NAMES_AN_ERROR.search(line)]
        return "".join((errors or wordy or self.lines)[-1:])

    def seen_in(self, turn: Turn) -> tuple[str, str] | None:
        """Where a call or the person gave the telling line, and what the agent said to it."""
        wanted = phrase(self.telling)
        failed = [call for call in turn.calls if call.outcome is Outcome.FAILED]
        for text, said in (*((x.output, x.remark) for x in failed), (turn.prompt, turn.prose)):
            for line in text.split("\n") if wanted in phrase(text) else ():
                if wanted in phrase(line):
                    return line, said
        return None

    def is_like(self, call: FailedCall) -> bool:
        """Shells word one error in several ways, and one wording serves many missing things."""
        theirs = kinds.known_error(call.error)
        if theirs == (kinds.MISSING_PATH, ""):  # the wording names no file, so it fits any
            return any(call.subject in line for line in self.lines)
        if theirs and theirs[0] not in _TOO_BROAD:
            named = "{subject}" in theirs[0].title
            for ours in filter(None, self._known.values()):
                if ours[0] is theirs[0] and (not named or ours[1] == theirs[1]):
                    return True
        stored, subject = _wording(call.error), _wording(theirs[1]) if theirs else set()
        for line, words in self._words.items():
            shared, known = len(words & stored), self._known[line]
            if known and theirs and known[1] != theirs[1]:
                continue
            whole = subject <= words and shared >= _SHARED * max(len(words), len(stored))
            part = len(self.lines) == 1 and words <= stored
            if (whole or part) and shared >= min(_FEWEST_WORDS, max(len(stored), 2)):
                return True
        return False


def _wording(line: str) -> set[str]:
    return {word for word in terms(line) if not word.isdigit()}


def past_errors(
    home: Home, pasted: PastedError, project: str
) -> list[tuple[RecurringFailure, list[FailedCall]]]:
    """Each failure with its calls that fit, the widest spread first. No project means all."""
    found = [
        (failure, calls)
        for failure in all_failures(home, project)
        if (calls := list(filter(pasted.is_like, failure.calls)))
    ]
    return sorted(found, key=lambda one: -len({call.session for call in one[1]}))
